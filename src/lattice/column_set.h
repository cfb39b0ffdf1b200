#pragma once

#include <utility>
#include <vector>

#include "lattice/corpus.h"
#include "lattice/list_index.h"
#include "lattice/lists.h"

namespace seqsift::lattice {

// Distinct sets of rows.
class ColumnSet {
 public:
  explicit ColumnSet(const Corpus& corpus) : corpus_(corpus) {}

  Index size() const { return index_.size(); }
  Indices rows(Index column) const { return rows_[column]; }
  Extent extent(Index column) const { return {index_.key(column), facts_[column].support}; }
  bool is_excluded(Index column) const { return facts_[column].is_excluded; }
  void exclude(Index column) { facts_[column].is_excluded = true; }

  // The number of the column, which is the former size() if it is new.
  Index insert(Indices rows, Extent extent);
  // The same without a copy. Says whether the column is new.
  bool adopt(Buffer<Index> rows, Extent extent);
  // Ends its use. What rows() gave stays valid.
  std::vector<Buffer<Index>> release_rows() { return std::move(blocks_); }

  // Whether every subset of a column is here too, so that its patterns can lead to nothing new.
  // This is what ends the search early in a few very long sequences.
  bool has_all_subsets(Index column);

 private:
  struct Facts {
    Index support;
    Index size_when_tried;
    bool has_all_subsets;
    bool is_excluded;
  };

  Index number_last(Extent extent);
  Index find(Indices rows, Key key) const {
    return index_.find(rows, key, [&](Index at) { return rows_[at]; });
  }

  const Corpus& corpus_;
  // Rows never move, which would cost as much as finding them.
  std::vector<Buffer<Index>> blocks_;
  std::vector<Indices> rows_;
  std::vector<Facts> facts_;
  ListIndex index_;
};

}  // namespace seqsift::lattice
