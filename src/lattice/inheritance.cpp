#include "lattice/inheritance.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <numeric>
#include <utility>

#include "core/bits.h"
#include "core/radix_sort.h"
#include "lattice/errors.h"
#include "lattice/matching.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {
namespace {

// A smaller concept has many upper covers and few rows, so its rows are the quicker way.
constexpr Index kLeastHeirSupport = 16;

// Finds the maximal patterns among those of several intents.
class alignas(kWorkerAlignment) IntentMerger {
 public:
  IntentMerger(const Intents& intents, Executor& executor)
      : intents_(intents), pacer_(executor), place_of_(intents.patterns.size(), kNone) {
    for (Index element = 0; element < intents.elements.size(); ++element) {
      element_masks_.push_back(Alphabet::mask_of(intents.elements[element]));
    }
    for (Index pattern = 0; pattern < intents.patterns.size(); ++pattern) {
      Outline outline;
      for (const Index element : intents.patterns[pattern]) {
        outline.features |= element_masks_[element];
        outline.feature_count += intents.elements[element].size();
      }
      outlines_.push_back(outline);
      pacer_.count(intents.patterns[pattern].size());
    }
  }

  void add(Indices intent) {
    for (const Index pattern : intent) {
      if (place_of_[pattern] == kNone) {
        place_of_[pattern] = static_cast<Index>(candidates_.size());
        candidates_.push_back({pattern, 0, outlines_[pattern]});
      }
      candidates_[place_of_[pattern]].sources |= next_source_;
    }
    next_source_ <<= 1U;
    pacer_.count(intent.size());
  }

  // Appends the merged intent, and starts afresh.
  void finish_into(Lists& intents) {
    const Word all_sources = next_source_ - 1;
    for (const Candidate& own : candidates_) {
      place_of_[own.pattern] = kNone;
      const auto is_above = [&](const Candidate& other) {
        // The patterns of one intent never hold each other.
        return ((own.sources & other.sources) | (own.outline.features & ~other.outline.features)) ==
                   0 &&
               own.outline.feature_count < other.outline.feature_count &&
               holds(other.pattern, own.pattern);
      };
      const bool is_in_all = next_source_ != 0 && own.sources == all_sources;
      if (is_in_all || std::none_of(candidates_.begin(), candidates_.end(), is_above)) {
        intents.values.push_back(own.pattern);
      }
      pacer_.count(candidates_.size());
    }
    std::sort(intents.values.data() + intents.starts.back(),
              intents.values.data() + intents.values.size());
    intents.close();
    candidates_.clear();
    next_source_ = 1;
  }

 private:
  struct Outline {
    // Modulo 64.
    Word features = 0;
    std::size_t feature_count = 0;
  };
  struct Candidate {
    Index pattern;
    // A bit for each of the first 64 intents that have it.
    Word sources;
    Outline outline;
  };

  bool holds(Index outer, Index inner) {
    const auto element_holds = [&](Index large, Index small) {
      pacer_.count(0);
      return large == small || ((element_masks_[small] & ~element_masks_[large]) == 0 &&
                                includes(intents_.elements[large], intents_.elements[small]));
    };
    const Indices large = intents_.patterns[outer];
    const Indices small = intents_.patterns[inner];
    return std::search(large.begin(), large.end(), small.begin(), small.end(), element_holds) !=
           large.end();
  }

