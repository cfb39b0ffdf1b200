#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/bits.h"
#include "lattice/lists.h"

namespace seqsift::lattice {

// A cover that is smaller than the largest by more than this adds nothing to the stability bounds.
constexpr Index kBoundBits = 62;

struct TableRow {
  Key key;
  Index weight;
  Index corpus_row;
};

// What the bits of a dense table's columns stand for.
class BitRows {
 public:
  // Sets `bit_of` to where each of the rows went.
  BitRows(const std::vector<TableRow>& rows, std::vector<Index>& bit_of);

  const TableRow& operator[](std::size_t bit) const { return rows_[bit]; }
  std::size_t words() const { return words_for(rows_.size()); }
  // Of the rows that are in both sets.
  Index shared_support(const Word* left, const Word* right) const {
    return static_cast<Index>(count_common(left, right, words())) +
           repeats_among([=](std::size_t word) { return left[word] & right[word]; });
  }
  // The support of a set less its number of rows.
  template <typename WordAt>
  Index repeats_among(WordAt word_at) const {
    Index repeats = 0;
    for (std::size_t word = 0; word < heavy_words_; ++word) {
      const Word bits = word_at(word);
      const TableRow* const rows = rows_.data() + word * kWordBits;
      for_each_bit(&bits, 1, [&](std::size_t bit) { repeats += rows[bit].weight - 1; });
    }
    return repeats;
  }

 private:
  // Those that stand for several sequences come first, so that the others need only be counted.
  std::vector<TableRow> rows_;
  std::size_t heavy_words_ = 0;
};

// The context reduced to one extent: no column is empty, full or repeated. The maximal columns are
// the lower covers, and the table of a cover is made from this one.
//
// A column is excluded when the concepts inside it are found elsewhere, or are too rare. A column
// inside an excluded one can never be a cover further down, so it is dropped.
struct Table {
  struct Column {
    // A column of the context that gives this one when restricted to the extent.
    Index origin;
    bool excluded;

    void merge(const Column& equal) { excluded = excluded || equal.excluded; }
  };

  // The columns that a visit to a cover sees. Those before `first_open` are excluded.
  struct Visit {
    Index cover;
    Index first_open;
    Index end_column;
  };
  // Visiting a cover excludes it for the covers after it.
  Visit visit_in_turn(Index cover) const { return {cover, cover, live_columns[cover]}; }
  Visit visit_alone(Index cover) const {
    return {cover, first_open_cover, static_cast<Index>(columns.size())};
  }
  bool is_excluded(Index column, Index first_open) const {
    return column < first_open || columns[column].excluded;
  }
  Index cover_count() const { return static_cast<Index>(live_columns.size()); }
  bool is_dense() const { return bit_rows != nullptr; }
  const Word* bits_of(Index column) const { return bits.data() + column * bit_rows->words(); }
  std::size_t row_count(Index column) const {
    return is_dense() ? count_bits(bits_of(column), bit_rows->words()) : rows_of[column].size();
  }

  Extent extent;
  // First the excluded covers, then the other covers, smallest first, then the rest.
  std::vector<Column> columns;
  Index first_open_cover = 0;
  // By cover: how many columns, from the first, its table still needs.
  std::vector<Index> live_columns;

  // A sparse table has lists.
  std::vector<TableRow> rows;
  Lists rows_of;
  Lists columns_of;

  // A dense one has a bit set for each column. It may share its rows with the tables above it.
  std::shared_ptr<const BitRows> bit_rows;
  Buffer<Word> bits;
  // By cover. Those that are excluded may have no key.
  std::vector<Extent> cover_extents;
};

}  // namespace seqsift::lattice
