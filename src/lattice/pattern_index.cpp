#include "lattice/pattern_index.h"

#include <algorithm>

namespace seqsift::lattice {

RunPatterns PatternIndex::replace(RunPatterns patterns) {
  owners_.clear();
  blocks_.clear();
  return std::exchange(patterns_, std::move(patterns));
}

void PatternIndex::catch_up(Pacer& pacer) {
  for (Index next = owners_.empty() ? 0 : owners_.back() + 1; next < patterns_.size(); ++next) {
    for (const Run& run : patterns_[next]) {
      const std::size_t place = owners_.size() % kBlockRuns;
      if (place == 0) blocks_.emplace_back();
      for_each_bit(&run.element->mask, 1,
                   [&](std::size_t bit) { set_bit(blocks_.back()[bit].data(), place); });
      owners_.push_back(next);
      pacer.count(run.element->features.size());
    }
  }
}

// A holder has a run that holds the largest element.
const RunPattern* PatternIndex::last_holder(Runs wanted, const RunText& text, Pacer& pacer) {
  catch_up(pacer);
  // The patterns lie scattered in memory.
  const std::size_t steps_per_try = std::min<std::size_t>(2 * blocks_.size(), 16);
  const auto is_smaller = [](const Run& left, const Run& right) {
    return left.element->features.size() < right.element->features.size();
  };
  const Word mask = std::max_element(wanted.begin(), wanted.end(), is_smaller)->element->mask;
  pacer.count(wanted.size());
  Index tried = kNone;
  for (std::size_t block = blocks_.size(); block-- > 0;) {
    Line runs;
    runs.fill(~Word{0});
    for_each_bit(&mask, 1, [&](std::size_t bit) {
      const Line& line = blocks_[block][bit];
      for (std::size_t word = 0; word < runs.size(); ++word) runs[word] &= line[word];
      pacer.count(runs.size() / 2);
    });
    for (std::size_t word = runs.size(); word-- > 0;) {
      for (Word rest = runs[word]; rest != 0; pacer.count(steps_per_try)) {
        const auto bit = kWordBits - 1 - static_cast<std::size_t>(__builtin_clzll(rest));
        rest ^= Word{1} << bit;
        const Index owner = owners_[block * kBlockRuns + word * kWordBits + bit];
        if (std::exchange(tried, owner) != owner && text.holds(patterns_[owner], wanted, pacer)) {
          return &patterns_[owner];
        }
      }
    }
  }
  return nullptr;
}

}  // namespace seqsift::lattice
