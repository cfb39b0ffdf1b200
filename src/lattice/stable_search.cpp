#include "lattice/stable_search.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "lattice/bit_builder.h"
#include "lattice/list_builder.h"
#include "lattice/tasks.h"

// A concept that a column misses by fewer than min_delta sequences, but by some, is not stable
// enough. So all stable concepts within some rows lie inside every column that nearly holds them.

namespace seqsift::lattice {

// A table, and a few of its largest covers. Testing against those alone rules out most covers of
// dense data, at a fraction of the cost of counting all columns.
struct ProbedTable {
  static constexpr Index kProbes = 4;

  explicit ProbedTable(Table finished)
      : table(std::move(finished)), probes_of(table.rows.size(), 0) {
    const auto add_probes = [&](Index begin, Index end, std::size_t most) {
      for (Index cover = end; cover-- > begin && probes.size() < most;) {
        for (const Index row : table.is_dense() ? Indices() : table.rows_of[cover]) {
          probes_of[row] |= 1U << probes.size();
        }
        probes.push_back(cover);
      }
    };
    add_probes(0, table.first_open_cover, kProbes / 2);
    add_probes(table.first_open_cover, table.cover_count(), kProbes);
  }

  // The support that each probe shares with a cover, and then the cover's own.
  std::array<Index, kProbes + 1> measure(Index cover) const {
    std::array<Index, kProbes + 1> held{};
    if (table.is_dense()) {
      for (std::size_t at = 0; at < probes.size(); ++at) {
        held[at] = table.bit_rows->shared_support(table.bits_of(probes[at]), table.bits_of(cover));
      }
      held.back() = table.cover_extents[cover].support;
      return held;
    }
    std::array<Index, 1U << kProbes> supports{};
    for (const Index row : table.rows_of[cover]) supports[probes_of[row]] += table.rows[row].weight;
    for (std::size_t bits = 0; bits < supports.size(); ++bits) {
      for (Index at = 0; at < kProbes; ++at) held[at] += ((bits >> at) & 1U) * supports[bits];
      held.back() += supports[bits];
    }
    return held;
  }

  Table table;
  std::vector<Index> probes;
  // By row of a sparse table, a bit for each probe.
  std::vector<std::uint8_t> probes_of;
};

namespace {

struct StableTask {
  std::shared_ptr<const ProbedTable> parent;
  Table::Visit visit;
  // For a second visit: the support of the concept that the first one offered.
  Index offered_support = kNone;
};

void push_covers(const std::shared_ptr<const ProbedTable>& parent, std::vector<StableTask>& stack) {
  for (Index cover = parent->table.cover_count(); cover-- > parent->table.first_open_cover;) {
    stack.push_back({parent, parent->table.visit_in_turn(cover)});
  }
}

class alignas(kWorkerAlignment) StableSearcher {
 public:
  StableSearcher(Leaders& leaders, Index min_support, Executor& executor)
      : leaders_(leaders),
        min_support_(min_support),
        lists_(executor),
        bits_(executor),
        pacer_(executor) {}

  void visit(StableTask& task, std::vector<StableTask>& stack) {
    if (fails_probes(task)) return;
    if (task.parent->table.is_dense()) return visit_with(bits_, task, stack);
    visit_with(lists_, task, stack);
  }

  // The tasks that came down to rows of less than min_support, which may hold a leader. It keeps
  // only so many, since they keep their tables alive.
  static constexpr std::size_t kMostSkipped = 1024;
  std::vector<StableTask> skipped;

 private:
  template <typename Builder>
  void visit_with(Builder& builder, StableTask& task, std::vector<StableTask>& stack) {
    builder.select(task.parent->table, task.visit);
    if (!skip_unstable(builder, task)) return;
    const Extent extent = builder.extent();
    if (extent.support < min_support_) {
      if (skipped.size() < kMostSkipped) skipped.push_back(std::move(task));
      return;
    }
    const Bounds bounds =
        bounds_of(extent.support, builder.find_covers(leaders_.min_delta(extent.support - 1)));
    if (extent.support == task.offered_support) return descend(builder, stack);

    const bool waits = builder.has_open_cover() && should_wait(task, extent, bounds, stack);
    leaders_.offer(extent, bounds, builder.rows());
    if (!waits) return descend(builder, stack);
    task.offered_support = extent.support;
    auto place = stack.end();
    while (place != stack.begin() && is_waiting_sibling(task, *(place - 1))) --place;
    stack.insert(place, std::move(task));
  }

  Index min_delta(const StableTask& task, Index support) const {
    return leaders_.min_delta(std::min(support, task.offered_support - 1));
  }

  // For a column that holds `held` of `support`: whether it leaves nothing to find.
  static bool rules_out(const StableTask& task, Index column, Index held, Index support,
                        Index min_delta) {
    return support - held < min_delta &&
           (held < min_delta || task.parent->table.is_excluded(column, task.visit.first_open));
  }

