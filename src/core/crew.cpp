#include "core/crew.h"

namespace seqsift {
namespace {

// Waking from sleep takes longer than most waits last.
template <typename IsOver>
void stay_awake_until(IsOver is_over) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
  while (!is_over() && std::chrono::steady_clock::now() < end) std::this_thread::yield();
}

}  // namespace

Crew::~Crew() {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    is_closing_ = true;
  }
  offered_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Crew::offer(const Job& job, std::size_t helpers) {
  while (threads_.size() < helpers) threads_.emplace_back([this] { serve(); });
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    job_ = &job;
    vacancies_ = helpers;
  }
  offered_.notify_all();
}

bool Crew::finish(std::chrono::milliseconds patience) {
  const auto is_done = [this] { return working_ == 0; };
  std::unique_lock<std::mutex> lock(mutex_);
  vacancies_ = 0;
  lock.unlock();
  stay_awake_until(is_done);
  lock.lock();
  return finished_.wait_for(lock, patience, is_done);
}

void Crew::serve() {
  const auto is_called = [this] { return vacancies_ > 0 || is_closing_; };
  for (;;) {
    stay_awake_until(is_called);
    std::unique_lock<std::mutex> lock(mutex_);
    offered_.wait(lock, is_called);
    if (is_closing_) return;
    const std::size_t helper = vacancies_--;
    ++working_;
    lock.unlock();
    (*job_)(helper);
    lock.lock();
    if (--working_ == 0) finished_.notify_one();
  }
}

}  // namespace seqsift
