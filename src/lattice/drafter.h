#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>
#include <vector>

#include "core/loops.h"
#include "lattice/lists.h"
#include "lattice/table.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {

// The steps in making a table that are the same whether a column's cells are row numbers or words
// of bits. A draft is a column of the parent, restricted to the new extent.
template <typename Cell>
class Drafter {
 public:
  Extent extent() const { return extent_; }

  bool has_open_cover() const {
    const auto is_open = [&](Index cover) { return !drafts_[cover].column.excluded; };
    return std::any_of(covers_.begin(), covers_.end(), is_open);
  }

 protected:
  struct Draft {
    Extent extent;
    Table::Column column;
    const Cell* rows;
    // In cells.
    Index size;
    // The smallest cover that holds it, counted from the largest; or kNone, or kDropped.
    Index holder;
  };
  static constexpr Index kDropped = kNone - 1;

  explicit Drafter(Executor& executor) : pacer_(executor) {}

  void merge_equal_drafts() {
    slots_.assign(hash_slots_for(drafts_.size()), kNone);
    const std::size_t wrap = slots_.size() - 1;
    Index kept = 0;
    for (const Draft& draft : drafts_) {
      const auto is_same = [&](const Draft& other) {
        return other.extent.key == draft.extent.key &&
               std::equal(draft.rows, draft.rows + draft.size, other.rows, other.rows + other.size);
      };
      std::size_t slot = draft.extent.key & wrap;
      while (slots_[slot] != kNone && !is_same(drafts_[slots_[slot]])) slot = (slot + 1) & wrap;
      if (slots_[slot] == kNone) {
        slots_[slot] = kept;
        drafts_[kept++] = draft;
      } else {
        drafts_[slots_[slot]].column.merge(draft.column);
      }
      pacer_.count(draft.size);
    }
    drafts_.resize(kept);
  }

  // A radix sort, since no more than the support matters here: a subset always has less.
  void sort_drafts_largest_first() {
    constexpr Index kDigitBits = 8;
    constexpr Index kDigits = 1U << kDigitBits;
    sorted_drafts_.resize(drafts_.size());
    for (Index shift = 0; shift < 32 && (extent_.support >> shift) > 0; shift += kDigitBits) {
      const auto digit = [&](const Draft& draft) {
        return ((extent_.support - draft.extent.support) >> shift) % kDigits;
      };
      std::array<Index, kDigits + 1> starts{};
      for (const Draft& draft : drafts_) ++starts[digit(draft) + 1];
      std::partial_sum(starts.begin(), starts.end(), starts.begin());
      for (const Draft& draft : drafts_) sorted_drafts_[starts[digit(draft)]++] = draft;
      drafts_.swap(sorted_drafts_);
      pacer_.count(drafts_.size());
    }
  }

  // Smallest first.
  const std::vector<Extent>& list_covers() {
    cover_extents_.clear();
    for (auto cover = covers_.rbegin(); cover != covers_.rend(); ++cover) {
      cover_extents_.push_back(drafts_[*cover].extent);
    }
    return cover_extents_;
  }

  // Fills in all of a table but its rows, and says which draft each column is.
  Indices lay_out(Table& table, bool covers_only) {
    table.extent = extent_;
    const auto cover_count = static_cast<Index>(covers_.size());
    // The smallest cover that holds a column is the last whose table needs it.
    const Lists held = group_pairs(cover_count, [&](auto add) {
      for (Index at = 0; at < drafts_.size() && !covers_only; ++at) {
        if (drafts_[at].holder < cover_count) add(drafts_[at].holder, at);
      }
    });
    order_.clear();
    table.live_columns.reserve(cover_count);
    const auto add_covers = [&](bool excluded) {
      for (Index cover = cover_count; cover-- > 0;) {
        if (drafts_[covers_[cover]].column.excluded != excluded) continue;
        order_.push_back(covers_[cover]);
        table.live_columns.push_back(cover_count + static_cast<Index>(held.starts[cover + 1]));
      }
    };
    add_covers(true);
    table.first_open_cover = table.cover_count();
    add_covers(false);
    order_.insert(order_.end(), held.values.begin(), held.values.end());
    table.columns.reserve(order_.size());
    for (const Index at : order_) table.columns.push_back(drafts_[at].column);
    return order_;
  }

  // For a table that has its bit_rows. `write(draft, bits)` sets the bits of one column.
  template <typename Write>
  void fill_bits(Indices order, Table& table, Write write) {
    const std::size_t words = table.bit_rows->words();
    table.bits.resize(order.size() * words);
    table.cover_extents.reserve(table.cover_count());
    for (Index cover = 0; cover < table.cover_count(); ++cover) {
      table.cover_extents.push_back(drafts_[order[cover]].extent);
    }
    const auto fill = [&](std::size_t begin, std::size_t end) {
      std::fill(table.bits.data() + begin * words, table.bits.data() + end * words, 0);
      for (std::size_t column = begin; column < end; ++column) {
        write(drafts_[order[column]], table.bits.data() + column * words);
      }
    };
    for_each_chunk(order.size(), 1 + (1U << 12U) / words, pacer_.executor(), fill);
  }

  Pacer pacer_;
  Extent extent_;
  std::vector<Draft> drafts_;
  // As positions in drafts_, largest first.
  std::vector<Index> covers_;
  // By row of the extent: its bit in a new dense table.
  std::vector<Index> bit_of_;

 private:
  std::vector<Draft> sorted_drafts_;
  std::vector<Index> slots_;
  std::vector<Index> order_;
  std::vector<Extent> cover_extents_;
};

}  // namespace seqsift::lattice
