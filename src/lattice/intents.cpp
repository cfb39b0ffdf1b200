#include "lattice/intents.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/bits.h"
#include "lattice/elements.h"
#include "lattice/pattern_tree.h"
#include "lattice/row_meeter.h"
#include "lattice/sorting.h"
#include "lattice/tasks.h"
#include "lattice/turns.h"

namespace seqsift::lattice {
namespace {

struct IntentTask {
  PatternNode node;
  std::vector<Index> extents;
};

// Patterns as numbers of elements, and for each the extents that it is maximal for.
struct OwnedPatterns {
  Lists patterns;
  Lists owners;
};

// All extents go down the pattern tree together. A node carries those whose rows all hold its
// pattern, and is maximal for those that none of its branches holds.
class alignas(kWorkerAlignment) IntentFinder : public OwnedPatterns {
 public:
  IntentFinder(const Corpus& corpus, const Lists& extents, Elements& elements, Budget& budget,
               Executor& executor)
      : corpus_(corpus),
        extents_(extents),
        elements_(elements),
        tree_(corpus, executor),
        pacer_(executor, &budget),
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
    pacer_.count(tree_.take_feature_effort());

    for (std::size_t at = 0; at < task.extents.size(); ++at) {
      if (is_maximal_[at] != 0) owners.values.push_back(task.extents[at]);
    }
    if (owners.values.size() > owners.starts.back()) add_pattern(node);
  }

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
    if (element == kNone) element = elements_[corpus_.alphabet.features(state)]->number;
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
      patterns.values.push_back(is_open ? elements_[tree_.features(node, *open++)]->number
                                        : element_of(window[offset]));
    }
    patterns.close();
    owners.close();
  }

  const Corpus& corpus_;
  const Lists& extents_;
  Elements& elements_;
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

template <typename Parts>
Intents gather_intents(Parts& parts, const Elements& elements, Index extent_count,
                       Executor& executor) {
  Intents intents;
  const std::vector<Index> renumbered = elements.sort_into(intents.elements);
  struct Found {
    Indices pattern;
    Indices owners;
  };
  std::vector<Found> found;
  for (OwnedPatterns& part : parts) {
    for (Index& element : part.patterns.values) element = renumbered[element];
    for (Index at = 0; at < part.patterns.size(); ++at) {
      found.push_back({part.patterns[at], part.owners[at]});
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
  intents.patterns_of = group_pairs(extent_count, [&](auto add) {
    for (Index pattern = 0; pattern < found.size(); ++pattern) {
      for (const Index extent : found[pattern].owners) add(extent, pattern);
      pacer.count(found[pattern].owners.size());
    }
  });
  return intents;
}

Intents walk_tree(const Corpus& corpus, const Lists& extents, std::size_t effort,
                  Executor& executor) {
  Room room(Limits().bytes);
  Elements elements(room);
  Budget budget(effort);
  std::vector<IntentFinder> finders(executor.workers(),
                                    IntentFinder(corpus, extents, elements, budget, executor));
  std::vector<IntentTask> tasks;
  finders[0].start(tasks);
  run_task_tree(executor, std::move(tasks),
                [&](const IntentTask& task, std::size_t worker, std::vector<IntentTask>& stack) {
                  finders[worker].visit(task, stack);
                });
  return gather_intents(finders, elements, extents.size(), executor);
}

Intents meet_rows(const Corpus& corpus, const Lists& extents, std::size_t effort,
                  Executor& executor) {
  Room room(Limits().bytes);
  Elements met(room);
  Budget budget(effort);
  const RunText text(corpus, met, executor);
  std::vector<RowMeeter> meeters(executor.workers(),
                                 RowMeeter(text, met, corpus.min_length, Pacer(executor, &budget)));
  std::vector<RunPatterns> found(extents.size());
  const RowMeeter::Core core = meeters[0].core_of(extents);
  executor.for_each(found.size(), [&](std::size_t extent, std::size_t worker) {
    if (!extents[extent].empty()) found[extent] = meeters[worker].intent(extents[extent], core);
  });
  Pacer pacer(executor);
  std::unordered_map<RunPattern, std::vector<Index>, RunPatternHash> owners_of;
  for (Index extent = 0; extent < found.size(); ++extent) {
    for (RunPattern& pattern : found[extent]) owners_of[std::move(pattern)].push_back(extent);
    pacer.count(found[extent].size());
  }
  Elements used(room);
  std::vector<OwnedPatterns> parts(1);
  Lists& patterns = parts[0].patterns;
  for (const auto& [pattern, owners] : owners_of) {
    for (const Run& run : pattern) {
      const std::size_t end = patterns.starts.back() + run.end;
      patterns.values.resize(end, used[run.element->features]->number);
    }
    patterns.close();
    parts[0].owners.add(owners);
    pacer.count(length_of(pattern));
  }
  return gather_intents(parts, used, extents.size(), executor);
}

}  // namespace

Intents find_intents(const Corpus& corpus, const Lists& extents, Executor& executor) {
  const auto mine = [&](std::size_t effort) {
    return walk_tree(corpus, extents, effort, executor);
  };
  const auto meet = [&](std::size_t effort) {
    return meet_rows(corpus, extents, effort, executor);
  };
  if (corpus.alphabet.is_flat()) return mine(kAnyEffort);
  return take_turns(corpus, first_mining_for(extents.size(), corpus), mine, meet);
}

}  // namespace seqsift::lattice
