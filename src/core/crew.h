#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace seqsift {

// Threads that help with one job after another. Many jobs are shorter than the start of a thread.
class Crew {
 public:
  // Gets a helper's number, from 1. It must not throw.
  using Job = std::function<void(std::size_t helper)>;

  ~Crew();

  // Lets up to `helpers` threads join in. The job must last until finish() has returned true.
  void offer(const Job& job, std::size_t helpers);
  // Lets no more join, and says whether those that did are done within `patience`.
  bool finish(std::chrono::milliseconds patience);

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable finished_;
  const Job* job_ = nullptr;
  // These change under the mutex.
  std::atomic<std::size_t> vacancies_{0};
  std::atomic<std::size_t> working_{0};
  std::atomic<bool> is_closing_{false};
  std::vector<std::thread> threads_;
};

}  // namespace seqsift
