#pragma once

#include <atomic>
#include <cstddef>
#include <map>
#include <mutex>
#include <vector>

#include "core/bits.h"
#include "lattice/lists.h"

namespace seqsift::lattice {

// A set of features, ancestors included. There is one of each, so equal ones have equal addresses.
struct Element {
  Indices features;
  // As in Alphabet::mask().
  Word mask;
  Index number;
};

// Numbers the distinct elements, for all threads.
class Elements {
 public:
  const Element* operator[](Indices features);
  // The features that both have, and those that either has. Large itemsets have ever more of these,
  // so past a limit on memory both throw TooManyPatterns.
  const Element* meet(const Element* left, const Element* right);
  const Element* join(const Element* left, const Element* right);

  // Lists the elements in an order that does not depend on threads, and says where each went.
  std::vector<Index> sort_into(Lists& sorted) const;

 private:
  const Element* within_limit(Indices features);

  std::atomic<std::size_t> bytes_{0};
  std::mutex mutex_;
  std::map<std::vector<Index>, Element> elements_;
};

}  // namespace seqsift::lattice
