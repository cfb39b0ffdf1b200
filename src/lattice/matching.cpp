#include "lattice/matching.h"

#include <algorithm>
#include <cstddef>
#include <numeric>

#include "lattice/errors.h"
#include "lattice/intents.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {
namespace {

// Looks for a pattern only where its rarest element occurs.
class Matcher {
 public:
  Matcher(const Corpus& corpus, const Lists& elements, Executor& executor)
      : corpus_(corpus), elements_(elements) {
    const Alphabet& alphabet = corpus.alphabet;
    Pacer pacer(executor);
    std::vector<std::size_t> counts(alphabet.feature_count(), 0);
    std::vector<Index> state_counts(alphabet.state_count(), 0);
    for (const Index state : corpus.text) ++state_counts[state];
    for (Index state = 0; state < alphabet.state_count(); ++state) {
      for (const Index feature : alphabet.features(state)) counts[feature] += state_counts[state];
    }
    std::vector<bool> is_anchor(alphabet.feature_count(), false);
    const auto is_rarer = [&](Index left, Index right) { return counts[left] < counts[right]; };
    for (Index element = 0; element < elements.size(); ++element) {
      const Indices features = elements[element];
      require_intact(!features.empty() && features[features.size() - 1] < counts.size());
      anchors_.push_back(*std::min_element(features.begin(), features.end(), is_rarer));
      is_anchor[anchors_.back()] = true;
    }
    positions_ = group_pairs(counts.size(), [&](auto add) {
      for (Index position = 0; position < corpus.text.size(); ++position) {
        const Indices features = alphabet.features(corpus.text[position]);
        for (const Index feature : features) {
          if (is_anchor[feature]) add(feature, position);
        }
        pacer.count(features.size());
      }
    });
  }

  std::vector<Index> rows_with(Indices pattern, Pacer& pacer) const {
    const auto is_rarer = [&](Index left, Index right) {
      return positions_[anchors_[left]].size() < positions_[anchors_[right]].size();
    };
    const Index* const anchor = std::min_element(pattern.begin(), pattern.end(), is_rarer);
    const auto lead = static_cast<Index>(anchor - pattern.begin());
    const std::vector<Index>& row_starts = corpus_.row_starts;
    std::vector<Index> rows;
    auto next_row = row_starts.begin();
    const auto is_one_feature = [&](Index element) { return elements_[element].size() == 1; };
    const bool can_scan =
        corpus_.alphabet.is_flat() && std::all_of(pattern.begin(), pattern.end(), is_one_feature);
    std::size_t steps = 0;
    for (const Index position : positions_[anchors_[*anchor]]) {
      if (position < *next_row + lead) continue;
      const std::size_t matched = matching_length(pattern, position - lead);
      pacer.count(matched);
      // In runs and cycles, long partial matches start everywhere.
      steps += matched;
      if (can_scan && steps > 2 * corpus_.text.size()) return scan_rows(pattern, pacer);
      if (matched < pattern.size()) continue;
      next_row = std::upper_bound(next_row, row_starts.end(), position);
      rows.push_back(static_cast<Index>(next_row - row_starts.begin() - 1));
    }
    return rows;
  }

 private:
  // Knuth-Morris-Pratt, where each state and each element is one feature.
  std::vector<Index> scan_rows(Indices pattern, Pacer& pacer) const {
    // By length of a prefix: the longest shorter prefix that it ends in.
    std::vector<Index> borders(pattern.size() + 1, 0);
    const auto advance = [&](Index matched, Index feature) {
      while (matched > 0 && anchors_[pattern[matched]] != feature) matched = borders[matched];
      pacer.count(0);
      return anchors_[pattern[matched]] == feature ? matched + 1 : 0;
    };
    for (std::size_t at = 1; at < pattern.size(); ++at) {
      borders[at + 1] = advance(borders[at], anchors_[pattern[at]]);
    }
    std::vector<Index> rows;
    for (Index row = 0; row < corpus_.row_count(); ++row) {
      Index matched = 0;
      for (const Index state : corpus_.row_text(row)) {
        matched = state == 0 ? 0 : advance(matched, corpus_.alphabet.features(state)[0]);
        if (matched < pattern.size()) continue;
        rows.push_back(row);
        break;
      }
    }
    return rows;
  }

  // The text ends in a gap, which matches nothing.
  std::size_t matching_length(Indices pattern, Index position) const {
    const Alphabet& alphabet = corpus_.alphabet;
    std::size_t offset = 0;
    while (offset < pattern.size() &&
           alphabet.has_all(corpus_.text[position + offset], elements_[pattern[offset]])) {
      ++offset;
    }
    return offset;
  }

  const Corpus& corpus_;
  const Lists& elements_;
  // By element: its rarest feature.
  std::vector<Index> anchors_;
  // By feature that is an anchor.
  Lists positions_;
};

std::vector<bool> patterns_that_hold(const Intents& intents, const Lists& pattern, Pacer& pacer) {
  std::vector<bool> is_holder(intents.patterns.size(), false);
  for (Index own = 0; own < intents.patterns.size(); ++own) {
    const Indices elements = intents.patterns[own];
    for (std::size_t start = 0; start + pattern.size() <= elements.size(); ++start) {
      Index offset = 0;
      while (offset < pattern.size() &&
             includes(intents.elements[elements[start + offset]], pattern[offset])) {
        ++offset;
      }
      if (offset == pattern.size()) is_holder[own] = true;
      pacer.count(offset);
    }
  }
  return is_holder;
}

}  // namespace

std::vector<std::vector<Index>> match_patterns(const Corpus& corpus, const Lists& elements,
                                               const Lists& patterns, Executor& executor) {
  const Matcher matcher(corpus, elements, executor);
  std::vector<std::vector<Index>> rows(patterns.size());
  executor.for_each(patterns.size(), [&](std::size_t pattern, std::size_t) {
    Pacer pacer(executor);
    rows[pattern] = matcher.rows_with(patterns[pattern], pacer);
  });
  return rows;
}

std::vector<Index> find_pattern_holders(const Corpus& corpus, const Lists& extents,
                                        const Lists& pattern, Executor& executor) {
  require_intact(pattern.size() > 0);
  Pacer pacer(executor);
  std::vector<Index> in_order(pattern.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  std::vector<bool> has_pattern(corpus.row_count(), false);
  for (const Index row : Matcher(corpus, pattern, executor).rows_with(in_order, pacer)) {
    has_pattern[row] = true;
  }
  std::vector<Index> holders;
  for (Index extent = 0; extent < extents.size(); ++extent) {
    const Indices rows = extents[extent];
    const auto is_match = [&](Index row) { return has_pattern[row]; };
    if (!rows.empty() && std::all_of(rows.begin(), rows.end(), is_match)) holders.push_back(extent);
    pacer.count(rows.size());
  }
  if (pattern.size() >= corpus.min_length) return holders;

  // All rows can have a short pattern without sharing a long enough one around it.
  Lists candidates;
  for (const Index extent : holders) candidates.add(extents[extent]);
  const Intents intents = find_intents(corpus, candidates, executor);
  const std::vector<bool> is_holder = patterns_that_hold(intents, pattern, pacer);
  std::vector<Index> confirmed;
  for (Index at = 0; at < candidates.size(); ++at) {
    const Indices own = intents.patterns_of[at];
    if (std::any_of(own.begin(), own.end(), [&](Index one) { return is_holder[one]; })) {
      confirmed.push_back(holders[at]);
    }
  }
  return confirmed;
}

}  // namespace seqsift::lattice
