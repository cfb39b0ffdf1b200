#include "lattice/pattern_tree.h"

#include <algorithm>
#include <numeric>

#include "lattice/errors.h"

namespace seqsift::lattice {
namespace {

// 1 GB of occurrences in the branches of one node.
constexpr std::size_t kMaxBufferedOccurrences = std::size_t{1} << 27U;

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

PatternTree::PatternTree(const Corpus& corpus, Executor& executor)
    : corpus_(corpus),
      alphabet_(corpus.alphabet),
      pacer_(executor),
      state_tallies_(alphabet_.state_count()),
      feature_tallies_(alphabet_.feature_count()),
      cursors_(std::max(alphabet_.state_count(), alphabet_.feature_count())) {}

Buffer<Occurrence> PatternTree::windows(Indices rows) {
  Buffer<Occurrence> occurrences;
  std::size_t most = 0;
  for (const Index row : rows) most += corpus_.row_text(row).size();
  occurrences.reserve(most);
  for (const Index row : rows) {
    Index piece_length = 0;
    for (Index at = corpus_.row_starts[row]; at < corpus_.row_starts[row + 1]; ++at) {
      piece_length = corpus_.text[at] == 0 ? 0 : piece_length + 1;
      if (piece_length >= corpus_.min_length) {
        occurrences.push_back({at + 1 - corpus_.min_length, row});
      }
    }
    pacer_.count(corpus_.row_text(row).size());
  }
  return occurrences;
}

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

PatternNode PatternTree::root(Indices rows) {
  PatternNode node;
  node.occurrences = windows(rows);
  if (!node.occurrences.empty()) extend_right(node.occurrences, node);
  return node;
}

const std::vector<Branch>& PatternTree::first_branches(Indices rows) {
  branches_.clear();
  buffer_used_ = 0;
  const Buffer<Occurrence> all = has_plain_runs() ? run_ends(rows) : windows(rows);
  if (!all.empty()) split(all, 0, 0, all.size() + 1);
  return branches_;
}

bool PatternTree::close_first(Index feature, PatternNode& child) {
  if (!has_plain_runs()) return close({}, {0, feature, 0, 0, 0}, child.occurrences, child);
  lengthen_run(1, child);
  return true;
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

// Leaves the features that all share at the offset in common_, and says whether they all have one
// state there. Stops early when only the `known_count` features that they must share are left.
bool PatternTree::meet(Occurrences occurrences, Index offset, Index known_count) {
  const Index* const text = corpus_.text.data();
  Index previous = text[occurrences[0].position + offset];
  const Indices first = alphabet_.features(previous);
  common_.assign(first.begin(), first.end());
  if (first.empty()) return false;
  Word mask = alphabet_.mask(previous);
  const bool narrow = alphabet_.is_narrow();
  bool uniform = true;
  std::size_t at = 1;
  for (; at < occurrences.size(); ++at) {
    const Index state = text[occurrences[at].position + offset];
    if (state == previous) continue;
    previous = state;
    uniform = false;
    if (!narrow || (mask & ~alphabet_.mask(state)) != 0) {
      pacer_.count(common_.size());
      keep_shared(common_, alphabet_.features(state));
      mask &= alphabet_.mask(state);
    }
    if (common_.size() <= known_count) break;
  }
  pacer_.count(at);
  return uniform;
}

void PatternTree::extend_right(Occurrences occurrences, PatternNode& node) {
  for (;;) {
    const bool uniform = meet(occurrences, node.length, 0);
    if (common_.empty()) return;
    Index step = 1;
    if (!uniform) {
      node.open.push_back({node.length, static_cast<Index>(common_.size())});
    } else if (!corpus_.run_left.empty()) {
      step = kNone;
      for (const Occurrence& occurrence : occurrences) {
        step = std::min(step, corpus_.run_left[occurrence.position + node.length]);
        if (step == 1) break;
      }
    }
    node.length += step;
  }
}

Indices PatternTree::features(const PatternNode& node, PatternNode::OpenElement element) {
  meet(node.occurrences, element.offset, element.feature_count);
  return common_;
}

bool PatternTree::descend(const PatternNode& node, const Branch& branch, PatternNode& child) {
  const Occurrences own = occurrences(branch);
  const bool is_longer_run = node.ends_runs && branch.offset == kLeftOffset;
  if (!is_longer_run && !close(node, branch, own, child)) return false;
  child.occurrences.clear();
  append(child.occurrences, own);
  if (is_longer_run) lengthen_run(node.length + 1, child);
  return true;
}

bool PatternTree::close(const PatternNode& node, const Branch& branch, Occurrences own,
                        PatternNode& child) {
  const bool is_early = branch.offset < node.next_offset ||
                        (branch.offset == node.next_offset && branch.feature < node.next_feature);
  if (is_early || branch.offset == kLeftOffset) return false;
  meet(own, kLeftOffset, 0);
  if (!common_.empty()) return false;

  child.open.clear();
  child.ends_runs = false;
  const auto close_element = [&](Index offset, Index known_count) {
    const bool is_added = offset == branch.offset;
    const bool uniform = meet(own, offset, known_count + (is_added ? 1 : 0));
    if (!uniform) child.open.push_back({offset, static_cast<Index>(common_.size())});
    if (is_added) return common_[branch.features_before] == branch.feature;
    return offset > branch.offset || common_.size() == known_count;
  };
  for (const PatternNode::OpenElement element : node.open) {
    if (!close_element(element.offset, element.feature_count)) return false;
  }
  const bool is_longer = branch.offset >= node.length;
  if (is_longer && !alphabet_.is_flat() && !close_element(branch.offset, 0)) return false;

  child.length = is_longer ? branch.offset + 1 : node.length;
  child.next_offset = branch.offset;
  child.next_feature = branch.feature + 1;
  extend_right(own, child);
  return true;
}

const std::vector<Branch>& PatternTree::branch(const PatternNode& node, bool all) {
  branches_.clear();
  buffer_used_ = 0;
  const std::size_t count = node.occurrences.size();
  if (node.ends_runs) branch_at_run_ends(node);
  if (node.ends_runs || leap_repeats(node)) return branches_;
  for (const PatternNode::OpenElement element : node.open) {
    if (all || element.offset > node.next_offset) {
      split(node.occurrences, element.offset, 0, count);
    } else if (element.offset == node.next_offset) {
      split(node.occurrences, element.offset, node.next_feature, count);
    }
  }
  split(node.occurrences, node.length, 0, count);
  if (all && node.length > 0) split(node.occurrences, kLeftOffset, 0, count);
  return branches_;
}

void PatternTree::reserve(std::size_t count) {
  buffer_used_ += count;
  if (buffer_used_ > buffer_.size()) {
    if (buffer_used_ > std::max(kMaxBufferedOccurrences, 2 * corpus_.text.size())) {
      throw TooManyPatterns();
    }
    buffer_.resize(buffer_used_);
  }
}

// Counts by state first, so that the depth of a taxonomy costs per state and not per occurrence.
void PatternTree::count_features(Occurrences occurrences, Index offset) {
  const Index* const text = corpus_.text.data();
  seen_states_.clear();
  seen_features_.clear();
  // The reads are scattered, and overlap best in a loop that does nothing else.
  if (states_.size() < occurrences.size()) states_.resize(occurrences.size());
  const Span<Index> states(states_.data(), occurrences.size());
  for (std::size_t at = 0; at < states.size(); ++at) {
    states[at] = text[occurrences[at].position + offset];
  }
  StateTally* const tallies = state_tallies_.data();
  for (const Index state : states) {
    if (tallies[state].count++ == 0) seen_states_.push_back(state);
  }
  for (const Index state : seen_states_) {
    for (const Index feature : alphabet_.features(state)) {
      if (feature_tallies_[feature].count == 0) seen_features_.push_back(feature);
      feature_tallies_[feature].count += state_tallies_[state].count;
    }
  }
  pacer_.count(occurrences.size() + seen_features_.size());
}

// Adds a branch for each feature from `first_feature` on that fewer than `full_count` have. It
// needs none where a parent of the feature is still missing: that parent's branch leads to it.
void PatternTree::split(Occurrences occurrences, Index offset, Index first_feature,
                        std::size_t full_count) {
  count_features(occurrences, offset);
  const auto is_full = [&](Index feature) { return feature_tallies_[feature].count == full_count; };
  common_.clear();
  for (const Index feature : alphabet_.features(seen_states_[0])) {
    if (is_full(feature)) common_.push_back(feature);
  }
  std::size_t end = buffer_used_;
  for (const Index feature : seen_features_) {
    const Indices parents = alphabet_.parents(feature);
    if (feature < first_feature || is_full(feature) ||
        !std::all_of(parents.begin(), parents.end(), is_full)) {
      continue;
    }
    const auto before = std::lower_bound(common_.begin(), common_.end(), feature) - common_.begin();
    feature_tallies_[feature].branch = static_cast<Index>(branches_.size());
    branches_.push_back({offset, feature, static_cast<Index>(before), end, end});
    end += feature_tallies_[feature].count;
  }

  reserve(end - buffer_used_);
  fill_branches(occurrences);
  for (const Index state : seen_states_) state_tallies_[state].count = 0;
  for (const Index feature : seen_features_) {
    FeatureTally& tally = feature_tallies_[feature];
    if (tally.branch != kNone) branches_[tally.branch].end += tally.count;
    tally = {};
  }
}

void PatternTree::fill_branches(Occurrences occurrences) {
  StateTally* const tallies = state_tallies_.data();
  const Index* const states = states_.data();
  if (alphabet_.is_flat()) {
    // States without a branch write over one spare place, which spares a test.
    Occurrence spare{};
    for (const Index state : seen_states_) {
      const Index branch =
          state == 0 ? kNone : feature_tallies_[alphabet_.features(state)[0]].branch;
      tallies[state].end_target = branch == kNone ? 0 : 1;
      cursors_[state] = branch == kNone ? &spare : buffer_.data() + branches_[branch].begin;
    }
    Occurrence** const cursors = cursors_.data();
    for (std::size_t at = 0; at < occurrences.size(); ++at) {
      const Index state = states[at];
      Occurrence* const place = cursors[state];
      cursors[state] = place + tallies[state].end_target;
      *place = occurrences[at];
    }
    return;
  }

  targets_.clear();
  for (const Index state : seen_states_) {
    tallies[state].first_target = static_cast<Index>(targets_.size());
    for (const Index feature : alphabet_.features(state)) {
      const Index branch = feature_tallies_[feature].branch;
      if (branch == kNone) continue;
      targets_.push_back(feature);
      cursors_[feature] = buffer_.data() + branches_[branch].begin;
    }
    tallies[state].end_target = static_cast<Index>(targets_.size());
  }
  for (std::size_t at = 0; at < occurrences.size() && !targets_.empty(); ++at) {
    const StateTally tally = tallies[states[at]];
    for (Index target = tally.first_target; target < tally.end_target; ++target) {
      *cursors_[targets_[target]]++ = occurrences[at];
    }
  }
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
