#include "lattice/general_patterns.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "lattice/pattern_tree.h"

namespace seqsift::lattice {
namespace {

// The windows that start with some roots.
struct Prefix {
  Index length;
  Buffer<Occurrence> windows;
};

// Of the windows that lie within one run, only the last.
Buffer<Occurrence> distinct_windows(const Corpus& corpus, Pacer& pacer) {
  Buffer<Occurrence> windows;
  for (Index row = 0; row < corpus.row_count(); ++row) {
    for (Index at = corpus.row_starts[row]; at < corpus.row_starts[row + 1];) {
      if (!corpus.run_left.empty() && corpus.run_left[at] > corpus.min_length) {
        at += corpus.run_left[at] - corpus.min_length;
      }
      windows.push_back({at, row});
      // Each piece is long enough for a window, and is followed by one gap.
      at += corpus.text[at + corpus.min_length] == 0 ? corpus.min_length + 1 : 1;
      pacer.count(0);
    }
  }
  return windows;
}

// Each root is named by one of its features.
Lists roots_by_state(const Alphabet& alphabet, const std::vector<Trait>& traits, Pacer& pacer) {
  std::vector<bool> is_root(alphabet.feature_count(), false);
  for (const Trait& trait : traits) {
    if (trait.is_root()) is_root[trait.element->features[0]] = true;
  }
  Lists roots;
  for (Index state = 0; state < alphabet.state_count(); ++state) {
    for (const Index feature : alphabet.features(state)) {
      if (is_root[feature]) roots.values.push_back(feature);
    }
    roots.close();
    pacer.count(alphabet.features(state).size());
  }
  return roots;
}

// Items that are recorded together have the same windows, and only one of them need go on.
void drop_repeats(std::vector<Prefix>& prefixes, std::size_t first) {
  const auto is_before = [](const Prefix& left, const Prefix& right) {
    if (left.windows.size() != right.windows.size()) {
      return left.windows.size() < right.windows.size();
    }
    return std::lexicographical_compare(
        left.windows.begin(), left.windows.end(), right.windows.begin(), right.windows.end(),
        [](Occurrence one, Occurrence other) { return one.position < other.position; });
  };
  const auto begin = prefixes.begin() + static_cast<std::ptrdiff_t>(first);
  std::sort(begin, prefixes.end(), is_before);
  prefixes.erase(std::unique(begin, prefixes.end(), std::not_fn(is_before)), prefixes.end());
}

}  // namespace

void for_each_general_column(const Corpus& corpus, const std::vector<Trait>& traits, Pacer& pacer,
                             const std::function<void(Indices rows)>& visit) {
  const Lists roots = roots_by_state(corpus.alphabet, traits, pacer);
  std::vector<Buffer<Occurrence>> by_root(corpus.alphabet.feature_count());
  std::vector<Index> seen;
  std::vector<Index> rows;
  std::vector<Prefix> stack;
  stack.push_back({0, distinct_windows(corpus, pacer)});
  while (!stack.empty()) {
    const Prefix prefix = std::move(stack.back());
    stack.pop_back();
    const bool is_last = prefix.length + 1 == corpus.min_length;
    for (const Occurrence window : prefix.windows) {
      const Indices next = roots[corpus.text[window.position + prefix.length]];
      for (const Index root : next) {
        Buffer<Occurrence>& own = by_root[root];
        if (own.empty()) seen.push_back(root);
        if (!is_last || own.empty() || own.back().row != window.row) own.push_back(window);
      }
      pacer.count(next.size());
    }
    const std::size_t first_child = stack.size();
    for (const Index root : seen) {
      Buffer<Occurrence>& own = by_root[root];
      // However the windows of one row go on, only that row holds them.
      if (own.front().row == own.back().row) own.resize(1);
      if (is_last || own.size() == 1) {
        rows.clear();
        for (const Occurrence window : own) rows.push_back(window.row);
        visit(rows);
      } else {
        stack.push_back({prefix.length + 1, std::exchange(own, {})});
      }
      own.clear();
    }
    seen.clear();
    drop_repeats(stack, first_child);
  }
}

}  // namespace seqsift::lattice
