#pragma once

#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/bits.h"
#include "lattice/run_text.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {

// A list of patterns, in which those that hold another are found without reading them all.
class PatternIndex {
 public:
  const RunPatterns& patterns() const { return patterns_; }
  void add(RunPattern pattern) { patterns_.push_back(std::move(pattern)); }
  // Gives back the earlier ones.
  RunPatterns replace(RunPatterns patterns = {});

  // Nothing if none holds it.
  const RunPattern* last_holder(Runs wanted, const RunText& text, Pacer& pacer);

 private:
  // A cache line of bits.
  using Line = std::array<Word, 8>;
  static constexpr std::size_t kBlockRuns = 8 * kWordBits;

  void catch_up(Pacer& pacer);

  RunPatterns patterns_;
  // The runs of the patterns that a search has needed so far, and whose they are.
  std::vector<Index> owners_;
  // For so many runs at a time: by bit of Element::mask, the runs that have it.
  std::vector<std::array<Line, kWordBits>> blocks_;
};

}  // namespace seqsift::lattice
