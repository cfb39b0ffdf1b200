#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <thread>

namespace seqsift {

class Crew;

// Runs tasks on threads that live for one call: a pool that outlives the call hangs after a fork.
// Put results in slots by task and reduce in task order, so that they do not depend on threads.
class Executor {
 public:
  // Called about every 50 ms, on the creating thread only, with the progress so far (total is 0
  // when unknown). It stops the work by throwing.
  using Poll = std::function<void(std::size_t done, std::size_t total)>;
  using Task = std::function<void(std::size_t task, std::size_t worker)>;

  explicit Executor(std::size_t threads, Poll poll = nullptr);
  ~Executor();

  // How many workers the next for_each() uses at most: 1 inside a task, where it runs in place.
  std::size_t workers() const { return busy_ ? 1 : threads_; }

  // Runs task(0 .. count - 1, worker), waits for all threads, then rethrows the first exception.
  void for_each(std::size_t count, const Task& task);

  // Throws when the work should stop. Call it every few milliseconds of work, from any thread,
  // inside a task or not; it reads the clock, so keep it out of the innermost loops.
  void checkpoint();

  void start_progress(std::size_t total);
  void advance(std::size_t steps = 1) { done_.fetch_add(steps, std::memory_order_relaxed); }

 private:
  std::size_t threads_;
  Poll poll_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point next_poll_;
  // Not on the stack, which an error of R can unwind without any destructor.
  std::unique_ptr<Crew> crew_;
  bool busy_ = false;
  std::atomic<bool> cancelled_{false};
  std::atomic<std::size_t> done_{0};
  std::atomic<std::size_t> total_{0};
};

}  // namespace seqsift
