#include <algorithm>
#include <numeric>

#include "lattice/pattern_tree.h"

// The pattern tree's short cuts through runs and cycles of plain states.

namespace seqsift::lattice {
namespace {

// The distance at which the pattern overlaps itself again and again, or 0. A few places are enough
// to look, since it matters only if most occurrences lie in such stretches.
Index guess_period(const PatternNode& node) {
  constexpr std::size_t kRepeats = 8;
  constexpr std::size_t kPlaces = 3;
  if (node.occurrences.size() < 2 * kRepeats) return 0;
  for (std::size_t place = 1; place <= kPlaces; ++place) {
    const Occurrence* const first =
        node.occurrences.data() + (node.occurrences.size() - kRepeats) * place / (kPlaces + 1);
    const Index period = first[1].position - first[0].position;
    const auto is_uneven = [&](const Occurrence& left, const Occurrence& right) {
      return right.position - left.position != period;
    };
    const Occurrence* const last = first + kRepeats;
    if (period <= node.length && std::adjacent_find(first, last, is_uneven) == last) return period;
  }
  return 0;
}

}  // namespace

Buffer<Occurrence> PatternTree::run_ends(Indices rows) {
  Buffer<Occurrence> occurrences;
  for (const Index row : rows) {
    for (Index at = corpus_.row_starts[row]; at + 1 < corpus_.row_starts[row + 1]; ++at) {
      at += corpus_.run_left[at] - 1;
      occurrences.push_back({at, row});
    }
    pacer_.count(corpus_.row_text(row).size());
  }
  return occurrences;
}

// Makes a node of occurrences of `length` that end runs, as long as the shortest of those.
void PatternTree::lengthen_run(Index length, PatternNode& node) {
  const Index* const text = corpus_.text.data();
  Index step = kNone;
  for (const Occurrence& occurrence : node.occurrences) {
    const Index* const first = text + occurrence.position;
    Index room = 0;
    while (room < step && *(first - room - 1) == *first) ++room;
    pacer_.count(room);
    if ((step = room) == 0) break;
  }
  for (Occurrence& occurrence : node.occurrences) occurrence.position -= step;
  node.length = length + step;
  node.next_offset = 0;
  node.next_feature = 0;
  node.ends_runs = true;
}

void PatternTree::branch_at_run_ends(const PatternNode& node) {
  const Occurrences all = node.occurrences;
  split(all, node.length, 0, all.size() + 1);
  const Index* const text = corpus_.text.data();
  const std::size_t begin = buffer_used_;
  reserve(all.size());
  std::size_t end = begin;
  for (const Occurrence& occurrence : all) {
    buffer_[end] = {occurrence.position - 1, occurrence.row};
    end += text[occurrence.position - 1] == text[occurrence.position] ? 1 : 0;
  }
  if (end > begin) branches_.push_back({kLeftOffset, 0, 0, begin, end});
}

// Fills in repeats_, and returns how far every row can go on. Gives up once that is under 2.
Index PatternTree::measure_repeats(const PatternNode& node, Index period) {
  const Occurrences all = node.occurrences;
  if (repeats_.size() < all.size()) repeats_.resize(all.size());
  Index* const repeats = repeats_.data();
  const Index* const text = corpus_.text.data();
  const bool has_runs = period == 1 && !corpus_.run_left.empty();
  Index leap = kNone;
  // Backwards, since an occurrence goes one period further than one that is a period later.
  for (std::size_t at = all.size(); at > 0 && leap >= 2;) {
    Index longest = 0;
    Index later_end = 0;
    Index reach = 0;
    for (const Index row = all[at - 1].row; at > 0 && all[at - 1].row == row; --at) {
      const Index end = all[at - 1].position + node.length;
      if (has_runs) {
        reach = end + corpus_.run_left[end - 1] - 1;
      } else if (end + period != later_end) {
        for (reach = end; text[reach] == text[reach - period];) ++reach;
      }
      later_end = end;
      repeats[at - 1] = reach - end;
      longest = std::max(longest, reach - end);
    }
    leap = std::min(leap, longest);
  }
  return leap;
}

// One element at a time, n repeats of a state or a cycle would cost n^2. As long as every row can
// go on repeating the end of the pattern, the rows stay the same, so the patterns in between do not
// matter: branch off each occurrence where its repeats end, and take the rest there in one step.
bool PatternTree::leap_repeats(const PatternNode& node) {
  if (!alphabet_.is_flat() || node.length == 0) return false;
  const Occurrences all = node.occurrences;
  const Index period = guess_period(node);
  if (period == 0 && corpus_.run_left.empty()) return false;
  // The cap keeps the counting sort below in proportion to the node.
  const auto leap = static_cast<Index>(
      std::min<std::size_t>(4 * all.size(), measure_repeats(node, std::max<Index>(period, 1))));
  if (leap < 2) return false;

  run_starts_.assign(std::size_t{leap} + 3, 0);
  for (std::size_t at = 0; at < all.size(); ++at) ++run_starts_[std::min(repeats_[at], leap) + 2];
  std::partial_sum(run_starts_.begin(), run_starts_.end(), run_starts_.begin());
  by_run_.resize(all.size());
  for (std::size_t at = 0; at < all.size(); ++at) {
    by_run_[run_starts_[std::min(repeats_[at], leap) + 1]++] = all[at];
  }
  for (Index run = 0; run <= leap; ++run) {
    const Occurrences group(by_run_.data() + run_starts_[run],
                            run_starts_[run + 1] - run_starts_[run]);
    if (!group.empty()) split(group, node.length + std::min(run, leap - 1), 0, all.size() + 1);
  }
  return true;
}

}  // namespace seqsift::lattice
