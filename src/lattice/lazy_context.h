#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_set>
#include <vector>

#include "core/executor.h"
#include "lattice/border.h"
#include "lattice/column_set.h"
#include "lattice/context.h"
#include "lattice/corpus.h"
#include "lattice/elements.h"
#include "lattice/row_meeter.h"
#include "lattice/run_text.h"

namespace seqsift::lattice {

// A context that gets its columns as concepts call for them. The patterns may be far too many to
// mine, but each concept needs only a few. All its concepts are true ones.
class LazyContext {
 public:
  LazyContext(const Corpus& corpus, const Limits& limits, Executor& executor);

  Index column_count() const { return columns_.size(); }
  std::size_t effort_left() const { return budget_.left(); }
  // It points into this object. Its search counts as effort.
  Context context();

  // Adds the columns that give these concepts their true intents and lower covers.
  void complete(const Lists& extents) { add_covers(extents, true); }

  // Goes a step towards that for concepts that the step may show to be unstable, which spares the
  // hardest work. Says whether it added a column; if not, they are all complete.
  bool refine(const Lists& extents);

 private:
  // A pattern whose column is wanted.
  struct Request {
    Runs pattern;
    bool holds_previous;
  };

  std::vector<std::uint8_t> add_covers(const Lists& extents, bool insists);
  void add_patterns(std::vector<RunPatterns> groups);
  void match(const std::vector<Request>& requests);
  void add_column(Buffer<Index> rows, Extent extent);

  const Corpus& corpus_;
  Executor& executor_;
  Room room_;
  Budget budget_;
  Elements elements_;
  RunText text_;
  std::vector<RowMeeter> meeters_;
  std::vector<Trait> traits_;
  std::vector<Index> all_rows_;
  ColumnSet columns_;
  // Those whose columns are known.
  std::unordered_set<RunPattern, RunPatternHash> patterns_;
  // The extents that refine() has seen, and whether each is complete.
  ColumnSet refined_;
  std::vector<std::uint8_t> is_complete_;
};

}  // namespace seqsift::lattice
