#include "lattice/list_builder.h"

#include <algorithm>
#include <memory>

#include "lattice/errors.h"

namespace seqsift::lattice {

bool ListBuilder::load(const Corpus& corpus, const Context& context) {
  parent_ = nullptr;
  extent_ = {0, corpus.sequence_count()};
  rows_.clear();
  for (Index row = 0; row < corpus.row_count(); ++row) {
    rows_.push_back({corpus.keys[row], corpus.weights[row], row});
    extent_.key += corpus.keys[row];
  }
  drafts_.clear();
  drafts_.reserve(context.columns.size());
  std::size_t entries = 0;
  for (Index column = 0; column < context.columns.size(); ++column) {
    const auto& [rows, extent, is_excluded] = context.columns[column];
    if (rows.size() == rows_.size()) continue;
    const auto size = static_cast<Index>(rows.size());
    drafts_.push_back({extent, {column, is_excluded}, rows.data(), size, kNone});
    entries += size;
    pacer_.count(1);
  }
  if (entries >= kNone) throw TooManyPatterns();
  return drafts_.size() < context.columns.size();
}

inline Indices ListBuilder::selected_columns(Index row) const {
  const Indices all = parent_->columns_of[row];
  if (first_column_ == 0) return all;
  const Index* const first = std::lower_bound(all.begin(), all.end(), first_column_);
  return {first, static_cast<std::size_t>(all.end() - first)};
}

// The selected rows lie scattered over a table that may be far larger than the cache.
inline void ListBuilder::prefetch_rows_after(std::size_t at) const {
  constexpr std::size_t kLookAhead = 12;
  if (at + kLookAhead >= selected_.size()) return;
  __builtin_prefetch(&parent_->columns_of.starts[selected_[at + kLookAhead]]);
  __builtin_prefetch(&parent_->rows[selected_[at + kLookAhead]]);
  const Indices columns = parent_->columns_of[selected_[at + kLookAhead / 2]];
  constexpr std::size_t kPerLine = 16;
  const std::size_t end = std::min(columns.size(), 8 * kPerLine);
  for (std::size_t entry = 0; entry < end; entry += kPerLine) __builtin_prefetch(&columns[entry]);
}

void ListBuilder::select(const Table& parent, Indices rows, Index first_column, Index end_column,
                         Index first_open) {
  parent_ = &parent;
  first_column_ = first_column;
  end_column_ = end_column;
  first_open_ = first_open;
  selected_.assign(rows.begin(), rows.end());
  for (const Index column : seen_) tallies_[column] = {};
  seen_.clear();
  if (tallies_.size() < end_column) tallies_.resize(end_column);
  extent_ = {};
  Tally* const tallies = tallies_.data();
  for (std::size_t at = 0; at < rows.size(); ++at) {
    prefetch_rows_after(at);
    const Index row = rows[at];
    const TableRow own = parent.rows[row];
    extent_.key += own.key;
    extent_.support += own.weight;
    const Indices columns = selected_columns(row);
    for (const Index column : columns) {
      if (column >= end_column) break;
      Tally& tally = tallies[column];
      if (tally.cursor++ == 0) seen_.push_back(column);
      tally.key += own.key;
      tally.support += own.weight;
    }
    pacer_.count(columns.size());
  }
}

void ListBuilder::drop_rows_outside(Indices columns) {
  if (hits_.size() < parent_->rows.size()) hits_.resize(parent_->rows.size());
  for (const Index row : selected_) hits_[row] = 0;
  for (const Index column : columns) {
    for (const Index row : parent_->rows_of[column]) ++hits_[row];
    pacer_.count(parent_->rows_of[column].size());
  }
  std::size_t kept = 0;
  for (const Index row : selected_) {
    if (hits_[row] == columns.size()) {
      selected_[kept++] = row;
      continue;
    }
    const TableRow own = parent_->rows[row];
    extent_.key -= own.key;
    extent_.support -= own.weight;
    for (const Index column : selected_columns(row)) {
      if (column >= end_column_) break;
      Tally& tally = tallies_[column];
      --tally.cursor;
      tally.key -= own.key;
      tally.support -= own.weight;
    }
    pacer_.count(selected_columns(row).size());
  }
  selected_.resize(kept);
}

// Lists the selected rows of each column, numbered afresh.
void ListBuilder::draft_columns() {
  std::size_t total = 0;
  for (const Index column : seen_) total += tallies_[column].cursor;
  if (entries_.size() < total) entries_.resize(total);
  Index* const entries = entries_.data();
  drafts_.clear();
  Index start = 0;
  for (const Index column : seen_) {
    Tally& tally = tallies_[column];
    const Index size = tally.cursor;
    if (size > 0 && size < selected_.size()) {
      const Table::Column kept{parent_->columns[column].origin,
                               parent_->is_excluded(column, first_open_)};
      drafts_.push_back({{tally.key, tally.support}, kept, entries + start, size, kNone});
    }
    tally.cursor = start;
    start += size;
  }
  rows_.clear();
  Tally* const tallies = tallies_.data();
  const Index end_column = end_column_;
  for (Index number = 0; number < selected_.size(); ++number) {
    prefetch_rows_after(number);
    const Index row = selected_[number];
    const Indices columns = selected_columns(row);
    for (const Index column : columns) {
      if (column >= end_column) break;
      entries[tallies[column].cursor++] = number;
    }
    rows_.push_back(parent_->rows[row]);
    pacer_.count(columns.size());
  }
}

// Returns the rows that it read.
inline Index ListBuilder::test_against_block(Draft& draft) const {
  if (draft.holder == kDropped) return 0;
  Word holders = ~Word{0};
  Index at = 0;
  const auto mask = [&](Index entry) { return block_masks_[draft.rows[entry]]; };
  for (; at + 4 <= draft.size && holders != 0; at += 4) {
    holders &= mask(at) & mask(at + 1) & mask(at + 2) & mask(at + 3);
  }
  for (; at < draft.size && holders != 0; ++at) holders &= mask(at);
  if ((holders & block_excluded_) != 0) {
    draft.holder = kDropped;
  } else if (holders != 0) {
    draft.holder = block_start_ + static_cast<Index>(kWordBits - 1 - __builtin_clzll(holders));
  }
  return at;
}

// Tests `count` drafts from `first` on, or just one unless that repays all threads, and says where
// it stopped.
Index ListBuilder::test_drafts(Index first, Index count) {
  constexpr std::size_t kWorthwhileRows = std::size_t{1} << 16U;
  Executor& executor = pacer_.executor();
  count = std::min(count, static_cast<Index>(drafts_.size()) - first);
  if (std::size_t{count} * drafts_[first].size < kWorthwhileRows || executor.workers() == 1) {
    pacer_.count(test_against_block(drafts_[first]));
    return first + 1;
  }
  executor.for_each(count,
                    [&](std::size_t at, std::size_t) { test_against_block(drafts_[first + at]); });
  return first + count;
}

// Files each draft still to come under its row that the fewest of them hold.
void ListBuilder::index_drafts(std::size_t next_draft) {
  std::vector<Index> counts(rows_.size(), 0);
  std::vector<Index> pivots(drafts_.size());
  const auto is_rarer = [&](Index left, Index right) { return counts[left] < counts[right]; };
  for (std::size_t at = next_draft; at < drafts_.size(); ++at) {
    for (Index entry = 0; entry < drafts_[at].size; ++entry) ++counts[drafts_[at].rows[entry]];
    pacer_.count(drafts_[at].size);
  }
  for (std::size_t at = next_draft; at < drafts_.size(); ++at) {
    // A few candidates are nearly as good as all.
    constexpr Index kCandidates = 16;
    const Draft& draft = drafts_[at];
    pivots[at] =
        *std::min_element(draft.rows, draft.rows + std::min(draft.size, kCandidates), is_rarer);
  }
  drafts_by_row_ = group_pairs(rows_.size(), [&](auto add) {
    for (auto at = static_cast<Index>(drafts_.size()); at-- > next_draft;) add(pivots[at], at);
  });
}

// Tests the drafts still to come against a full block of covers, and empties it. Only those filed
// under a row of the block need the test, which keeps thousands of small covers cheap.
void ListBuilder::finish_block(std::size_t next_draft) {
  if (block_start_ == 0) index_drafts(next_draft);
  const auto for_each_held_row = [&](auto visit) {
    for (Index bit = 0; bit < kWordBits; ++bit) {
      const Draft& cover = drafts_[covers_[block_start_ + bit]];
      for (Index at = 0; at < cover.size; ++at) visit(cover.rows[at], bit);
    }
  };
  for_each_held_row([&](Index row, Index bit) {
    const bool is_last_holder = (block_masks_[row] >> bit) == 1;
    if (!is_last_holder) return;
    for (const Index draft : drafts_by_row_[row]) {
      if (draft < next_draft) break;
      pacer_.count(test_against_block(drafts_[draft]));
    }
  });
  for_each_held_row([&](Index row, Index) { block_masks_[row] = 0; });
  block_excluded_ = 0;
  block_start_ += kWordBits;
}

const std::vector<Extent>& ListBuilder::find_covers(Index min_support) {
  if (parent_ != nullptr) {
    draft_columns();
    merge_equal_drafts();
  }
  sort_drafts_largest_first();
  covers_.clear();
  block_masks_.assign(rows_.size(), 0);
  block_excluded_ = 0;
  block_start_ = 0;
  bool is_sifting = true;
  Index tested = 0;
  for (Index at = 0; at < drafts_.size(); ++at) {
    // A new cover calls for new tests, so they run ahead only as far as covers have been scarce.
    if (is_sifting && at >= tested) tested = test_drafts(at, 1 + at / (1 + covers_.size()));
    Draft& draft = drafts_[at];
    if (draft.holder != kNone) continue;
    tested = 0;
    draft.column.excluded = draft.column.excluded || draft.extent.support < min_support;
    if (!is_sifting) {
      covers_.push_back(at);
      continue;
    }
    const Word bit = Word{1} << (covers_.size() - block_start_);
    for (Index entry = 0; entry < draft.size; ++entry) block_masks_[draft.rows[entry]] |= bit;
    if (draft.column.excluded) block_excluded_ |= bit;
    covers_.push_back(at);
    if (covers_.size() - block_start_ < kWordBits) continue;
    finish_block(at + 1);
    is_sifting = draft.extent.support >= min_support ||
                 draft.extent.support + kBoundBits >= drafts_[0].extent.support;
  }
  return list_covers();
}

std::size_t ListBuilder::count_entries(Indices order) const {
  std::size_t entries = 0;
  for (const Index at : order) entries += drafts_[at].size;
  return entries;
}

void ListBuilder::fill_lists(Indices order, Table& table) {
  table.rows = rows_;
  table.rows_of.values.reserve(count_entries(order));
  table.rows_of.starts.reserve(order.size() + 1);
  for (const Index at : order) {
    table.rows_of.add({drafts_[at].rows, drafts_[at].size});
    pacer_.count(drafts_[at].size);
  }
  table.columns_of = transpose(table.rows_of, rows_.size(), pacer_);
}

Table ListBuilder::finish_sparse(bool covers_only) {
  Table table;
  fill_lists(lay_out(table, covers_only), table);
  return table;
}

Table ListBuilder::finish() {
  Table table;
  const Indices order = lay_out(table, false);
  // With bits, each column is read in full and tested against the covers one by one.
  const std::size_t words = words_for(rows_.size());
  if (words == 1 || order.size() * (words + covers_.size() / 4) > 2 * count_entries(order)) {
    fill_lists(order, table);
    return table;
  }
  table.bit_rows = std::make_shared<const BitRows>(rows_, bit_of_);
  fill_bits(order, table, [&](const Draft& draft, Word* bits) {
    for (Index at = 0; at < draft.size; ++at) set_bit(bits, bit_of_[draft.rows[at]]);
  });
  return table;
}

}  // namespace seqsift::lattice