  bool fails_probes(const StableTask& task) {
    const ProbedTable& parent = *task.parent;
    const auto held = parent.measure(task.visit.cover);
    pacer_.count(parent.table.row_count(task.visit.cover));
    const Index support = held.back();
    const Index least = min_delta(task, support);
    for (std::size_t probe = 0; probe < parent.probes.size(); ++probe) {
      if (rules_out(task, parent.probes[probe], held[probe], support, least)) return true;
    }
    return support < least;
  }

  // Shrinks the selection until no column nearly holds it, and says whether anything is left.
  template <typename Builder>
  bool skip_unstable(Builder& builder, const StableTask& task) {
    for (;;) {
      const Index support = builder.extent().support;
      const Index least = min_delta(task, support);
      if (support < least) return false;
      near_full_.clear();
      for (const Index column : builder.near_columns(least)) {
        const Index held = support - builder.missed_by(column, least);
        if (rules_out(task, column, held, support, least)) return false;
        if (held < support && support - held < least) near_full_.push_back(column);
      }
      if (near_full_.empty()) return true;
      builder.drop_rows_outside(near_full_);
    }
  }

  static bool is_waiting_sibling(const StableTask& task, const StableTask& other) {
    return other.parent == task.parent && other.offered_support == kNone;
  }

  // Going deep under a low bar is wasted work. Where the siblings promise to raise it, because many
  // are alike and far above it or because support decides among ties, they are offered first.
  bool should_wait(const StableTask& task, Extent extent, Bounds bounds,
                   const std::vector<StableTask>& stack) {
    if (stack.empty() || !is_waiting_sibling(task, stack.back())) return false;
    const Index least = leaders_.min_delta(extent.support);
    if (bounds.delta == least) return true;
    const Table& table = task.parent->table;
    const Index many = leaders_.capacity() / 2;
    const Index largest = table.cover_count() - 1;
    return bounds.delta > least + least / 2 && largest - table.first_open_cover >= many &&
           2 * table.row_count(largest - many) >= table.row_count(largest);
  }

  template <typename Builder>
  static void descend(Builder& builder, std::vector<StableTask>& stack) {
    if (!builder.has_open_cover()) return;
    push_covers(std::make_shared<const ProbedTable>(builder.finish()), stack);
  }

  Leaders& leaders_;
  Index min_support_;
  ListBuilder lists_;
  BitBuilder bits_;
  Pacer pacer_;
  std::vector<Index> near_full_;
};

// A cover that nearly holds the top holds all stable concepts.
std::vector<StableTask> first_tasks(const std::shared_ptr<const ProbedTable>& top,
                                    Index min_delta) {
  const Index largest = top->table.cover_count() - 1;
  if (top->table.extent.support - top->measure(largest).back() < min_delta) {
    return {{top, top->table.visit_alone(largest)}};
  }
  std::vector<StableTask> tasks;
  push_covers(top, tasks);
  return tasks;
}

}  // namespace

StableSearch::StableSearch(const Corpus& corpus, const Context& context, Index min_delta,
                           Executor& executor) {
  ListBuilder builder(executor);
  if (builder.load(corpus, context)) rows_ = builder.rows();
  extent_ = builder.extent();
  bounds_ = bounds_of(extent_.support, builder.find_covers(min_delta));
  if (builder.has_open_cover()) table_ = std::make_shared<const ProbedTable>(builder.finish());
}

bool StableSearch::run(Index min_support, Leaders& leaders, Executor& executor) const {
  std::vector<StableSearcher> searchers(executor.workers(),
                                        StableSearcher(leaders, min_support, executor));
  std::vector<StableTask> tasks;
  if (!rows_.empty()) leaders.offer(extent_, bounds_, rows_);
  if (table_) tasks = first_tasks(table_, leaders.min_delta(extent_.support));
  // A lone task has all threads to itself.
  while (tasks.size() == 1) {
    StableTask task = std::move(tasks.back());
    tasks.clear();
    searchers[0].visit(task, tasks);
  }
  // What was skipped early on may fall short of the final bar, and so gets a second look.
  for (int look = 0; look < 2; ++look) {
    run_task_tree(executor, std::exchange(tasks, {}),
                  [&](StableTask& task, std::size_t worker, std::vector<StableTask>& stack) {
                    searchers[worker].visit(task, stack);
                  });
    for (StableSearcher& searcher : searchers) {
      if (searcher.skipped.size() == StableSearcher::kMostSkipped) return false;
      for (StableTask& task : std::exchange(searcher.skipped, {})) tasks.push_back(std::move(task));
    }
  }
  return tasks.empty();
}

}  // namespace seqsift::lattice
