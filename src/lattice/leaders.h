#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "lattice/concepts.h"
#include "lattice/ranking.h"
#include "lattice/table.h"

namespace seqsift::lattice {

// The best concepts so far, shared by all threads, and the bar that a new one must reach.
class Leaders {
 public:
  Leaders(Index capacity, Index min_delta) : capacity_(capacity), bar_(pack(min_delta, 0)) {}

  Index capacity() const { return capacity_; }
  Index size() const { return static_cast<Index>(heap_.size()); }

  // For any concept of at most this support. Ties in delta go to the larger support.
  Index min_delta(Index support) const {
    const std::uint64_t bar = bar_.load(std::memory_order_relaxed);
    return static_cast<Index>(bar >> 32U) + (support < static_cast<Index>(bar) ? 1 : 0);
  }

  void offer(Extent extent, Bounds bounds, const std::vector<TableRow>& rows);

  // Ends the search.
  Concepts take_concepts();

 private:
  struct Leader {
    Rank rank;
    double lower_bound;
    std::vector<Index> rows;

    bool operator<(const Leader& other) const { return rank.is_before(other.rank); }
  };

  static std::uint64_t pack(Index delta, Index support) {
    return (std::uint64_t{delta} << 32U) | support;
  }

  Index capacity_;
  std::atomic<std::uint64_t> bar_;
  std::mutex mutex_;
  std::vector<Leader> heap_;
  std::size_t bytes_ = 0;
};

}  // namespace seqsift::lattice