  const Intents& intents_;
  Pacer pacer_;
  std::vector<Word> element_masks_;
  // By pattern.
  std::vector<Outline> outlines_;
  std::vector<Index> place_of_;
  std::vector<Candidate> candidates_;
  Word next_source_ = 1;
};

std::size_t total_support(const StoredConcepts& stored, Indices concepts) {
  std::size_t total = 0;
  for (const Index number : concepts) {
    require_intact(number < stored.support.size());
    total += stored.support[number];
  }
  return total;
}

// The concepts whose intents must come from their rows. Empty if that is better for all `wanted`.
std::vector<Index> choose_founders(const StoredConcepts& stored, Indices wanted) {
  const std::size_t direct_cost = total_support(stored, wanted);
  const std::size_t edges = stored.lower_covers.values.size();
  if (edges == 0 || direct_cost < 2 * edges) return {};
  std::vector<Index> founders;
  for (const Index number : stored.introducers) {
    require_intact(number < stored.support.size());
    if (stored.support[number] >= kLeastHeirSupport) founders.push_back(number);
  }
  std::copy_if(wanted.begin(), wanted.end(), std::back_inserter(founders),
               [&](Index number) { return stored.support[number] < kLeastHeirSupport; });
  if (direct_cost < total_support(stored, founders) + 2 * edges) return {};
  return founders;
}

// Adds to `known` the intent of each large concept that has no place in `list_of` yet. Concepts of
// equal support do not depend on each other.
void inherit(const Intents& intents, const StoredConcepts& stored, Lists& known,
             std::vector<Index>& list_of, Executor& executor) {
  constexpr std::size_t kChunk = 64;
  std::vector<KeyedRow> heirs;
  for (Index number = 0; number < list_of.size(); ++number) {
    if (list_of[number] != kNone || stored.support[number] < kLeastHeirSupport) continue;
    heirs.push_back({kNone - stored.support[number], static_cast<std::int32_t>(number)});
  }
  std::vector<KeyedRow> scratch;
  sort_by_key(heirs, scratch, executor);

  Pacer pacer(executor);
  const Lists upper_covers = upper_covers_of(stored.lower_covers, pacer);
  std::vector<IntentMerger> mergers(executor.workers(), IntentMerger(intents, executor));
  const auto merge = [&](Span<const KeyedRow> chunk, IntentMerger& merger) {
    // All look-ups come first, so that their cache misses overlap.
    std::vector<Indices> above;
    for (const KeyedRow& heir : chunk) {
      for (const Index cover : upper_covers[heir.row]) {
        require_intact(list_of[cover] != kNone);
        __builtin_prefetch(above.emplace_back(known[list_of[cover]]).data());
      }
    }
    Lists merged;
    auto next = above.begin();
    for (const KeyedRow& heir : chunk) {
      for (std::size_t left = upper_covers[heir.row].size(); left > 0; --left) merger.add(*next++);
      merger.finish_into(merged);
    }
    return merged;
  };
  for (std::size_t begin = 0, end = 0; begin < heirs.size();) {
    while (end < heirs.size() && heirs[end].key == heirs[begin].key) ++end;
    std::vector<Lists> chunks((end - begin + kChunk - 1) / kChunk);
    executor.for_each(chunks.size(), [&](std::size_t chunk, std::size_t worker) {
      const std::size_t first = begin + chunk * kChunk;
      chunks[chunk] = merge({&heirs[first], std::min(kChunk, end - first)}, mergers[worker]);
    });
    for (const Lists& chunk : chunks) {
      for (Index at = 0; at < chunk.size(); ++at) {
        list_of[heirs[begin++].row] = known.size();
        known.add(chunk[at]);
      }
    }
  }
}

}  // namespace

Intents intents_of_concepts(const Corpus& corpus, const StoredConcepts& stored, Indices concepts,
                            Executor& executor) {
  const std::vector<Index> founders = choose_founders(stored, concepts);
  Intents intents = find_intents(
      corpus, find_extents(corpus, stored, founders.empty() ? concepts : founders, executor),
      executor);
  if (founders.empty()) return intents;

  require_intact(stored.lower_covers.size() == stored.support.size());
  Lists known = std::exchange(intents.patterns_of, {});
  std::vector<Index> list_of(stored.support.size(), kNone);
  for (Index at = 0; at < founders.size(); ++at) list_of[founders[at]] = at;
  inherit(intents, stored, known, list_of, executor);
  Pacer pacer(executor);
  for (const Index number : concepts) {
    intents.patterns_of.add(known[list_of[number]]);
    pacer.count(known[list_of[number]].size());
  }
  return intents;
}

std::vector<Index> concepts_with_pattern(const Corpus& corpus, const StoredConcepts& stored,
                                         const Lists& pattern, Executor& executor) {
  const bool is_lattice = stored.lower_covers.size() > 0;
  std::vector<Index> tested(stored.introducers.begin(), stored.introducers.end());
  if (!is_lattice) {
    tested.resize(stored.support.size());
    std::iota(tested.begin(), tested.end(), 0);
  }
  std::vector<Index> holders = find_pattern_holders(
      corpus, find_extents(corpus, stored, tested, executor), pattern, executor);
  if (!is_lattice || holders.empty()) return holders;
  for (Index& holder : holders) holder = tested[holder];
  std::vector<Index> below = find_relatives(stored.lower_covers, holders, true, executor);
  // The bottom comes last.
  if (!below.empty()) below.pop_back();
  std::vector<Index> all;
  std::set_union(holders.begin(), holders.end(), below.begin(), below.end(),
                 std::back_inserter(all));
  return all;
}

}  // namespace seqsift::lattice
