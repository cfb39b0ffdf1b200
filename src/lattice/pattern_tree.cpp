#include "lattice/pattern_tree.h"

#include <algorithm>

#include "lattice/errors.h"

namespace seqsift::lattice {
namespace {

// 1 GB of occurrences in the branches of one node.
constexpr std::size_t kMaxBufferedOccurrences = std::size_t{1} << 27U;

}  // namespace

PatternTree::PatternTree(const Corpus& corpus, Executor& executor)
    : corpus_(corpus),
      alphabet_(corpus.alphabet),
      pacer_(executor),
      common_mask_(alphabet_.mask_words()),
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

// Leaves the features that all share at the offset in common_, and says whether they all have one
// state there. Stops early when only the `known_count` features that they must share are left.
bool PatternTree::meet(Occurrences occurrences, Index offset, Index known_count) {
  const Index* const text = corpus_.text.data();
  Index previous = text[occurrences[0].position + offset];
  const Indices first = alphabet_.features(previous);
  common_.assign(first.begin(), first.end());
  if (first.empty()) return false;
  const Word* mask = alphabet_.mask(previous);
  const std::size_t words = alphabet_.mask_words();
  const bool is_exact = alphabet_.has_exact_masks();
  bool uniform = true;
  std::size_t at = 1;
  for (; at < occurrences.size(); ++at) {
    const Index state = text[occurrences[at].position + offset];
    if (state == previous) continue;
    previous = state;
    uniform = false;
    const Word* const own = alphabet_.mask(state);
    if (!is_exact || !is_subset(mask, own, words)) {
      pacer_.count(common_.size());
      feature_steps_ += common_.size() + words;
      alphabet_.keep_held(common_, state);
      for (std::size_t word = 0; word < words; ++word) common_mask_[word] = mask[word] & own[word];
      mask = common_mask_.data();
    }
    if (common_.size() <= known_count) break;
  }
  pacer_.count(at);
  feature_steps_ += at + first.size() / 4;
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
    feature_steps_ += alphabet_.features(state).size();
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

  feature_steps_ += occurrences.size() + end - buffer_used_;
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

}  // namespace seqsift::lattice
