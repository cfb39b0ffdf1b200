#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "lattice/corpus.h"
#include "lattice/lists.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {

struct Occurrence {
  Index position;
  Index row;
};
// Always in text order, so those of one row are adjacent.
using Occurrences = Span<const Occurrence>;

// Positions are unsigned and wrap around, so this offset reads the element before a window.
constexpr Index kLeftOffset = kNone;

// A pattern that is closed: it is everything that the windows at its occurrences have in common.
struct PatternNode {
  // An offset where the windows differ, so that fewer of them could share more.
  struct OpenElement {
    Index offset;
    Index feature_count;
  };

  Buffer<Occurrence> occurrences;
  std::vector<OpenElement> open;
  Index length = 0;
  // Children add only this (offset, feature) or a later one.
  Index next_offset = 0;
  Index next_feature = 0;
  // Whether the pattern is one state repeated, and has only the occurrences that end a run. They
  // are in the same rows as all, and far fewer. Its one child of that kind grows to the left.
  bool ends_runs = false;
};

// The occurrences of a node that have one more feature at one offset.
struct Branch {
  Index offset;
  Index feature;
  // How many lower features the node has at that offset.
  Index features_before;
  std::size_t begin;
  std::size_t end;
};

// Arranges the closed patterns in a tree in which each appears once, and steps through it. A child
// adds one (offset, feature), and counts only if its closure gains nothing earlier than that and
// nothing to its left. Holds scratch space, so each thread needs its own.
class PatternTree {
 public:
  PatternTree(const Corpus& corpus, Executor& executor);

  // What all windows of min_length in these rows share; often nothing, so of length 0.
  PatternNode root(Indices rows);

  // The branches of the empty pattern in these rows, which is a root too, and one that needs no
  // other rows to be known. They last until the next call.
  const std::vector<Branch>& first_branches(Indices rows);

  // Closes the occurrences of `child`, which are such a branch, or returns false if they belong
  // elsewhere in the tree.
  bool close_first(Index feature, PatternNode& child);

  // The branches that may lead to children. With `all`, also those that cannot, so that every
  // larger pattern lies in some branch. They last until the next call.
  const std::vector<Branch>& branch(const PatternNode& node, bool all);
  Occurrences occurrences(const Branch& branch) const {
    return {buffer_.data() + branch.begin, branch.end - branch.begin};
  }

  // Takes rows out of the current branches, and drops those that become empty. Patterns are then
  // closed over the rows that remain.
  template <typename IsKept>
  void keep_rows(IsKept is_kept) {
    const auto is_dropped = [&](const Occurrence& occurrence) { return !is_kept(occurrence.row); };
    for (Branch& branch : branches_) {
      Occurrence* const all = buffer_.data();
      branch.end = std::remove_if(all + branch.begin, all + branch.end, is_dropped) - all;
    }
    const auto is_empty = [](const Branch& branch) { return branch.begin == branch.end; };
    branches_.erase(std::remove_if(branches_.begin(), branches_.end(), is_empty), branches_.end());
  }

  // Closes a branch of `node` into `child`, or returns false if it belongs elsewhere in the tree.
  bool descend(const PatternNode& node, const Branch& branch, PatternNode& child);

  // The features of one open element. They last until the next call.
  Indices features(const PatternNode& node, PatternNode::OpenElement element);

  // What it has cost since the last call that states have several features, as in Limits::effort.
  std::size_t take_feature_effort() {
    return alphabet_.is_flat() ? 0 : std::exchange(feature_steps_, 0);
  }

 private:
  bool has_plain_runs() const { return alphabet_.is_flat() && !corpus_.run_left.empty(); }
  Buffer<Occurrence> windows(Indices rows);
  Buffer<Occurrence> run_ends(Indices rows);
  bool close(const PatternNode& node, const Branch& branch, Occurrences own, PatternNode& child);
  void lengthen_run(Index length, PatternNode& node);
  void branch_at_run_ends(const PatternNode& node);
  bool meet(Occurrences occurrences, Index offset, Index known_count);
  void extend_right(Occurrences occurrences, PatternNode& node);
  void count_features(Occurrences occurrences, Index offset);
  void split(Occurrences occurrences, Index offset, Index first_feature, std::size_t full_count);
  Index measure_repeats(const PatternNode& node, Index period);
  bool leap_repeats(const PatternNode& node);
  void reserve(std::size_t count);
  void fill_branches(Occurrences occurrences);

  // The features of a state that have a branch are a range of targets_.
  struct StateTally {
    Index count = 0;
    Index first_target = 0;
    Index end_target = 0;
  };
  struct FeatureTally {
    Index count = 0;
    Index branch = kNone;
  };

  const Corpus& corpus_;
  const Alphabet& alphabet_;
  Pacer pacer_;
  std::size_t feature_steps_ = 0;
  std::vector<Index> common_;
  std::vector<Word> common_mask_;
  std::vector<Branch> branches_;
  Buffer<Occurrence> buffer_;
  std::size_t buffer_used_ = 0;
  std::vector<StateTally> state_tallies_;
  std::vector<FeatureTally> feature_tallies_;
  // Where the next occurrence goes: by state in a flat alphabet, else by feature.
  std::vector<Occurrence*> cursors_;
  // By occurrence, at the offset being split.
  Buffer<Index> states_;
  std::vector<Index> seen_states_;
  std::vector<Index> seen_features_;
  std::vector<Index> targets_;
  // By occurrence: for how many elements the period goes on after the pattern.
  Buffer<Index> repeats_;
  Buffer<Occurrence> by_run_;
  std::vector<std::size_t> run_starts_;
};

}  // namespace seqsift::lattice
