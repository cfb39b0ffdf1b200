#include "lattice/intents.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "core/bits.h"
#include "lattice/pattern_tree.h"
#include "lattice/sorting.h"
#include "lattice/tasks.h"

// All extents go down the pattern tree together. A node carries those whose rows all hold its
// pattern, and is maximal for those that none of its branches holds.

namespace seqsift::lattice {
namespace {

struct IntentTask {
  PatternNode node;
  std::vector<Index> extents;
};

// Numbers the distinct elements, for all threads.
class ElementNumbers {
 public:
  Index operator[](Indices features) {
    std::vector<Index> key(features.begin(), features.end());
    const std::lock_guard<std::mutex> lock(mutex_);
    return numbers_.try_emplace(std::move(key), static_cast<Index>(numbers_.size())).first->second;
  }

  // Lists the elements in an order that does not depend on threads, and says where each went.
  std::vector<Index> sort_into(Lists& elements) const {
    std::vector<Index> renumbered(numbers_.size());
    for (const auto& [features, number] : numbers_) {
      renumbered[number] = elements.size();
      elements.add(features);
    }
    return renumbered;
  }

 private:
  std::mutex mutex_;
  std::map<std::vector<Index>, Index> numbers_;
};

class alignas(kWorkerAlignment) IntentFinder {
 public:
  IntentFinder(const Corpus& corpus, const Lists& extents, ElementNumbers& elements,
               Executor& executor)
      : corpus_(corpus),
        extents_(extents),
        elements_(elements),
        tree_(corpus, executor),
        pacer_(executor),
        branch_masks_(corpus.row_count(), 0),
        element_of_state_(corpus.alphabet.state_count(), kNone) {}

  void start(std::vector<IntentTask>& stack) {
    IntentTask root;
    std::vector<bool> is_needed(corpus_.row_count(), false);
    for (Index extent = 0; extent < extents_.size(); ++extent) {
      const Indices rows = extents_[extent];
      const auto is_blank = [&](Index row) { return corpus_.row_text(row).empty(); };
      if (rows.empty() || std::any_of(rows.begin(), rows.end(), is_blank)) continue;
      if (rows.size() == 1 && add_if_one_piece(rows[0], extent)) continue;
      root.extents.push_back(extent);
      for (const Index row : rows) is_needed[row] = true;
    }
    if (root.extents.empty()) return;
    std::vector<Index> rows;
    for (Index row = 0; row < corpus_.row_count(); ++row) {
      if (is_needed[row]) rows.push_back(row);
    }
    root.node = tree_.root(rows);
    visit(root, stack);
  }

  void visit(const IntentTask& task, std::vector<IntentTask>& stack) {
    const PatternNode& node = task.node;
    const bool is_long_enough = node.length >= corpus_.min_length;
    std::size_t fewest_rows = kNone;
    for (const Index extent : task.extents) {
      fewest_rows = std::min(fewest_rows, extents_[extent].size());
    }
    is_maximal_.assign(task.extents.size(), is_long_enough ? 1 : 0);
    batch_.clear();
    for (const Branch& branch : tree_.branch(node, is_long_enough)) {
      if (branch.end - branch.begin >= fewest_rows) batch_.push_back(branch);
      if (batch_.size() == kWordBits) follow_batch(task, stack);
    }
    if (!batch_.empty()) follow_batch(task, stack);

    for (std::size_t at = 0; at < task.extents.size(); ++at) {
      if (is_maximal_[at] != 0) owners.values.push_back(task.extents[at]);
    }
    if (owners.values.size() > owners.starts.back()) add_pattern(node);
  }

  // The patterns that this thread found, and for each the extents that it is maximal for.
  Lists patterns;
  Lists owners;

