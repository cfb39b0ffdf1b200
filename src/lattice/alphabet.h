#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/bits.h"
#include "lattice/lists.h"

namespace seqsift::lattice {

// What each state is made of: its features, which are its items and their ancestors.
// State 0 is the gap, and has none.
class Alphabet {
 public:
  // `items` has the features that states 1, 2, ... name. `parents` has the direct ancestors of each
  // feature, which must have lower numbers. Throws Error otherwise.
  Alphabet(const Lists& items, Lists parents);

  Index state_count() const { return features_.size(); }
  Index feature_count() const { return parents_.size(); }
  // In increasing order.
  Indices features(Index state) const { return features_[state]; }
  Indices parents(Index feature) const { return parents_[feature]; }

  // Whether each state is one feature of its own, so that two states share all or nothing.
  bool is_flat() const { return flat_; }

  // A state's mask has so many words, a power of two, and a bit for each feature modulo that width.
  std::size_t mask_words() const { return mask_words_; }
  const Word* mask(Index state) const { return &masks_[state * mask_words_]; }
  bool has_exact_masks() const { return feature_count() <= mask_words_ * kWordBits; }
  // The same in one word, for any features.
  static Word mask_of(Indices features);

  bool has_all(Index state, Indices wanted) const {
    const auto is_set = [&](Index feature) { return may_have(state, feature); };
    return std::all_of(wanted.begin(), wanted.end(), is_set) &&
           (has_exact_masks() || includes(features(state), wanted));
  }
  // Takes out the features that the state lacks.
  void keep_held(std::vector<Index>& wanted, Index state) const {
    std::size_t kept = 0;
    for (const Index feature : wanted) {
      wanted[kept] = feature;
      kept += may_have(state, feature) ? 1 : 0;
    }
    wanted.resize(kept);
    if (!has_exact_masks()) keep_shared(wanted, features(state));
  }

  // Leaves out the features that others among them imply.
  std::vector<Index> most_specific(Indices features) const;

 private:
  void make_masks();
  bool may_have(Index state, Index feature) const {
    return has_bit(mask(state), feature & (mask_words_ * kWordBits - 1));
  }

  Lists features_;
  Lists parents_;
  std::size_t mask_words_ = 1;
  std::vector<Word> masks_;
  bool flat_ = true;
};

}  // namespace seqsift::lattice
