#include "lattice/alphabet.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "lattice/errors.h"

namespace seqsift::lattice {
namespace {

constexpr std::size_t kMaxFeatureEntries = 50'000'000;

}  // namespace

Alphabet::Alphabet(const Lists& items, Lists parents) : parents_(std::move(parents)) {
  for (Index feature = 0; feature < feature_count(); ++feature) {
    for (const Index parent : parents_[feature]) require_intact(parent < feature);
  }
  features_.close();
  std::vector<Index> last_state(feature_count(), 0);
  std::vector<Index> found;
  for (Index state = 1; state <= items.size(); ++state) {
    found.clear();
    const auto add = [&](Indices features) {
      for (const Index feature : features) {
        require_intact(feature < feature_count());
        if (last_state[feature] == state) continue;
        flat_ = flat_ && last_state[feature] == 0 && found.empty();
        last_state[feature] = state;
        found.push_back(feature);
      }
    };
    add(items[state - 1]);
    for (std::size_t at = 0; at < found.size(); ++at) add(parents_[found[at]]);
    std::sort(found.begin(), found.end());
    features_.add(found);
    if (features_.values.size() > kMaxFeatureEntries) {
      throw Error(
          "The distinct elements hold over 50 million items and ancestors in all. Use fewer items, "
          "or a taxonomy with fewer levels.");
    }
  }
  make_masks();
}

// As wide as the features need, unless that takes far more memory than their lists.
void Alphabet::make_masks() {
  constexpr std::size_t kMostWords = 64;
  const std::size_t room = std::max<std::size_t>(features_.values.size(), 1U << 20U);
  while (!flat_ && !has_exact_masks() && mask_words_ < kMostWords &&
         2 * mask_words_ * state_count() <= room) {
    mask_words_ *= 2;
  }
  masks_.assign(mask_words_ * state_count(), 0);
  for (Index state = 0; state < state_count(); ++state) {
    for (const Index feature : features_[state]) {
      set_bit(&masks_[state * mask_words_], feature & (mask_words_ * kWordBits - 1));
    }
  }
}

Word Alphabet::mask_of(Indices features) {
  Word mask = 0;
  for (const Index feature : features) mask |= Word{1} << (feature % kWordBits);
  return mask;
}

std::vector<Index> Alphabet::most_specific(Indices features) const {
  std::vector<Index> implied;
  for (const Index feature : features) {
    implied.insert(implied.end(), parents_[feature].begin(), parents_[feature].end());
  }
  std::sort(implied.begin(), implied.end());
  std::vector<Index> specific;
  std::set_difference(features.begin(), features.end(), implied.begin(), implied.end(),
                      std::back_inserter(specific));
  return specific;
}

}  // namespace seqsift::lattice
