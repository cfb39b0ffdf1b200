#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/executor.h"
#include "core/sequence_store.h"
#include "lattice/alphabet.h"
#include "lattice/lists.h"

namespace seqsift::lattice {

// The sequences as patterns see them. A sequence is cut at gaps and empty elements, pieces shorter
// than min_length are dropped, and sequences that are then equal become one weighted row.
struct Corpus {
  Corpus(const SequenceStore& sequences, Alphabet features, Index min_pattern_length,
         Executor& executor);

  Index row_count() const { return static_cast<Index>(weights.size()); }
  Index sequence_count() const { return static_cast<Index>(row_of.size()); }
  // Long rows share so many patterns that the frequent ones alone often settle a question.
  bool has_long_rows() const { return text.size() >= std::size_t{128} * row_count(); }
  // Any part of such a run may be generalised, so the patterns grow exponentially with its length.
  bool generalises_runs() const { return !alphabet.is_flat() && !run_left.empty(); }
  // About how many times dearer a pass of mining is than with plain states. Where runs are
  // generalised it seldom ends, and gets no more effort for that.
  std::size_t mining_cost() const { return alphabet.is_flat() || generalises_runs() ? 1 : 4; }
  std::vector<Index> all_rows() const;
  Extent extent_of(Indices rows) const {
    Extent extent;
    for (const Index row : rows) {
      extent.key += keys[row];
      extent.support += weights[row];
    }
    return extent;
  }
  // Each piece is followed by one gap.
  Indices row_text(Index row) const {
    return {text.data() + row_starts[row], row_starts[row + 1] - row_starts[row]};
  }
  // Gives the rows other keys. Sets that collided under one salt will not under the next.
  void draw_keys(std::uint64_t salt);

  Alphabet alphabet;
  Index min_length;
  // How long it may be searched, as a multiple of what take_turns() usually allows.
  double patience = 1;
  // A gap, then all rows, as states.
  Buffer<Index> text;
  // By position, how many elements are left in its run of one state. Empty where runs are short.
  Buffer<Index> run_left;
  std::vector<Index> row_starts;
  std::vector<Index> weights;
  std::vector<Key> keys;
  // By sequence.
  Buffer<Index> row_of;
};

}  // namespace seqsift::lattice
