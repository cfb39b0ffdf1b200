#include "lattice/run_text.h"

namespace seqsift::lattice {

RunText::RunText(const Corpus& corpus, Elements& elements, Executor& executor)
    : is_narrow_(corpus.alphabet.is_narrow()), masks_(corpus.row_count(), 0) {
  Pacer pacer(executor);
  std::vector<const Element*> element_of(corpus.alphabet.state_count(), nullptr);
  RunPattern runs;
  for (Index row = 0; row < corpus.row_count(); ++row) {
    runs.clear();
    for (const Index state : corpus.row_text(row)) {
      const Element*& element = element_of[state];
      if (element == nullptr) element = elements[corpus.alphabet.features(state)];
      extend(runs, element, 1);
      masks_[row] |= element->mask;
      pacer.count(0);
    }
    runs_.insert(runs_.end(), runs.begin(), runs.end());
    starts_.push_back(runs_.size());
  }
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
