#pragma once

#include <memory>
#include <vector>

#include "core/executor.h"
#include "lattice/context.h"
#include "lattice/corpus.h"
#include "lattice/leaders.h"
#include "lattice/ranking.h"
#include "lattice/table.h"

namespace seqsift::lattice {

struct ProbedTable;

// Finds the most stable concepts of one context, for any bar from `min_delta` up.
class StableSearch {
 public:
  StableSearch(const Corpus& corpus, const Context& context, Index min_delta, Executor& executor);

  // For a context that was mined down to `min_support`. Says whether that was enough: rows of less
  // support need no other columns if these already show them to be unstable.
  bool run(Index min_support, Leaders& leaders, Executor& executor) const;

 private:
  // The top concept. It has no rows unless it has a pattern.
  Extent extent_;
  Bounds bounds_{};
  std::vector<TableRow> rows_;
  std::shared_ptr<const ProbedTable> table_;
};

}  // namespace seqsift::lattice
