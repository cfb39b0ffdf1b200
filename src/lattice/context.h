#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "core/executor.h"
#include "lattice/corpus.h"
#include "lattice/lists.h"
#include "lattice/search_limits.h"

namespace seqsift::lattice {

// The concepts that are wanted.
struct Thresholds {
  Index min_support;
  Index min_delta = 1;
};

// A binary context that has the same concepts as the patterns: a column for each distinct set of
// rows that holds some pattern.
//
// A pattern is not refined if no wanted concept has it. Its own column stays, so the wanted
// concepts still have all their lower covers.
struct Context {
  Context() = default;
  Context(Context&&) = default;
  Context& operator=(Context&&) = default;

  struct Column {
    Indices rows;
    Extent extent;
    // Known to hold no wanted concept.
    bool is_excluded;

    bool operator<(const Column& other) const {
      if (extent.key != other.extent.key) return extent.key < other.extent.key;
      return std::lexicographical_compare(rows.begin(), rows.end(), other.rows.begin(),
                                          other.rows.end());
    }
  };

  static bool is_larger(const Column& left, const Column& right) {
    return left.extent.support > right.extent.support;
  }

  // What a column costs by the time that it has been copied into the first tables.
  static std::size_t bytes_for(Indices rows) { return 128 + 16 * rows.size(); }

  // Unless min_delta is above 1, they and their order do not depend on threads.
  std::vector<Column> columns;
  // What the columns point into.
  std::vector<Buffer<Index>> storage;
  // About the number of occurrences that were read.
  std::size_t effort = 0;
};

Context mine_context(const Corpus& corpus, Indices rows, Thresholds thresholds,
                     const Limits& limits, Executor& executor);

// In all rows. Nothing if it passes the limits, or takes more than a few dozen passes over the
// text.
std::optional<Context> mine_briefly(const Corpus& corpus, Index min_support, Limits limits,
                                    Executor& executor);

}  // namespace seqsift::lattice
