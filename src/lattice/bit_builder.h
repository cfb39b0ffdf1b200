#pragma once

#include <cstddef>
#include <vector>

#include "core/bits.h"
#include "lattice/drafter.h"
#include "lattice/lists.h"
#include "lattice/table.h"

namespace seqsift::lattice {

// Makes the tables below a dense one, in the same steps as ListBuilder.
class BitBuilder : public Drafter<Word> {
 public:
  explicit BitBuilder(Executor& executor) : Drafter(executor) {}

  // The parent must outlive finish().
  void select(const Table& parent, Table::Visit visit);
  // Outside a task, it sifts them on all threads.
  Indices near_columns(Index enough);
  Index missed_by(Index column, Index enough);
  void drop_rows_outside(Indices columns);

  // Leaves out the covers below `min_support` that are too small to affect the bounds, and gives
  // the others below it no key.
  const std::vector<Extent>& find_covers(Index min_support);
  const std::vector<TableRow>& rows();
  Table finish();

 private:
  // One word of the rows that a cover lacks. Most columns are seen to leave the cover there.
  struct Guard {
    std::size_t word;
    Word lacked;
  };

  static constexpr Index kHoldsAll = kNone;

  Index rows_missed_by(Index column, Index enough);
  void count_seen_columns();
  Extent selection_within(const Word* rows) const;
  void draft_columns(Index least_support);
  void add_cover(Index draft, bool is_frequent);
  std::size_t next_holder(const Draft& draft, std::size_t first_cover);
  void place_drafts();

  const Table* parent_ = nullptr;
  Index first_open_ = 0;
  std::vector<Word> selected_;
  std::vector<Index> seen_;
  std::vector<Index> near_;
  // By column. Until find_covers() counts them: an upper bound, 0 for none, or kHoldsAll.
  std::vector<Index> supports_;
  Buffer<Word> cells_;
  // By cover.
  std::vector<Guard> guards_;
  std::vector<TableRow> rows_;
  // By bit of the parent.
  std::vector<Index> new_bits_;
};

}  // namespace seqsift::lattice
