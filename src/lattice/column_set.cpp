#include "lattice/column_set.h"

#include <algorithm>
#include <array>

namespace seqsift::lattice {

Index ColumnSet::insert(Indices rows, Extent extent) {
  const Index known = find(rows, extent.key);
  if (known != kNone) return known;
  if (blocks_.empty() || blocks_.back().size() + rows.size() > blocks_.back().capacity()) {
    const std::size_t usual = std::size_t{1} << std::min<std::size_t>(12 + 2 * blocks_.size(), 22);
    blocks_.emplace_back().reserve(std::max(usual, rows.size()));
  }
  Buffer<Index>& block = blocks_.back();
  rows_.emplace_back(block.data() + block.size(), rows.size());
  append(block, rows);
  return number_last(extent);
}

bool ColumnSet::adopt(Buffer<Index> rows, Extent extent) {
  if (find(rows, extent.key) != kNone) return false;
  rows_.emplace_back(blocks_.emplace_back(std::move(rows)));
  number_last(extent);
  return true;
}

Index ColumnSet::number_last(Extent extent) {
  facts_.push_back({extent.support, 0, rows_.back().size() == 1, false});
  return index_.add(extent.key);
}

bool ColumnSet::has_all_subsets(Index column) {
  constexpr std::size_t kMostRows = 20;
  Facts& facts = facts_[column];
  const Indices own = rows_[column];
  if (facts.has_all_subsets) return true;
  if (own.size() > kMostRows || facts.size_when_tried == size()) return false;
  facts.size_when_tried = size();
  std::array<Index, kMostRows> subset{};
  for (const Index left_out : own) {
    std::remove_copy(own.begin(), own.end(), subset.begin(), left_out);
    const Index found =
        find({subset.data(), own.size() - 1}, index_.key(column) - corpus_.keys[left_out]);
    if (found == kNone || !has_all_subsets(found)) return false;
  }
  facts.has_all_subsets = true;
  return true;
}

}  // namespace seqsift::lattice
