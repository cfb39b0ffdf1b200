#include "lattice/leaders.h"

#include <algorithm>
#include <utility>

#include "lattice/errors.h"

namespace seqsift::lattice {
namespace {

// The rows are copied twice on their way to R.
std::size_t bytes_for(const std::vector<Index>& rows) {
  constexpr std::size_t kBytesPerLeader = 160;
  return kBytesPerLeader + 3 * sizeof(Index) * rows.size();
}

}  // namespace

void Leaders::offer(Extent extent, Bounds bounds, const std::vector<TableRow>& rows) {
  if (bounds.delta < min_delta(extent.support)) return;
  Leader leader{{bounds.delta, extent.support, extent.key}, bounds.lower, {}};
  leader.rows.reserve(rows.size());
  for (const TableRow& row : rows) leader.rows.push_back(row.corpus_row);
  // Dense tables put their heavy rows first.
  const auto light = std::is_sorted_until(leader.rows.begin(), leader.rows.end());
  std::inplace_merge(leader.rows.begin(), light, leader.rows.end());

  const std::lock_guard<std::mutex> lock(mutex_);
  bytes_ += bytes_for(leader.rows);
  heap_.push_back(std::move(leader));
  std::push_heap(heap_.begin(), heap_.end());
  if (size() > capacity_) {
    std::pop_heap(heap_.begin(), heap_.end());
    bytes_ -= bytes_for(heap_.back().rows);
    heap_.pop_back();
  }
  if (bytes_ > Limits().bytes) throw TooManyPatterns();
  if (size() == capacity_) bar_ = pack(heap_[0].rank.delta, heap_[0].rank.support);
}

Concepts Leaders::take_concepts() {
  std::sort(heap_.begin(), heap_.end());
  Concepts concepts;
  for (const Leader& leader : heap_) {
    concepts.support.push_back(leader.rank.support);
    concepts.delta.push_back(leader.rank.delta);
    concepts.lower_bound.push_back(leader.lower_bound);
    concepts.parent.push_back(kNone);
    concepts.column.push_back(concepts.columns.size());
    concepts.columns.add(leader.rows);
  }
  concepts.top_has_pattern = true;
  return concepts;
}

}  // namespace seqsift::lattice
