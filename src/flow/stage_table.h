#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/span.h"

namespace seqsift::flow {

// Nodes are numbered from 0 through all stages, so comparing numbers compares stages first.
using Node = std::uint32_t;
using Path = std::vector<Node>;

[[noreturn]] void throw_damaged_graph();

// Which nodes belong to which stage. The last node of each stage stands for a missing value.
class Layers {
 public:
  explicit Layers(Span<const std::int32_t> node_counts);

  std::size_t stage_count() const { return first_.size() - 1; }
  Node node_count() const { return first_.back(); }
  Node first(std::size_t stage) const { return first_[stage]; }
  Node width(std::size_t stage) const { return first_[stage + 1] - first_[stage]; }
  std::size_t stage_of(Node node) const { return stage_of_[node]; }

 private:
  std::vector<Node> first_;
  std::vector<std::uint32_t> stage_of_;
};

// One stage of a crisp graph, read in place from R's codes: from 1, or NA.
class StageColumn {
 public:
  StageColumn(Span<const std::int32_t> codes, Node width) : codes_(codes), missing_(width - 1) {}

  std::size_t size() const { return codes_.size(); }
  Node width() const { return missing_ + 1; }
  // The node within the stage. Unsigned arithmetic sends NA to the last without a branch, and
  // keeps even a damaged code in bounds.
  Node operator[](std::size_t row) const {
    return std::min(static_cast<Node>(codes_[row]) - 1, missing_);
  }
  bool is_damaged(std::size_t row) const {
    const std::int32_t code = codes_[row];
    const bool is_na = code == std::numeric_limits<std::int32_t>::min();
    return (static_cast<Node>(code) - 1 >= missing_) != is_na;
  }

 private:
  Span<const std::int32_t> codes_;
  Node missing_;
};

// The rows behind a graph. A crisp graph has `columns`. A fuzzy one has `memberships`, for each
// stage a column-major matrix of rows by nodes. `weight` is empty when all weights are 1.
struct StageTable {
  Layers layers;
  std::size_t rows;
  Span<const double> weight;
  std::vector<StageColumn> columns;
  std::vector<Span<const double>> memberships;
  // The rows of a crisp graph that do not count, from 1 and in order. A fold needs no copy this
  // way.
  Span<const std::int32_t> left_out;

  std::size_t counted_rows() const { return rows - left_out.size(); }
  // Calls visit(row) for the rows that count.
  template <typename Visit>
  void for_each_row(Visit visit) const {
    for (std::size_t gap = 0, row = 0; gap <= left_out.size(); ++gap, ++row) {
      const std::size_t end = gap < left_out.size() ? left_out[gap] - 1 : rows;
      for (; row < end; ++row) visit(row);
    }
  }

  // Throws Error unless all the sizes agree.
  void validate() const;
};

}  // namespace seqsift::flow
