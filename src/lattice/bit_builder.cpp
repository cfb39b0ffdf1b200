#include "lattice/bit_builder.h"

#include <algorithm>
#include <memory>
#include <numeric>

#include "core/random.h"

namespace seqsift::lattice {

void BitBuilder::select(const Table& parent, Table::Visit visit) {
  parent_ = &parent;
  first_open_ = visit.first_open;
  extent_ = parent.cover_extents[visit.cover];
  selected_.assign(parent.bits_of(visit.cover), parent.bits_of(visit.cover + 1));
  seen_.resize(visit.end_column);
  std::iota(seen_.begin(), seen_.end(), 0);
  supports_.assign(seen_.size(), 0);
}

// Most columns show in their first words that they lack enough. One that is asked again, as rows
// are dropped, counts further, which answers for many times to come.
Index BitBuilder::rows_missed_by(Index column, Index enough) {
  constexpr Index kSlack = 128;
  Index& most_held = supports_[column];
  if (most_held == kHoldsAll) return 0;
  if (most_held > 0 && most_held + enough <= extent_.support) return enough;
  const auto missed =
      static_cast<Index>(count_outside(selected_.data(), parent_->bits_of(column), selected_.size(),
                                       enough + (most_held > 0 ? kSlack : 0)));
  most_held = missed == 0 ? kHoldsAll : extent_.support - missed;
  return missed;
}

Index BitBuilder::missed_by(Index column, Index enough) {
  const Index missed = rows_missed_by(column, enough);
  pacer_.count(selected_.size());
  if (missed == 0 || missed >= enough) return missed;
  const Word* const rows = parent_->bits_of(column);
  return missed + parent_->bit_rows->repeats_among(
                      [&](std::size_t word) { return selected_[word] & ~rows[word]; });
}

Indices BitBuilder::near_columns(Index enough) {
  Executor& executor = pacer_.executor();
  if (part_count(seen_.size() * selected_.size(), executor) == 1) return seen_;
  near_.resize(seen_.size());
  const auto sift = [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) {
      near_[at] = rows_missed_by(seen_[at], enough) < enough ? seen_[at] : kNone;
    }
  };
  for_each_chunk(seen_.size(), 1 + (1U << 16U) / selected_.size(), executor, sift);
  near_.erase(std::remove(near_.begin(), near_.end(), kNone), near_.end());
  return near_;
}

void BitBuilder::count_seen_columns() {
  const BitRows& rows = *parent_->bit_rows;
  std::size_t kept = 0;
  for (const Index column : seen_) {
    if (supports_[column] == kHoldsAll) continue;
    supports_[column] = rows.shared_support(parent_->bits_of(column), selected_.data());
    seen_[kept] = column;
    kept += supports_[column] > 0 ? 1 : 0;
    pacer_.count(selected_.size());
  }
  seen_.resize(kept);
}

Extent BitBuilder::selection_within(const Word* rows) const {
  Extent extent = extent_;
  for (std::size_t word = 0; word < selected_.size(); ++word) {
    const Word lost = selected_[word] & ~rows[word];
    for_each_bit(&lost, 1, [&](std::size_t bit) {
      const TableRow& row = (*parent_->bit_rows)[word * kWordBits + bit];
      extent.key -= row.key;
      extent.support -= row.weight;
    });
  }
  return extent;
}

void BitBuilder::drop_rows_outside(Indices columns) {
  for (const Index column : columns) {
    const Word* const rows = parent_->bits_of(column);
    extent_ = selection_within(rows);
    for (std::size_t word = 0; word < selected_.size(); ++word) selected_[word] &= rows[word];
    supports_[column] = kHoldsAll;
    pacer_.count(selected_.size());
  }
}

// A draft's key is only a hash of its bits, until it becomes a cover.
void BitBuilder::draft_columns(Index least_support) {
  const std::size_t words = selected_.size();
  if (cells_.size() < seen_.size() * words) cells_.resize(seen_.size() * words);
  drafts_.clear();
  Word* cells = cells_.data();
  const Word* const selected = selected_.data();
  for (const Index column : seen_) {
    const Index support = supports_[column];
    if (support < least_support || support == extent_.support) continue;
    const Word* const rows = parent_->bits_of(column);
    Key hash = 0;
    for (std::size_t word = 0; word < words; ++word) {
      cells[word] = rows[word] & selected[word];
      hash += cells[word] * ((2 * word + 1) * 0x9e3779b97f4a7c15ULL);
    }
    const Table::Column kept{parent_->columns[column].origin,
                             parent_->is_excluded(column, first_open_)};
    drafts_.push_back(
        {{mix_bits(hash), support}, kept, cells, static_cast<Index>(words), kDropped});
    cells += words;
    pacer_.count(words);
  }
}

