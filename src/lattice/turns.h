#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include "lattice/corpus.h"
#include "lattice/errors.h"

namespace seqsift::lattice {

constexpr std::size_t kAnyEffort = std::numeric_limits<std::size_t>::max();
// Some billions of steps in all, and more for a long text.
constexpr int kUsualTurns = 3;

// There are two ways to an answer, and either can be thousands of times the slower: mining all
// patterns, which serves many concepts at once, and meeting the rows of each concept. They take
// turns with a growing effort. After the last turn mining goes on alone, unless the corpus
// generalises runs: that would never end, so it throws OutOfEffort.
template <typename Mine, typename Meet>
auto take_turns(const Corpus& corpus, std::size_t first_mining, int turns, Mine mine, Meet meet) {
  constexpr std::size_t kGrowth = 6;
  std::size_t effort = (std::size_t{1} << 27U) + 128 * corpus.text.size();
  std::size_t mining = first_mining;
  for (; turns > 0; --turns, mining = effort, effort *= kGrowth) {
    try {
      if (mining >= first_mining) return mine(mining);
    } catch (const TooManyPatterns&) {
      // The other way needs few of them.
    }
    try {
      return meet(effort);
    } catch (const TooManyPatterns&) {
      continue;
    }
  }
  return mine(corpus.generalises_runs() ? mining : kAnyEffort);
}

// The effort that mining is worth before the rows of so many concepts are met.
inline std::size_t first_mining_for(std::size_t concepts, const Corpus& corpus) {
  const std::size_t length = corpus.text.size() / std::max<Index>(corpus.row_count(), 1);
  std::size_t passes = 14;
  if (length >= 1024 && !corpus.generalises_runs()) {
    // Meeting two rows takes the product of their lengths.
    passes = 64;
  } else if (length >= 32 && !corpus.run_left.empty()) {
    // Rows of a few runs are cheap to meet.
    passes = 1;
  }
  // Each feature adds patterns that must be tried on all rows.
  passes += std::min<std::size_t>(corpus.alphabet.feature_count() / 8, 1024);
  return concepts * (4096 + 4 * std::size_t{corpus.row_count()}) + passes * corpus.text.size();
}

}  // namespace seqsift::lattice
