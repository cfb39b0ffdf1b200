#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

#include "core/memory.h"
#include "core/span.h"

namespace seqsift::lattice {

// Numbers rows, columns, features and positions, and counts sequences.
using Index = std::uint32_t;
using Indices = Span<const Index>;
constexpr Index kNone = std::numeric_limits<Index>::max();

// Both are in increasing order.
inline bool includes(Indices outer, Indices inner) {
  return std::includes(outer.begin(), outer.end(), inner.begin(), inner.end());
}

// Both are in increasing order.
inline void keep_shared(std::vector<Index>& features, Indices others) {
  const Index* other = others.begin();
  std::size_t kept = 0;
  for (const Index feature : features) {
    while (other != others.end() && *other < feature) ++other;
    if (other != others.end() && *other == feature) features[kept++] = feature;
  }
  features.resize(kept);
}

// Every row has a random key, and a set of rows has the sum of theirs. Equal keys only suggest
// equal sets: whoever relies on one compares the sets or proves that no two keys collide.
using Key = std::uint64_t;

// A set of rows as far as ranking and linking need it.
struct Extent {
  Key key = 0;
  Index support = 0;
};

// Many short lists end to end. Append to `values`, then close() the list.
struct Lists {
  Buffer<std::size_t> starts{0};
  Buffer<Index> values;

  Index size() const { return static_cast<Index>(starts.size() - 1); }
  Indices operator[](std::size_t list) const {
    return {values.data() + starts[list], starts[list + 1] - starts[list]};
  }
  void close() { starts.push_back(values.size()); }
  void add(Indices list) {
    append(values, list);
    close();
  }
};

// Groups values into `count` lists, keeping their order. `for_each_pair(add)` is called twice, and
// must call add(list, value) for the same pairs each time.
template <typename ForEachPair>
Lists group_pairs(std::size_t count, ForEachPair for_each_pair) {
  Lists lists;
  lists.starts = Buffer<std::size_t>(count + 2, 0);
  std::size_t* const starts = lists.starts.data();
  for_each_pair([starts](std::size_t list, Index) { ++starts[list + 2]; });
  std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
  lists.values.resize(lists.starts.back());
  Index* const values = lists.values.data();
  for_each_pair([=](std::size_t list, Index value) { values[starts[list + 1]++] = value; });
  lists.starts.pop_back();
  return lists;
}

// The least power of two that leaves a hash table of `count` entries at most half full.
inline std::size_t hash_slots_for(std::size_t count) {
  std::size_t slots = 4;
  while (slots < 2 * count) slots *= 2;
  return slots;
}

}  // namespace seqsift::lattice
