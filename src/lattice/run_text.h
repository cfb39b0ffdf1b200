#pragma once

#include <cstddef>
#include <vector>

#include "core/random.h"
#include "lattice/corpus.h"
#include "lattice/elements.h"
#include "lattice/lists.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {

// One element, repeated from the end of the run before.
struct Run {
  const Element* element;
  Index end;

  bool operator==(const Run& other) const { return element == other.element && end == other.end; }
};
using Runs = Span<const Run>;
using RunPattern = std::vector<Run>;
using RunPatterns = std::vector<RunPattern>;

struct RunPatternHash {
  std::size_t operator()(const RunPattern& pattern) const {
    Key hash = 0;
    for (const Run& run : pattern) {
      hash = mix_bits(hash + (Key{run.element->number} << 32U) + run.end);
    }
    return hash;
  }
};

inline Index length_of(Runs runs) { return runs.empty() ? 0 : runs[runs.size() - 1].end; }

inline void extend(RunPattern& pattern, const Element* element, Index count) {
  if (pattern.empty() || pattern.back().element != element) {
    pattern.push_back({element, length_of(pattern)});
  }
  pattern.back().end += count;
}

// The rows of a corpus as runs, so that a long run costs no more than a short one.
class RunText {
 public:
  RunText(const Corpus& corpus, Elements& elements, Executor& executor);

  // Gaps are empty elements.
  Runs operator[](Index row) const { return rows_[row]; }

  bool holds(const Element* outer, const Element* inner) const {
    return (inner->mask & ~outer->mask) == 0 &&
           (is_narrow_ || outer == inner || includes(outer->features, inner->features));
  }
  // Whether the pattern occurs anywhere in a row, or in another pattern.
  bool holds(Runs text, Runs pattern, Pacer& pacer) const;

  // Those of the rows that hold the pattern.
  std::vector<Index> rows_with(Runs pattern, Indices rows, Pacer& pacer) const;

 private:
  void add_to_mask(const Element* element, Word* mask) const;

  bool is_narrow_;
  std::vector<Buffer<Run>> blocks_;
  std::vector<Runs> rows_;
  // Each row has a mask of so many words, a power of two, in which its features are set.
  std::size_t mask_words_;
  std::vector<Word> masks_;
};

}  // namespace seqsift::lattice
