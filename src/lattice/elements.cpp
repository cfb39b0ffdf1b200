#include "lattice/elements.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "lattice/alphabet.h"
#include "lattice/errors.h"

namespace seqsift::lattice {
namespace {

constexpr std::size_t kBytesPerElement = 128;
constexpr std::size_t kMostBytes = std::size_t{1} << 30U;

}  // namespace

const Element* Elements::operator[](Indices features) {
  std::vector<Index> key(features.begin(), features.end());
  const std::lock_guard<std::mutex> lock(mutex_);
  const auto number = static_cast<Index>(elements_.size());
  const auto [entry, is_new] = elements_.try_emplace(std::move(key));
  if (is_new) {
    entry->second = {entry->first, Alphabet::mask_of(features), number};
    bytes_ += kBytesPerElement + sizeof(Index) * features.size();
  }
  return &entry->second;
}

const Element* Elements::within_limit(Indices features) {
  if (bytes_ > kMostBytes) throw TooManyPatterns();
  return (*this)[features];
}

const Element* Elements::meet(const Element* left, const Element* right) {
  std::vector<Index> both;
  std::set_intersection(left->features.begin(), left->features.end(), right->features.begin(),
                        right->features.end(), std::back_inserter(both));
  return within_limit(both);
}

const Element* Elements::join(const Element* left, const Element* right) {
  std::vector<Index> either;
  std::set_union(left->features.begin(), left->features.end(), right->features.begin(),
                 right->features.end(), std::back_inserter(either));
  return within_limit(either);
}

std::vector<Index> Elements::sort_into(Lists& sorted) const {
  std::vector<Index> renumbered(elements_.size());
  for (const auto& [features, element] : elements_) {
    renumbered[element.number] = sorted.size();
    sorted.add(features);
  }
  return renumbered;
}

}  // namespace seqsift::lattice
