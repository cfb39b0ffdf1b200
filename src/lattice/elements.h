#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "core/bits.h"
#include "lattice/lists.h"
#include "lattice/search_limits.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {

// A set of features, ancestors included. There is one of each, so equal ones have equal addresses.
struct Element {
  Indices features;
  // As in Alphabet::mask_of().
  Word mask;
  Index number;
};

// Numbers the distinct elements, for all threads.
class Elements {
 public:
  explicit Elements(Room& room) : room_(room) {}

  const Element* operator[](Indices features) { return find({features.begin(), features.end()}); }
  // The features that both have, and those that either has.
  const Element* meet(const Element* left, const Element* right);
  const Element* join(const Element* left, const Element* right);

  // Lists the elements in an order that does not depend on threads, and says where each went.
  std::vector<Index> sort_into(Lists& sorted) const;

 private:
  struct Hash {
    std::size_t operator()(const std::vector<Index>& features) const;
  };
  // Threads seldom want the same one.
  struct alignas(kWorkerAlignment) Shard {
    std::mutex mutex;
    std::unordered_map<std::vector<Index>, Element, Hash> elements;
  };

  const Element* find(std::vector<Index> features);

  std::array<Shard, 16> shards_;
  Room& room_;
  std::atomic<Index> count_{0};
};

}  // namespace seqsift::lattice
