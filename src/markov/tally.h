#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "core/dispatch.h"
#include "markov/cells.h"

namespace seqsift::markov {

// Weighted counts for all orders of an index: of one group of sequences, or of several side by side
// when Value is a vector. Fill `cell` at the leaves, and `first` if it is needed, then call
// roll_up().
template <typename Value>
struct TallyOf {
  explicit TallyOf(const CellIndex& index)
      : index(&index),
        depth(index.max_order()),
        cell(index.end(depth), Value{}),
        context(index.begin(depth), Value{}),
        early_cell(index.begin(depth), Value{}),
        first(static_cast<std::size_t>(index.store().state_count()) + 1, Value{}) {}

  static constexpr auto arrays() {
    return std::array{&TallyOf::cell, &TallyOf::context, &TallyOf::early_cell, &TallyOf::first};
  }

  // Derives the lower orders, as sums over the oldest state, and the contexts.
  SEQSIFT_INLINE void roll_up() {
    const Cell* const cells = &(*index)[kRoot];
    Value* const counts = cell.data();
    Value* const following = context.data();
    counts[kRoot] = Value{};
    std::copy_n(counts, early_cell.size(), early_cell.begin());
    // Cells are sorted by context, and a context that nothing follows keeps its 0.
    for (CellId at = index->end(depth) - 1; at > kRoot;) {
      const CellId shared = cells[at].context;
      Value sum{};
      do {
        sum += counts[at];
        counts[cells[at].shorter] += counts[at];
      } while (--at > kRoot && cells[at].context == shared);
      following[shared] = sum;
    }
  }

  const Value& observations() const { return context[kRoot]; }

  const CellIndex* index;
  int depth;
  // By cell: the observations that end in it, and those that follow it.
  Buffer<Value> cell;
  Buffer<Value> context;
  // Below order `depth`: the observations that end in it and have no further predecessor.
  Buffer<Value> early_cell;
  // By state code: the sequences that start with it.
  Buffer<Value> first;
};

using Tally = TallyOf<double>;

// Adds to the leaves.
void add_sequence(Tally& tally, std::size_t sequence, double weight, bool with_first);

// The tally of all sequences. `weights` is by sequence, or empty for equal weights.
Tally tally_all(const CellIndex& index, Span<const double> weights, Executor& executor);

}  // namespace seqsift::markov
