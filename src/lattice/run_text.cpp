#include "lattice/run_text.h"

#include <array>

namespace seqsift::lattice {
namespace {

constexpr std::size_t kMostMaskWords = 16;

// Long rows would fill a narrow mask, and short ones are quicker to read than a wide one.
std::size_t mask_words_for(const Corpus& corpus) {
  std::size_t words = 1;
  while (words < kMostMaskWords && words * kWordBits < corpus.alphabet.feature_count() &&
         words * corpus.row_count() < corpus.text.size()) {
    words *= 2;
  }
  return words;
}

}  // namespace

RunText::RunText(const Corpus& corpus, Elements& elements, Executor& executor)
    : is_narrow_(corpus.alphabet.feature_count() <= kWordBits),
      blocks_(part_count(corpus.text.size(), executor)),
      rows_(corpus.row_count()),
      mask_words_(mask_words_for(corpus)),
      masks_(corpus.row_count() * mask_words_, 0) {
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
        add_to_mask(element, &masks_[row * mask_words_]);
      }
      rows_[row] = {runs.data() + start, runs.size() - start};
    }
    blocks_[part] = std::move(runs);
  });
}

inline void RunText::add_to_mask(const Element* element, Word* mask) const {
  for (const Index feature : element->features) {
    set_bit(mask, feature & (mask_words_ * kWordBits - 1));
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
  std::array<Word, kMostMaskWords> mask{};
  for (const Run& run : pattern) add_to_mask(run.element, mask.data());
  std::vector<Index> holders;
  for (const Index row : rows) {
    const bool has_features = is_subset(mask.data(), &masks_[row * mask_words_], mask_words_);
    if (has_features && holds((*this)[row], pattern, pacer)) holders.push_back(row);
  }
  pacer.count(rows.size());
  return holders;
}

}  // namespace seqsift::lattice
