#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <limits>

#include "lattice/errors.h"
#include "lattice/lists.h"

namespace seqsift::lattice {

constexpr std::size_t kAnyEffort = std::numeric_limits<std::size_t>::max();

// When to give up. The defaults allow about 2 GB, and any time.
struct Limits {
  std::size_t concepts = kNone / 2 - 1;
  std::size_t bytes = std::size_t{2} << 30U;
  // For one try, in steps of a few nanoseconds.
  std::size_t effort = kAnyEffort;

  Limits with_effort(std::size_t allowed) const { return {concepts, bytes, allowed}; }
};

// What all threads may spend together.
template <typename Exceeded>
class Allowance {
 public:
  explicit Allowance(std::size_t limit) : limit_(limit) {}

  std::size_t spent() const { return spent_; }
  std::size_t left() const { return limit_ - std::min<std::size_t>(spent_, limit_); }
  void spend(std::size_t amount) {
    if ((spent_ += amount) > limit_) throw Exceeded();
  }

 private:
  std::size_t limit_;
  std::atomic<std::size_t> spent_{0};
};

// Of effort.
using Budget = Allowance<OutOfEffort>;
// Of bytes.
using Room = Allowance<TooManyPatterns>;

}  // namespace seqsift::lattice
