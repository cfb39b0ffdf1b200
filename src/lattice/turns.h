#pragma once

#include <cstddef>

#include "lattice/corpus.h"
#include "lattice/errors.h"

namespace seqsift::lattice {

// Some billions of steps in all, and more for a long text.
constexpr int kUsualTurns = 3;

// Where a corpus generalises runs, there are two ways to an answer, and either may take for ever:
// mining all patterns, which serves many concepts at once, and meeting the rows of each concept.
// They take turns with a growing effort, and throw OutOfEffort when that is spent.
template <typename Mine, typename Meet>
auto take_turns(const Corpus& corpus, std::size_t first_mining, int turns, Mine mine, Meet meet) {
  constexpr std::size_t kGrowth = 6;
  std::size_t effort = (std::size_t{1} << 27U) + 128 * corpus.text.size();
  for (std::size_t mining = first_mining;; --turns, mining = effort, effort *= kGrowth) {
    try {
      if (mining >= first_mining) return mine(mining);
    } catch (const TooManyPatterns&) {
      if (turns == 0) throw;
    }
    if (turns == 0) throw OutOfEffort();
    try {
      return meet(effort);
    } catch (const OutOfEffort&) {
      continue;
    }
  }
}

// About what it takes to meet the rows of so many concepts, and so is worth a first try at mining.
inline std::size_t effort_for(std::size_t concepts, const Corpus& corpus) {
  return concepts * (4096 + 4 * std::size_t{corpus.row_count()}) + 4 * corpus.text.size();
}

}  // namespace seqsift::lattice
