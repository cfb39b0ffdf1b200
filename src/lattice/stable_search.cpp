#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "lattice/bit_builder.h"
#include "lattice/concepts.h"
#include "lattice/errors.h"
#include "lattice/lazy_context.h"
#include "lattice/leaders.h"
#include "lattice/list_builder.h"
#include "lattice/ranking.h"
#include "lattice/tasks.h"

// A concept that a column misses by fewer than min_delta sequences, but by some, is not stable
// enough. So all stable concepts within some rows lie inside every column that nearly holds them.

namespace seqsift::lattice {
namespace {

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

// The top concept, where every search of a context starts.
struct Top {
  // For searches down to `min_delta`.
  Top(const Corpus& corpus, const Context& context, Index min_delta, Executor& executor) {
    ListBuilder builder(executor);
    if (builder.load(corpus, context)) rows = builder.rows();
    extent = builder.extent();
    bounds = bounds_of(extent.support, builder.find_covers(min_delta));
    if (builder.has_open_cover()) table = std::make_shared<const ProbedTable>(builder.finish());
  }

  // Given a table. A cover that nearly holds the top holds all stable concepts.
  std::vector<StableTask> first_tasks(Index min_delta) const {
    const Index largest = table->table.cover_count() - 1;
    if (extent.support - table->measure(largest).back() < min_delta) {
      return {{table, table->table.visit_alone(largest)}};
    }
    std::vector<StableTask> tasks;
    push_covers(table, tasks);
    return tasks;
  }

