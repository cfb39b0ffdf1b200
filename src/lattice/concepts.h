#pragma once

#include <vector>

#include "core/executor.h"
#include "lattice/context.h"
#include "lattice/corpus.h"
#include "lattice/lists.h"

namespace seqsift::lattice {

// Concepts in the order of Rank, without the bottom. An extent is not stored: it is that of the
// concept's parent, or all rows for kNone, within its column, or unchanged for kNone.
struct Concepts {
  std::vector<Index> support;
  std::vector<Index> delta;
  std::vector<double> lower_bound;
  std::vector<Index> parent;
  std::vector<Index> column;
  Lists columns;
  // By concept, smallest first; for a lattice only. The bottom is numbered after the last concept.
  Lists lower_covers;
  // The concepts whose extent is all that some pattern has, in order; for a lattice only. Each of
  // the others has just the patterns of its upper covers.
  std::vector<Index> introducers;
  bool top_has_pattern = false;
};

// All concepts of at least min_support, and their covers. May draw new keys for the corpus.
Concepts build_lattice(Corpus& corpus, Index min_support, const Limits& limits, Executor& executor);

// The first `top` concepts of that lattice, leaving out a top concept that has no pattern.
Concepts find_stable_concepts(const Corpus& corpus, Index top, const Limits& limits,
                              Executor& executor);

}  // namespace seqsift::lattice