 private:
  // Tests each extent against up to 64 branches at once.
  void follow_batch(const IntentTask& task, std::vector<IntentTask>& stack) {
    Word children = 0;
    for (std::size_t bit = 0; bit < batch_.size(); ++bit) {
      const Occurrences occurrences = tree_.occurrences(batch_[bit]);
      for (const Occurrence& found : occurrences) branch_masks_[found.row] |= Word{1} << bit;
      pacer_.count(occurrences.size());
    }
    holders_.resize(task.extents.size());
    for (std::size_t at = 0; at < task.extents.size(); ++at) {
      Word holders = ~Word{0};
      for (const Index row : extents_[task.extents[at]]) {
        holders &= branch_masks_[row];
        if (holders == 0) break;
      }
      pacer_.count(extents_[task.extents[at]].size());
      holders_[at] = holders;
      children |= holders;
      if (holders != 0) is_maximal_[at] = 0;
    }
    for (const Branch& branch : batch_) {
      for (const Occurrence& found : tree_.occurrences(branch)) branch_masks_[found.row] = 0;
    }

    Word kept = 0;
    std::size_t place_of[kWordBits];
    for_each_bit(&children, 1, [&](std::size_t bit) {
      if (!tree_.descend(task.node, batch_[bit], child_)) return;
      kept |= Word{1} << bit;
      place_of[bit] = stack.size();
      stack.push_back({std::move(child_), {}});
    });
    for (std::size_t at = 0; at < task.extents.size() && kept != 0; ++at) {
      const Word holders = holders_[at] & kept;
      for_each_bit(&holders, 1, [&](std::size_t bit) {
        stack[place_of[bit]].extents.push_back(task.extents[at]);
      });
    }
    batch_.clear();
  }

  Index element_of(Index state) {
    Index& element = element_of_state_[state];
    if (element == kNone) element = elements_[corpus_.alphabet.features(state)];
    return element;
  }

  // A row without gaps is its own description, however long it is.
  bool add_if_one_piece(Index row, Index extent) {
    const Indices text = corpus_.row_text(row);
    const Index* const gap = std::find(text.begin(), text.end(), 0);
    if (gap + 1 != text.end()) return false;
    const std::size_t start = patterns.values.size();
    patterns.values.resize(start + text.size() - 1);
    std::transform(text.begin(), gap, &patterns.values[start],
                   [this](Index state) { return element_of(state); });
    patterns.close();
    owners.add({&extent, 1});
    pacer_.count(text.size());
    return true;
  }

  void add_pattern(const PatternNode& node) {
    const Index* const window = corpus_.text.data() + node.occurrences[0].position;
    auto open = node.open.begin();
    for (Index offset = 0; offset < node.length; ++offset) {
      const bool is_open = open != node.open.end() && open->offset == offset;
      patterns.values.push_back(is_open ? elements_[tree_.features(node, *open++)]
                                        : element_of(window[offset]));
    }
    patterns.close();
    owners.close();
  }

  const Corpus& corpus_;
  const Lists& extents_;
  ElementNumbers& elements_;
  PatternTree tree_;
  Pacer pacer_;
  PatternNode child_;
  std::vector<Branch> batch_;
  // By row: the branches of the batch that it is in.
  std::vector<Word> branch_masks_;
  std::vector<Word> holders_;
  std::vector<std::uint8_t> is_maximal_;
  std::vector<Index> element_of_state_;
};

}  // namespace

Intents find_intents(const Corpus& corpus, const Lists& extents, Executor& executor) {
  ElementNumbers elements;
  std::vector<IntentFinder> finders(executor.workers(),
                                    IntentFinder(corpus, extents, elements, executor));
  std::vector<IntentTask> tasks;
  finders[0].start(tasks);
  run_task_tree(executor, std::move(tasks),
                [&](const IntentTask& task, std::size_t worker, std::vector<IntentTask>& stack) {
                  finders[worker].visit(task, stack);
                });

  Intents intents;
  const std::vector<Index> renumbered = elements.sort_into(intents.elements);
  struct Found {
    Indices pattern;
    Indices owners;
  };
  std::vector<Found> found;
  for (IntentFinder& finder : finders) {
    for (Index& element : finder.patterns.values) element = renumbered[element];
    for (Index at = 0; at < finder.patterns.size(); ++at) {
      found.push_back({finder.patterns[at], finder.owners[at]});
    }
  }
  const auto is_before = [](const Found& left, const Found& right) {
    if (left.pattern.size() != right.pattern.size()) {
      return left.pattern.size() > right.pattern.size();
    }
    return std::lexicographical_compare(left.pattern.begin(), left.pattern.end(),
                                        right.pattern.begin(), right.pattern.end());
  };
  sort_in_parallel(found, is_before, executor);
  Pacer pacer(executor);
  for (const Found& one : found) {
    intents.patterns.add(one.pattern);
    pacer.count(one.pattern.size());
  }
  intents.patterns_of = group_pairs(extents.size(), [&](auto add) {
    for (Index pattern = 0; pattern < found.size(); ++pattern) {
      for (const Index extent : found[pattern].owners) add(extent, pattern);
      pacer.count(found[pattern].owners.size());
    }
  });
  return intents;
}

}  // namespace seqsift::lattice
