#pragma once

#include <cstddef>
#include <vector>

#include "core/bits.h"
#include "lattice/context.h"
#include "lattice/corpus.h"
#include "lattice/drafter.h"
#include "lattice/lists.h"
#include "lattice/table.h"

namespace seqsift::lattice {

// Makes tables from the context or from sparse tables. It works in steps, so that a search can stop
// as soon as it knows enough: load() or select(), any drop_rows_outside(), find_covers(), finish().
// Holds scratch space, so each thread needs its own.
class ListBuilder : public Drafter<Index> {
 public:
  explicit ListBuilder(Executor& executor) : Drafter(executor) {}

  // Starts from the whole context, and says whether some column holds every row.
  bool load(const Corpus& corpus, const Context& context);

  // Starts from some rows of `parent` and its columns in [first_column, end_column). Those before
  // `first_open` are excluded. The parent must outlive find_covers().
  void select(const Table& parent, Indices rows, Index first_column, Index end_column,
              Index first_open);
  void select(const Table& parent, Table::Visit visit) {
    select(parent, parent.rows_of[visit.cover], 0, visit.end_column, visit.first_open);
  }

  // After select(): the parent's columns that may lack less than `enough` of the selection.
  Indices near_columns(Index /*enough*/) const { return seen_; }
  // The selected support that one of them lacks, or any number from `enough` up to that.
  Index missed_by(Index column, Index /*enough*/) const {
    return extent_.support - tallies_[column].support;
  }
  // Keeps the selected rows that all these columns of the parent hold.
  void drop_rows_outside(Indices columns);

  // The lower covers other than the empty one, smallest first. Those below `min_support` are
  // excluded. Where many of those are too small to affect the bounds, it is not worth sifting them,
  // and some may lie inside others.
  const std::vector<Extent>& find_covers(Index min_support);
  const std::vector<TableRow>& rows() const { return rows_; }

  // Dense or sparse, whichever is faster to search.
  Table finish();
  // With `covers_only`, the other columns are left out.
  Table finish_sparse(bool covers_only);

 private:
  struct Tally {
    Key key = 0;
    Index support = 0;
    // The number of rows, and later where the next one goes.
    Index cursor = 0;
  };

  Indices selected_columns(Index row) const;
  void prefetch_rows_after(std::size_t at) const;
  void draft_columns();
  Index test_against_block(Draft& draft) const;
  Index test_drafts(Index first, Index count);
  void index_drafts(std::size_t next_draft);
  void finish_block(std::size_t next_draft);
  std::size_t count_entries(Indices order) const;
  void fill_lists(Indices order, Table& table);

  const Table* parent_ = nullptr;
  Index first_column_ = 0;
  Index end_column_ = 0;
  Index first_open_ = 0;
  std::vector<Index> selected_;
  std::vector<TableRow> rows_;
  std::vector<Tally> tallies_;
  std::vector<Index> seen_;
  std::vector<Index> hits_;
  Buffer<Index> entries_;
  // Covers are tested 64 at a time. By row: which covers of the current block hold it.
  std::vector<Word> block_masks_;
  Word block_excluded_ = 0;
  Index block_start_ = 0;
  Lists drafts_by_row_;
};

}  // namespace seqsift::lattice
