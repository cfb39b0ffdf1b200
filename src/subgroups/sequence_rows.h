#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/executor.h"
#include "core/span.h"
#include "markov/tally.h"

namespace seqsift::subgroups {

// Weights rounded to multiples of a power of two, `unit`, so that their sums and differences are
// exact: a complement then has true zeros, and no result depends on the order of additions.
std::vector<double> round_weights(Span<const double> weights, double unit);
// The smallest such unit at which sums up to `total` fit in this many bits.
double weight_unit(double total, int bits);

// Each sequence as the slots that it adds to, laid out for LaneCounter. A slot is a leaf cell, or,
// after the cells, a first state. Rare slots are listed once per observation and counted in small
// integers. Common slots, which would overflow those or repeat within a row, are listed once with
// their count.
class SequenceRows {
 public:
  struct Row {
    // `rare_count` slots, then `common_count` pairs of a position in common_slots() and a count.
    const std::uint32_t* entries;
    std::uint32_t rare_count;
    std::uint32_t common_count;

    void prefetch() const {
      for (std::uint32_t line = 0; line < 4; ++line) {
        __builtin_prefetch(entries + std::min(16 * line, rare_count));
      }
    }
  };

  // `all` is the tally of all sequences under `weights`.
  SequenceRows(const markov::Tally& all, bool start, Span<const double> weights,
               Executor& executor);

  const Row& operator[](std::size_t sequence) const { return rows_[sequence]; }
  std::size_t cell_count() const { return cell_count_; }
  std::size_t slot_count() const { return slot_count_; }
  const std::vector<std::uint32_t>& common_slots() const { return common_slots_; }
  // Empty without weights. They keep at least 14 binary places unless one is above 65,535.
  const std::vector<double>& weights() const { return weights_; }
  double unit() const { return unit_; }
  // A sequence's weight as a whole number of units.
  std::int32_t units_of(std::size_t sequence) const {
    return weights_.empty() ? 1 : static_cast<std::int32_t>(weights_[sequence] / unit_);
  }

 private:
  std::vector<std::uint32_t> classify(const markov::Tally& all, Span<const double> weights);

  std::size_t cell_count_;
  std::size_t slot_count_;
  std::vector<std::uint32_t> common_slots_;
  std::vector<double> weights_;
  double unit_ = 1;
  Buffer<Row> rows_;
  std::vector<std::vector<std::uint32_t>> blocks_;
};

}  // namespace seqsift::subgroups