  Extent extent;
  Bounds bounds{};
  // None unless it has a pattern.
  std::vector<TableRow> rows;
  std::shared_ptr<const ProbedTable> table;
};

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
      for (const Index column : builder.seen_columns()) {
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

// For a context that was mined down to `min_support`. Says whether that was enough: rows of less
// support need no other columns if these already show them to be unstable.
bool search(const Top& top, Index min_support, Leaders& leaders, Executor& executor) {
  std::vector<StableSearcher> searchers(executor.workers(),
                                        StableSearcher(leaders, min_support, executor));
  std::vector<StableTask> tasks;
  if (!top.rows.empty()) leaders.offer(top.extent, top.bounds, top.rows);
  if (top.table) tasks = top.first_tasks(leaders.min_delta(top.extent.support));
  // What was skipped early on may fall short of the final bar, and so gets a second look.
  for (int look = 0; look < 2 && !tasks.empty(); ++look) {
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

// Long sequences share so many patterns that almost any set of them is unstable, and the frequent
// patterns alone can show it. The rare ones, which are nearly all, then need not be mined.
std::optional<Concepts> search_frequent_patterns(const Corpus& corpus, Index top,
                                                 const Limits& limits, Executor& executor) {
  const Index count = corpus.sequence_count();
  Index min_delta = count - count / 4;
  for (const double share : {0.75, 0.6, 0.45, 0.25}) {
    // Where the sequences outnumber their elements, the stable concepts lie deeper than that.
    if (share == 0.75 && std::size_t{count} * count > 3 * corpus.text.size()) continue;
    const auto min_support = static_cast<Index>(std::ceil(share * count));
    const std::optional<Context> context = mine_briefly(corpus, min_support, limits, executor);
    if (!context) break;
    const Top start(corpus, *context, 1, executor);
    // Rounds that find nothing are quick. Once delta is small, the first that finds something may
    // find very many.
    for (;; min_delta -= min_delta > 1 + count / 32 ? min_delta / 2 : (min_delta + 7) / 8) {
      Leaders leaders(top, min_delta);
      if (!search(start, min_support, leaders, executor)) break;
      if (leaders.size() == top || min_delta == 1) return leaders.take_concepts();
    }
  }
  return std::nullopt;
}

// Each round looks for the concepts down to some delta, until one finds enough. The schedule
// decides only the time. The count of concepts grows a little faster than 1 / delta, so a round
// aims past where that predicts enough. In dense data a bold step can multiply the patterns, so
// mining gets a budget, and the step shrinks when that runs out. All rounds share the effort
// `left`.
Concepts search_in_rounds(const Corpus& corpus, Index top, Limits left, Executor& executor) {
  constexpr double kBoldestStep = 1.0 / 16;
  constexpr double kMildestStep = 0.8;
  constexpr std::size_t kGrowthAllowed = 8;
  const std::vector<Index> rows = corpus.all_rows();
  double boldest_step = kBoldestStep;
  bool has_retreated = false;
  Index found = 0;
  Index last_delta = corpus.sequence_count() + 1;
  // Any round reads each element about once for each offset of a shortest pattern.
  std::size_t last_effort =
      (1U << 21U) + corpus.text.size() * std::min<Index>(corpus.min_length, 8);
  for (;;) {
    const double shortfall = (found + 1.0) / (top + 1.0);
    const double step = std::clamp(0.7 * std::pow(shortfall, 0.85), boldest_step, kMildestStep);
    const Index min_delta = std::max<Index>(static_cast<Index>(last_delta * step), 1);
    const bool can_retreat = step < kMildestStep && min_delta + 1 < last_delta &&
                             kGrowthAllowed * last_effort < left.effort;
    const Limits limits = can_retreat ? left.with_effort(kGrowthAllowed * last_effort) : left;
    Context context;
    try {
      context = mine_context(corpus, rows, {min_delta, min_delta}, limits, executor);
    } catch (const TooManyPatterns&) {
      if (!can_retreat) throw;
      left.effort -= limits.effort;
      boldest_step = std::min(std::sqrt(std::max(step, 1.0 / last_delta)), kMildestStep);
      has_retreated = true;
      continue;
    }
    left.effort -= context.effort;
    Leaders leaders(top, min_delta);
    search(Top(corpus, context, min_delta, executor), min_delta, leaders, executor);
    found = leaders.size();
    if (found == top || min_delta == 1) return leaders.take_concepts();
    if (context.effort < 2 * last_effort && !has_retreated) {
      boldest_step = std::max(boldest_step * boldest_step, kBoldestStep);
    }
    has_retreated = false;
    last_effort = std::max(last_effort, context.effort);
    last_delta = min_delta;
  }
}

Concepts search_by_mining(const Corpus& corpus, Index top, std::size_t effort, Executor& executor) {
  // The search of the columns takes longer than their mining, so their size counts too.
  Limits limits = Limits().with_effort(effort);
  limits.bytes = 3 * std::min(effort, limits.bytes / 3);
  if (corpus.has_long_rows() && !corpus.generalises_runs()) {
    std::optional<Concepts> concepts = search_frequent_patterns(corpus, top, limits, executor);
    if (concepts) return std::move(*concepts);
  }
  return search_in_rounds(corpus, top, limits, executor);
}

// Once the leaders of a lazy context all have their true covers, they are the true leaders: any
// other stable concept lies inside a cover of one of them. A high bar keeps the false leaders few.
Concepts search_lazily(const Corpus& corpus, Index top, std::size_t effort, Executor& executor) {
  LazyContext lazy(corpus, Limits().with_effort(effort), executor);
  for (Index min_delta = corpus.sequence_count() / 2 + 1;;) {
    const Top start(corpus, lazy.context(), 1, executor);
    for (;; min_delta -= (min_delta + 3) / 4) {
      Leaders leaders(top, min_delta);
      search(start, min_delta, leaders, executor);
      Concepts concepts = leaders.take_concepts();
      if (lazy.refine(concepts.columns)) break;
      if (concepts.support.size() == top || min_delta == 1) return concepts;
    }
  }
}

}  // namespace

Concepts find_stable_concepts(const Corpus& corpus, Index top, Executor& executor) {
  return take_turns(
      corpus, first_mining_for(top, corpus), kUsualTurns,
      [&](std::size_t effort) { return search_by_mining(corpus, top, effort, executor); },
      [&](std::size_t effort) { return search_lazily(corpus, top, effort, executor); });
}

}  // namespace seqsift::lattice
