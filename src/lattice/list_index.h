#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "lattice/lists.h"

namespace seqsift::lattice {

// Numbers distinct lists that the caller stores: `stored(number)` gives one back. Equal lists must
// have equal keys.
class ListIndex {
 public:
  Index size() const { return static_cast<Index>(keys_.size()); }
  Key key(Index number) const { return keys_[number]; }

  void prefetch(Key key) const { __builtin_prefetch(&slots_[key & (slots_.size() - 1)]); }

  // kNone if it is absent.
  template <typename Stored>
  Index find(Indices list, Key key, Stored stored) const {
    return slots_[find_slot(key, [&](Index number) {
      const Indices other = stored(number);
      return std::equal(list.begin(), list.end(), other.begin(), other.end());
    })];
  }

  // Numbers a list that is absent.
  Index add(Key key) {
    keys_.push_back(key);
    const bool is_full = slots_.size() < 2 * keys_.size();
    if (is_full) slots_.assign(2 * slots_.size(), kNone);
    for (Index number = is_full ? 0 : size() - 1; number < size(); ++number) {
      slots_[find_slot(keys_[number], [](Index) { return false; })] = number;
    }
    return size() - 1;
  }

 private:
  template <typename IsMatch>
  std::size_t find_slot(Key key, IsMatch is_match) const {
    const std::size_t wrap = slots_.size() - 1;
    for (std::size_t slot = key & wrap;; slot = (slot + 1) & wrap) {
      const Index number = slots_[slot];
      if (number == kNone || (keys_[number] == key && is_match(number))) return slot;
    }
  }

  std::vector<Key> keys_;
  std::vector<Index> slots_ = std::vector<Index>(hash_slots_for(0), kNone);
};

}  // namespace seqsift::lattice