void BitBuilder::add_cover(Index draft, bool is_frequent) {
  Draft& cover = drafts_[draft];
  cover.holder = kNone;
  cover.column.excluded = cover.column.excluded || !is_frequent;
  if (is_frequent) cover.extent = selection_within(cover.rows);
  const auto [all, own] = std::mismatch(selected_.begin(), selected_.end(), cover.rows);
  guards_.push_back({static_cast<std::size_t>(own - cover.rows), *all & ~*own});
  covers_.push_back(draft);
}

// The first cover from `first_cover` on that holds the draft, or else the number of covers.
inline std::size_t BitBuilder::next_holder(const Draft& draft, std::size_t first_cover) {
  const Guard* const guards = guards_.data();
  const std::size_t count = guards_.size();
  pacer_.count(count - first_cover);
  for (std::size_t cover = first_cover; cover < count; ++cover) {
    if ((draft.rows[guards[cover].word] & guards[cover].lacked) != 0) continue;
    const Word* const outer = drafts_[covers_[cover]].rows;
    const std::size_t word = guards[cover].word + 1;
    if (is_subset(draft.rows + word, outer + word, draft.size - word)) return cover;
  }
  return count;
}

const std::vector<Extent>& BitBuilder::find_covers(Index min_support) {
  count_seen_columns();
  Index largest = 0;
  for (const Index column : seen_) {
    if (supports_[column] < extent_.support) largest = std::max(largest, supports_[column]);
  }
  const Index least_support = std::min(min_support, largest - std::min(largest, kBoundBits));
  // Smaller columns matter only to the tables further down.
  draft_columns(largest < min_support ? least_support : 0);
  merge_equal_drafts();
  sort_drafts_largest_first();
  covers_.clear();
  guards_.clear();
  for (Index at = 0; at < drafts_.size() && drafts_[at].extent.support >= least_support; ++at) {
    if (next_holder(drafts_[at], 0) < covers_.size()) continue;
    add_cover(at, drafts_[at].extent.support >= min_support);
  }
  return list_covers();
}

// Finds the holder of each draft that is no cover. Most concepts have no table, and never need it.
void BitBuilder::place_drafts() {
  for (Index at = 0; at < drafts_.size(); ++at) {
    Draft& draft = drafts_[at];
    if (draft.holder == kNone) continue;
    std::size_t cover = next_holder(draft, 0);
    if (cover == covers_.size()) {
      add_cover(at, false);
      continue;
    }
    for (; cover < covers_.size(); cover = next_holder(draft, cover + 1)) {
      draft.holder = drafts_[covers_[cover]].column.excluded ? kDropped : static_cast<Index>(cover);
      if (draft.holder == kDropped) break;
    }
  }
}

const std::vector<TableRow>& BitBuilder::rows() {
  rows_.clear();
  for_each_bit(selected_.data(), selected_.size(),
               [&](std::size_t bit) { rows_.push_back((*parent_->bit_rows)[bit]); });
  return rows_;
}

Table BitBuilder::finish() {
  place_drafts();
  Table table;
  const Indices order = lay_out(table, false);
  const std::size_t words = selected_.size();
  // Numbering the rows afresh costs a step for each bit, so it waits until most are gone.
  constexpr std::size_t kSlack = 3;
  if (kSlack * words_for(count_bits(selected_.data(), words)) > words) {
    table.bit_rows = parent_->bit_rows;
    fill_bits(order, table,
              [&](const Draft& draft, Word* bits) { std::copy_n(draft.rows, words, bits); });
    return table;
  }
  table.bit_rows = std::make_shared<const BitRows>(rows(), bit_of_);
  new_bits_.resize(words * kWordBits);
  const Index* next = bit_of_.data();
  for_each_bit(selected_.data(), words, [&](std::size_t bit) { new_bits_[bit] = *next++; });
  fill_bits(order, table, [&](const Draft& draft, Word* bits) {
    for_each_bit(draft.rows, words, [&](std::size_t bit) { set_bit(bits, new_bits_[bit]); });
  });
  return table;
}

}  // namespace seqsift::lattice
