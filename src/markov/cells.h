#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/executor.h"
#include "core/memory.h"
#include "core/sequence_store.h"
#include "core/span.h"

namespace seqsift::markov {

using CellId = std::uint32_t;

// The empty stretch: the context of order 0, and the cell of a gap.
constexpr CellId kRoot = 0;

// A cell of order k is a state with the k states before it.
struct Cell {
  CellId context;  // without the newest state: a cell of order k - 1
  CellId shorter;  // without the oldest state: a cell of order k - 1
  StateCode state;
};

// Numbers the cells that occur, so memory follows the data and never S^k. They are sorted by order,
// then by their states from oldest to newest. The store must outlive the index.
class CellIndex {
 public:
  CellIndex(const SequenceStore& store, int max_order, Executor& executor);
  // The same cells, up to a lower order.
  CellIndex(const CellIndex& deeper, int max_order, Executor& executor);

  int max_order() const { return static_cast<int>(begins_.size()) - 2; }
  const SequenceStore& store() const { return store_; }
  const Cell& operator[](CellId cell) const { return cells_[cell]; }

  // The cells of an order are begin(order) .. end(order) - 1. Order -1 is the root.
  CellId begin(int order) const { return order < 0 ? kRoot : end(order - 1); }
  CellId end(int order) const { return begins_[order + 1]; }

  // For each element of a sequence, its cell of the highest order that its run allows.
  Span<const CellId> leaves(std::size_t sequence) const {
    return {leaves_.data() + store_.offset(sequence), store_[sequence].size()};
  }

  // Drops the oldest states of a cell until its order is at most `order`.
  CellId shorten(CellId cell, int order) const {
    while (cell >= end(order)) cell = cells_[cell].shorter;
    return cell;
  }

  // The first state that is not a gap, or a gap if there is none.
  StateCode first_state(std::size_t sequence) const;

 private:
  void add_low_orders(int max_order, Executor& executor);
  void add_order(Executor& executor);

  const SequenceStore& store_;
  Buffer<Cell> cells_;
  std::vector<CellId> begins_;
  Buffer<CellId> leaves_;
};

}  // namespace seqsift::markov
