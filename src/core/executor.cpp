#include "core/executor.h"

#include <algorithm>
#include <exception>
#include <mutex>
#include <utility>

#include "core/crew.h"

namespace seqsift {
namespace {

constexpr std::chrono::milliseconds kPollInterval{50};

// Unwinds a worker once another has failed. It never leaves for_each().
struct Cancelled {};

}  // namespace

Executor::Executor(std::size_t threads, Poll poll)
    : threads_(std::max<std::size_t>(threads, 1)),
      poll_(std::move(poll)),
      next_poll_(std::chrono::steady_clock::now() + kPollInterval) {}

Executor::~Executor() = default;

void Executor::start_progress(std::size_t total) {
  done_ = 0;
  total_ = total;
}

void Executor::checkpoint() {
  if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled{};
  if (!poll_ || std::this_thread::get_id() != owner_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_poll_) return;
  next_poll_ = now + kPollInterval;
  poll_(done_, total_);
}

void Executor::for_each(std::size_t count, const Task& task) {
  const std::size_t worker_count = std::min(workers(), count);
  if (worker_count <= 1) {
    for (std::size_t index = 0; index < count; ++index) {
      checkpoint();
      task(index, 0);
    }
    return;
  }

  std::atomic<std::size_t> next{0};
  std::mutex mutex;
  std::exception_ptr failure;
  const auto guarded = [&](const auto& work) {
    try {
      work();
    } catch (...) {
      const std::lock_guard<std::mutex> lock(mutex);
      if (!failure) failure = std::current_exception();
      cancelled_ = true;
    }
  };
  const Crew::Job drain = [&](std::size_t worker) {
    guarded([&] {
      for (std::size_t index = next++; index < count; index = next++) {
        checkpoint();
        task(index, worker);
      }
    });
  };

  if (!crew_) crew_ = std::make_unique<Crew>();
  busy_ = true;
  guarded([&] { crew_->offer(drain, worker_count - 1); });
  drain(0);
  // Keep polling while the others finish their last tasks.
  while (!crew_->finish(kPollInterval)) guarded([&] { checkpoint(); });
  busy_ = false;
  cancelled_ = false;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace seqsift
