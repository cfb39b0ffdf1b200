#include "lattice/border.h"

#include <algorithm>
#include <utility>

#include "core/bits.h"

// Patterns grow to the right, one trait at a time, and are matched in the intent's own patterns,
// laid end to end. A pattern stops growing once one of its generalisations matches in the very same
// places, since the two will then be lacking together.

namespace seqsift::lattice {
namespace {

// One bit set, or several end to end.
using Places = std::vector<Word>;

class BorderFinder {
 public:
  BorderFinder(const RunText& text, Elements& elements, Index min_length, std::size_t most_steps,
               Pacer& pacer)
      : text_(text),
        elements_(elements),
        min_length_(min_length),
        most_steps_(most_steps),
        pacer_(pacer) {}

  std::optional<RunPatterns> find(const RunPatterns& intent, const std::vector<Trait>& traits) {
    std::size_t size = 0;
    for (const RunPattern& pattern : intent) size += length_of(pattern) + 1;
    words_ = words_for(size);
    for (const Trait& trait : traits) {
      if (!spend(words_)) return std::nullopt;
      Candidate candidate{trait, places_of(trait.element, intent),
                          places_of(trait.parents, intent)};
      if (is_empty(trait.is_root() ? candidate.own : candidate.parents)) continue;
      candidates_.push_back(std::move(candidate));
    }
    stack_.push_back({{}, Places(kFirstGeneralised * words_, ~Word{0})});
    while (!stack_.empty() && spend(0)) {
      Prefix prefix = std::move(stack_.back());
      stack_.pop_back();
      pattern_ = std::move(prefix.pattern);
      add_traits(prefix.sets, {}, 0, nullptr);
    }
    if (!spend(0)) return std::nullopt;
    return std::move(border_);
  }

 private:
  struct Candidate {
    Trait trait;
    Places own;
    Places parents;
  };

  // The sets say where the next element is read: after the pattern, after the pattern without its
  // first element, and after each pattern that has one trait generalised.
  struct Prefix {
    RunPattern pattern;
    Places sets;
  };
  static constexpr std::size_t kShortened = 1;
  static constexpr std::size_t kFirstGeneralised = 2;

  bool spend(std::size_t steps) {
    pacer_.count(steps);
    return (steps_ += steps) <= most_steps_;
  }

  Places places_of(const Element* element, const RunPatterns& intent) {
    Places places(words_, 0);
    std::size_t at = 0;
    for (const RunPattern& pattern : intent) {
      const std::size_t start = at;
      for (const Run& run : pattern) {
        const std::size_t end = start + run.end;
        if (!text_.holds(run.element, element)) at = end;
        pacer_.count(end - at);
        for (; at < end; ++at) set_bit(places.data(), at);
      }
      ++at;
    }
    return places;
  }

  // Of the first set.
  bool is_empty(const Places& sets) const { return count_bits(sets.data(), words_) == 0; }

  // Whether each set from `first` on has a place among `within` that the pattern's own set lacks.
  bool all_differ(const Places& sets, std::size_t first, const Places& within) const {
    for (std::size_t start = first * words_; start < sets.size(); start += words_) {
      std::size_t at = 0;
      while (at < words_ && (sets[start + at] & ~sets[at] & within[at]) == 0) ++at;
      if (at == words_) return false;
    }
    return true;
  }

  // Makes the next element larger than `element`, by candidates from `first` on. A root alone
  // cannot be generalised, so its set waits in `lone` until another trait joins it.
  void add_traits(const Places& sets, const Places& lone, std::size_t first,
                  const Element* element) {
    // A shortest pattern cannot lose an element.
    const std::size_t first_set =
        length_of(pattern_) < min_length_ ? kFirstGeneralised : kShortened;
    for (std::size_t number = first; number < candidates_.size() && spend(sets.size()); ++number) {
      const Candidate& candidate = candidates_[number];
      if (!all_differ(sets, first_set, candidate.own)) continue;
      Places next;
      next.reserve(sets.size() + 2 * words_);
      next.assign(sets.begin(), sets.end());
      next.insert(next.end(), lone.begin(), lone.end());
      for (std::size_t start = 0; start < next.size(); start += words_) {
        for (std::size_t at = 0; at < words_; ++at) next[start + at] &= candidate.own[at];
      }
      Places next_lone;
      Places& generalised = candidate.trait.is_root() && element == nullptr ? next_lone : next;
      for (std::size_t at = 0; at < words_; ++at) {
        generalised.push_back(sets[at] & candidate.parents[at]);
      }
      if (!all_differ(next, sets.size() / words_, candidate.parents)) continue;

      const Element* larger = candidate.trait.element;
      if (element != nullptr) larger = elements_.join(element, larger);
      if (!is_empty(next)) add_traits(next, next_lone, number + 1, larger);
      end_element(std::move(next), larger);
    }
  }

  void end_element(Places sets, const Element* element) {
    RunPattern pattern = pattern_;
    extend(pattern, element, 1);
    const Index length = length_of(pattern);
    if (is_empty(sets)) {
      if (length >= min_length_) return border_.push_back(std::move(pattern));
      if (sets.size() == kFirstGeneralised * words_) return;
    }
    // Each set ends in a gap, so nothing is carried into the next.
    Word carry = 0;
    for (Word& word : sets) word = (word << 1U) | std::exchange(carry, word >> (kWordBits - 1));
    if (length == 1) std::fill_n(&sets[kShortened * words_], words_, ~Word{0});
    stack_.push_back({std::move(pattern), std::move(sets)});
  }

  const RunText& text_;
  Elements& elements_;
  Index min_length_;
  std::size_t most_steps_;
  Pacer& pacer_;
  std::size_t steps_ = 0;
  std::size_t words_ = 0;
  std::vector<Candidate> candidates_;
  std::vector<Prefix> stack_;
  RunPattern pattern_;
  RunPatterns border_;
};

}  // namespace

std::vector<Trait> find_traits(const Alphabet& alphabet, Elements& elements, Pacer& pacer) {
  std::vector<std::vector<Index>> implied(alphabet.feature_count());
  for (Index state = 1; state < alphabet.state_count(); ++state) {
    const Indices features = alphabet.features(state);
    for (const Index feature : features) {
      std::vector<Index>& shared = implied[feature];
      if (shared.empty()) shared.assign(features.begin(), features.end());
      keep_shared(shared, features);
      pacer.count(features.size());
    }
  }
  std::vector<Trait> traits;
  for (Index feature = 0; feature < implied.size(); ++feature) {
    const std::vector<Index>& own = implied[feature];
    const auto is_twin = [&](Index other) { return implied[other].size() == own.size(); };
    if (own.empty() || *std::find_if(own.begin(), own.end(), is_twin) != feature) continue;
    std::vector<Index> parents = own;
    parents.erase(std::remove_if(parents.begin(), parents.end(), is_twin), parents.end());
    traits.push_back({elements[own], elements[parents]});
    pacer.count(own.size());
  }
  return traits;
}

std::optional<RunPatterns> find_border(const RunPatterns& intent, const std::vector<Trait>& traits,
                                       const RunText& text, Elements& elements, Index min_length,
                                       std::size_t most_steps, Pacer& pacer) {
  return BorderFinder(text, elements, min_length, most_steps, pacer).find(intent, traits);
}

}  // namespace seqsift::lattice
