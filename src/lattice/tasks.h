#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

#include "core/executor.h"
#include "lattice/lists.h"
#include "lattice/search_limits.h"

namespace seqsift::lattice {

// Keeps one worker's scratch space off the cache lines of the next.
constexpr std::size_t kWorkerAlignment = 128;

// Looks for an interrupt after every so many elementary steps, and charges them to any budget. Each
// thread needs its own.
class Pacer {
 public:
  explicit Pacer(Executor& executor, Budget* budget = nullptr)
      : executor_(&executor), budget_(budget) {}

  Executor& executor() const { return *executor_; }

  void count(std::size_t steps) {
    steps_ += steps + 1;
    if (steps_ < kStepsPerCheck) return;
    if (budget_ != nullptr) budget_->spend(steps_);
    steps_ = 0;
    executor_->checkpoint();
  }

 private:
  static constexpr std::size_t kStepsPerCheck = std::size_t{1} << 16U;
  Executor* executor_;
  Budget* budget_;
  std::size_t steps_ = 0;
};

// How many threads a pass of so many elementary steps is worth.
inline std::size_t part_count(std::size_t steps, const Executor& executor) {
  constexpr std::size_t kStepsPerPart = std::size_t{1} << 16U;
  return std::min(executor.workers(), 1 + steps / kStepsPerPart);
}

// For each of `count` values, the lists that hold it.
template <typename AnyLists>
Lists transpose(const AnyLists& lists, std::size_t count, Pacer& pacer) {
  return group_pairs(count, [&](auto add) {
    for (Index list = 0; list < lists.size(); ++list) {
      for (const Index value : lists[list]) add(value, list);
      pacer.count(lists[list].size());
    }
  });
}

// Works through a tree of tasks of any depth and shape. `run(task, worker, stack)` pushes the
// task's children on the stack. Workers go depth-first, and share when another runs dry.
template <typename Task, typename Run>
void run_task_tree(Executor& executor, std::vector<Task> spare, Run run) {
  constexpr std::chrono::milliseconds kPatience{10};
  if (spare.empty()) return;
  std::mutex mutex;
  std::condition_variable changed;
  std::size_t busy = 0;
  // The first task is often a large one, so the first worker shares before it starts.
  std::atomic<bool> wanted{executor.workers() > 1};

  const auto take_work = [&](std::vector<Task>& stack) {
    std::unique_lock<std::mutex> lock(mutex);
    while (spare.empty() && busy > 0) {
      wanted = true;
      changed.wait_for(lock, kPatience);
      lock.unlock();
      executor.checkpoint();
      lock.lock();
    }
    if (spare.empty()) return false;
    stack.swap(spare);
    ++busy;
    return true;
  };
  const auto share_work = [&](std::vector<Task>& stack) {
    const std::lock_guard<std::mutex> lock(mutex);
    std::vector<Task> kept;
    for (std::size_t at = 0; at < stack.size(); ++at) {
      (at % 2 == 0 ? spare : kept).push_back(std::move(stack[at]));
    }
    stack.swap(kept);
    wanted = false;
    changed.notify_one();
  };

  executor.for_each(executor.workers(), [&](std::size_t, std::size_t worker) {
    std::vector<Task> stack;
    while (take_work(stack)) {
      while (!stack.empty()) {
        if (stack.size() > 1 && wanted.load(std::memory_order_relaxed)) share_work(stack);
        Task task = std::move(stack.back());
        stack.pop_back();
        run(task, worker, stack);
      }
      const std::lock_guard<std::mutex> lock(mutex);
      if (--busy == 0) changed.notify_all();
    }
  });
}

}  // namespace seqsift::lattice
