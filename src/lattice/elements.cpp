#include "lattice/elements.h"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>

#include "lattice/alphabet.h"

namespace seqsift::lattice {
namespace {

constexpr std::size_t kBytesPerElement = 128;

}  // namespace

std::size_t Elements::Hash::operator()(const std::vector<Index>& features) const {
  const auto* const bytes = reinterpret_cast<const char*>(features.data());
  return std::hash<std::string_view>()({bytes, sizeof(Index) * features.size()});
}

const Element* Elements::find(std::vector<Index> features) {
  Shard& shard = shards_[Hash()(features) % shards_.size()];
  const std::lock_guard<std::mutex> lock(shard.mutex);
  const auto [entry, is_new] = shard.elements.try_emplace(std::move(features));
  if (is_new) {
    const std::vector<Index>& own = entry->first;
    entry->second = {own, Alphabet::mask_of(own), count_++};
    room_.spend(kBytesPerElement + sizeof(Index) * own.capacity());
  }
  return &entry->second;
}

const Element* Elements::meet(const Element* left, const Element* right) {
  std::vector<Index> both(left->features.begin(), left->features.end());
  keep_shared(both, right->features);
  return find(std::move(both));
}

const Element* Elements::join(const Element* left, const Element* right) {
  std::vector<Index> either;
  either.reserve(left->features.size() + right->features.size());
  std::set_union(left->features.begin(), left->features.end(), right->features.begin(),
                 right->features.end(), std::back_inserter(either));
  return find(std::move(either));
}

std::vector<Index> Elements::sort_into(Lists& sorted) const {
  std::vector<const Element*> all;
  for (const Shard& shard : shards_) {
    for (const auto& entry : shard.elements) all.push_back(&entry.second);
  }
  std::sort(all.begin(), all.end(), [](const Element* left, const Element* right) {
    return std::lexicographical_compare(left->features.begin(), left->features.end(),
                                        right->features.begin(), right->features.end());
  });
  std::vector<Index> renumbered(all.size());
  for (const Element* const element : all) {
    renumbered[element->number] = sorted.size();
    sorted.add(element->features);
  }
  return renumbered;
}

}  // namespace seqsift::lattice
