#include "lattice/run_text.h"

namespace seqsift::lattice {

RunText::RunText(const Corpus& corpus, Elements& elements, Executor& executor)
    : is_narrow_(corpus.alphabet.is_narrow()),
      blocks_(part_count(corpus.text.size(), executor)),
      rows_(corpus.row_count()),
      masks_(corpus.row_count(), 0) {
  executor.for_each(blocks_.size(), [&](std::size_t part, std::size_t) {
    const auto first = static_cast<Index>(rows_.size() * part / blocks_.size());
    const auto last = static_cast<Index>(rows_.size() * (part + 1) / blocks_.size());
    Pacer pacer(executor);
    std::vector<const Element*> element_of(corpus.alphabet.state_count(), nullptr);
    // With room for the most, so that nothing moves. Only what is used takes memory.
    Buffer<Run> runs;
    runs.reserve(corpus.row_starts[last] - corpus.row_starts[first]);
    for (Index row = first; row < last; ++row) {
      const Indices states = corpus.row_text(row);
      const std::size_t start = runs.size();
      for (Index end = 0; end < states.size(); pacer.count(0)) {
        const Index state = states[end];
        end += corpus.run_left.empty() ? 1 : corpus.run_left[corpus.row_starts[row] + end];
        const Element*& element = element_of[state];
        if (element == nullptr) element = elements[corpus.alphabet.features(state)];
        if (runs.size() == start || runs.back().element != element) runs.push_back({element, 0});
        runs.back().end = end;
        masks_[row] |= element->mask;
      }
      rows_[row] = {runs.data() + start, runs.size() - start};
    }
    blocks_[part] = std::move(runs);
  });
}

// A run of the pattern that meets a run which does not hold it must start after that one.
bool RunText::holds(Runs text, Runs pattern, Pacer& pacer) const {
  const Index length = length_of(pattern);
  const Index room = length_of(text);
  const Run* const last = pattern.end() - 1;
  const Run* first = text.begin();
  std::size_t steps = 0;
  bool is_held = false;
  for (Index shift = 0; !is_held && shift + length <= room;) {
    while (first->end <= shift) ++first;
    const Run* outer = first;
    const Run* inner = pattern.begin();
    Index start = 0;
    for (;; ++steps) {
      if (!holds(outer->element, inner->element)) {
        shift = outer->end - start;
        break;
      }
      const Index end = inner->end + shift;
      if (outer->end < end) {
        ++outer;
      } else if (inner == last) {
        is_held = true;
        break;
      } else {
        if (outer->end == end) ++outer;
        start = inner++->end;
      }
    }
    ++steps;
  }
  pacer.count(steps);
  return is_held;
}

std::vector<Index> RunText::rows_with(Runs pattern, Indices rows, Pacer& pacer) const {
  Word mask = 0;
  for (const Run& run : pattern) mask |= run.element->mask;
  std::vector<Index> holders;
  for (const Index row : rows) {
    if ((mask & ~masks_[row]) == 0 && holds((*this)[row], pattern, pacer)) holders.push_back(row);
  }
  pacer.count(rows.size());
  return holders;
}

}  // namespace seqsift::lattice
