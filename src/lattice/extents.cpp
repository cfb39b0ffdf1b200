#include "lattice/extents.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>

#include "lattice/errors.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {
namespace {

// The first of [from, end) that is not below `value`. Costs the log of the distance to it.
const Index* gallop(const Index* from, const Index* end, Index value) {
  std::ptrdiff_t step = 1;
  for (; step < end - from && from[step - 1] < value; step *= 2) from += step;
  return std::lower_bound(from, from + std::min(step, end - from), value);
}

// Calls keep(value, is_in_large) for the values of `small`, until it returns false.
template <typename Keep>
bool look_up_each(Indices small, Indices large, Keep keep) {
  const Index* at = large.begin();
  for (const Index value : small) {
    at = gallop(at, large.end(), value);
    const bool is_found = at != large.end() && *at == value;
    if (!keep(value, is_found)) return false;
    if (is_found) ++at;
  }
  return true;
}

// Works extents out from those of their parents, and remembers them.
class ExtentCache {
 public:
  ExtentCache(const Corpus& corpus, const StoredConcepts& stored, Executor& executor)
      : corpus_(corpus), stored_(stored), pacer_(executor), list_of_(stored.support.size(), kNone) {
    require_intact(stored.parent.size() == list_of_.size() &&
                   stored.column.size() == list_of_.size());
    known_.add({});
    const std::vector<Index> all = corpus.all_rows();
    known_.add(all);
  }

  Indices operator[](Index wanted) {
    for (Index at = wanted; at != kNone; at = stored_.parent[at]) {
      require_intact(at < list_of_.size() && pending_.size() <= list_of_.size());
      if (list_of_[at] != kNone) break;
      pending_.push_back(at);
    }
    require_intact(wanted != kNone);
    for (; !pending_.empty(); pending_.pop_back()) {
      const Index next = pending_.back();
      list_of_[next] = work_out(next);
      require_intact(corpus_.extent_of(known_[list_of_[next]]).support == stored_.support[next]);
    }
    return known_[list_of_[wanted]];
  }

 private:
  static constexpr Index kNoRows = 0;
  static constexpr Index kAllRows = 1;

  Index work_out(Index next) {
    if (stored_.support[next] == 0) return kNoRows;
    const Index parent = stored_.parent[next];
    const Index above = parent == kNone ? kAllRows : list_of_[parent];
    if (stored_.column[next] == kNone) return above;
    const Indices shared = intersect(known_[above], stored_.columns[stored_.column[next]]);
    known_.add(shared);
    return known_.size() - 1;
  }

  // The rows in both lists, of which the column may be damaged.
  Indices intersect(Indices above, Indices column) {
    constexpr std::size_t kGallopRatio = 32;
    const auto [small, large] = std::minmax(
        above, column, [](Indices left, Indices right) { return left.size() < right.size(); });
    shared_.resize(column.size());
    Index* end = shared_.data();
    if (large.size() > kGallopRatio * small.size()) {
      look_up_each(small, large, [&](Index row, bool is_found) {
        if (is_found) *end++ = row;
        return true;
      });
    } else {
      for (const Index row : above) is_above_[row] = 1;
      for (const Index row : column) {
        *end = row;
        end += is_above_[std::min(row, corpus_.row_count())];
      }
      for (const Index row : above) is_above_[row] = 0;
    }
    pacer_.count(small.size());
    require_intact(std::adjacent_find(shared_.data(), end, std::greater_equal<>()) == end);
    return {shared_.data(), static_cast<std::size_t>(end - shared_.data())};
  }

  const Corpus& corpus_;
  const StoredConcepts& stored_;
  Pacer pacer_;
  std::vector<Index> list_of_;
  Lists known_;
  std::vector<Index> pending_;
  Buffer<Index> shared_;
  // By row, and one more for any that does not exist.
  std::vector<std::uint16_t> is_above_ = std::vector<std::uint16_t>(corpus_.row_count() + 1);
};

template <typename Neighbours>
std::vector<Index> reach(const Neighbours& neighbours, Indices starts, Pacer& pacer) {
  std::vector<bool> is_reached(neighbours.size(), false);
  std::vector<Index> reached(starts.begin(), starts.end());
  for (const Index start : starts) require_intact(start < neighbours.size());
  for (std::size_t at = 0; at < reached.size(); ++at) {
    for (const Index next : neighbours[reached[at]]) {
      require_intact(next < is_reached.size());
      if (!is_reached[next]) reached.push_back(next);
      is_reached[next] = true;
    }
    pacer.count(1);
  }
  reached.clear();
  for (Index at = 0; at < is_reached.size(); ++at) {
    if (is_reached[at]) reached.push_back(at);
  }
  return reached;
}

}  // namespace

Indices StoredLists::operator[](std::size_t list) const {
  require_intact(list < size() && starts[list] <= starts[list + 1] &&
                 starts[list + 1] <= values.size());
  return {values.data() + starts[list], starts[list + 1] - starts[list]};
}

Lists find_extents(const Corpus& corpus, const StoredConcepts& stored, Indices concepts,
                   Executor& executor) {
  ExtentCache cache(corpus, stored, executor);
  std::size_t total = 0;
  for (const Index wanted : concepts) total += cache[wanted].size();
  Lists extents;
  extents.values.reserve(total);
  Pacer pacer(executor);
  for (const Index wanted : concepts) {
    const Indices rows = cache[wanted];
    extents.add(rows);
    pacer.count(rows.size());
  }
  return extents;
}

std::vector<Index> rows_in_any(const Lists& extents, Index row_count) {
  std::vector<std::uint8_t> is_used(row_count, 0);
  for (const Index row : extents.values) is_used[row] = 1;
  std::vector<Index> rows;
  for (Index row = 0; row < row_count; ++row) {
    if (is_used[row] != 0) rows.push_back(row);
  }
  return rows;
}

Lists find_lower_covers(const Lists& extents, Index row_count, Executor& executor) {
  Pacer pacer(executor);
  const Lists extents_of = transpose(extents, row_count, pacer);
  // Largest first, so that what lies above a candidate is known by the time it is tested.
  std::vector<Index> order(extents.size());
  std::iota(order.begin(), order.end(), 0);
  const auto is_larger = [&](Index left, Index right) {
    return extents[left].size() > extents[right].size();
  };
  std::sort(order.begin(), order.end(), is_larger);

  std::vector<std::vector<Index>> upper_covers(extents.size());
  std::vector<Index> known_above(extents.size(), kNone);
  std::vector<Index> candidates;
  std::vector<Index> stack;
  for (const Index own : order) {
    Indices fewest(order);
    for (const Index row : extents[own]) {
      if (extents_of[row].size() < fewest.size()) fewest = extents_of[row];
    }
    candidates.assign(fewest.begin(), fewest.end());
    std::sort(candidates.rbegin(), candidates.rend(), is_larger);
    for (const Index other : candidates) {
      if (known_above[other] == own || !is_larger(other, own)) continue;
      pacer.count(extents[own].size());
      if (!look_up_each(extents[own], extents[other], [](Index, bool found) { return found; })) {
        continue;
      }
      upper_covers[own].push_back(other);
      for (stack.push_back(other); !stack.empty();) {
        const Index above = stack.back();
        stack.pop_back();
        if (std::exchange(known_above[above], own) == own) continue;
        stack.insert(stack.end(), upper_covers[above].begin(), upper_covers[above].end());
      }
    }
    pacer.count(candidates.size());
  }
  return group_pairs(extents.size(), [&](auto add) {
    for (Index own = 0; own < extents.size(); ++own) {
      for (const Index above : upper_covers[own]) add(above, own);
    }
  });
}

Lists upper_covers_of(const StoredLists& lower_covers, Pacer& pacer) {
  for (const Index cover : lower_covers.values) require_intact(cover < lower_covers.size());
  return transpose(lower_covers, lower_covers.size(), pacer);
}

std::vector<Index> find_relatives(const StoredLists& lower_covers, Indices starts, bool below,
                                  Executor& executor) {
  Pacer pacer(executor);
  if (below) return reach(lower_covers, starts, pacer);
  return reach(upper_covers_of(lower_covers, pacer), starts, pacer);
}

}  // namespace seqsift::lattice
