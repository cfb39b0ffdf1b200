// The exact search has two parts. One walks the paths that rows really took. The other, needed
// only when min_support is 0, lists the best paths of the graph by score and node order. A path
// that nobody took and that belongs in the result is always among those, because whatever precedes
// it there also precedes it once support breaks ties.

#include <algorithm>
#include <deque>
#include <mutex>
#include <optional>
#include <type_traits>
#include <utility>

#include "flow/best_paths.h"
#include "flow/cohorts.h"
#include "flow/episode_search.h"
#include "flow/row_outlook.h"

namespace seqsift::flow {
namespace {

// The outlooks were folded in another order than a path is, so they may be a few roundings too low.
constexpr double kMargin = 1 + 1e-14;

// Cohorts of at most this many rows are judged by the rows' own routes.
constexpr std::size_t kFewRows = 8;

// Walks the tree of paths that have enough support, and leaves out whatever cannot enter the
// ranking at any length. The stack is explicit, since a path is as deep as there are stages.
template <typename Cohorts>
class alignas(64) TakenPaths {
 public:
  using Cohort = typename Cohorts::Cohort;

  // `rows` may be null.
  TakenPaths(const EpisodeQuery& query, const Outlook& outlook, const RowOutlook* rows)
      : query_(query),
        outlook_(outlook),
        rows_(rows),
        ranking_(query.top, query.min_length, query.max_length) {}

  Ranking& ranking() { return ranking_; }
  std::size_t take_steps() { return std::exchange(steps_, 0); }

  // Ranks the paths that start with this node.
  void walk_from(const Cohorts& cohorts, const Cohort& everyone, Node node, Executor& executor) {
    cohorts_ = &cohorts;
    enter(everyone, node, query_.norm.neutral());
    while (!stack_.empty()) {
      if (++steps_ % 1024 == 0) executor.checkpoint();
      step();
    }
  }

 private:
  struct Frame {
    Cohort cohort;
    double score;
    std::size_t branch;
    std::size_t longest;
    std::size_t judged_rows;  // a cohort of at most this many is judged by its rows again
  };

  // The greatest length up to `longest` at which the path, continued through `node`, could enter
  // the ranking, or 0.
  std::size_t longest_chance(Node node, double score, double support, std::size_t longest) const {
    const std::vector<double>& best = outlook_[node];
    const std::size_t length = path_.size() + 1;
    if (longest < length) return 0;
    for (std::size_t steps = std::min(best.size(), longest + 1 - length); steps-- > 0;) {
      if (!query_.may_end(node, steps)) continue;
      const double bound = query_.norm(score, best[steps]) * kMargin;
      if (ranking_.admits(length + steps, bound, support)) return length + steps;
    }
    return 0;
  }

  // By block of stages, the lowest bar for a path from stage `start` whose last branch is in it.
  const std::vector<Ranking::Bar>& block_bars(std::size_t start) {
    if (bars_version_ == ranking_.version()) return block_bars_;
    bars_version_ = ranking_.version();
    const std::size_t stages = query_.table.layers.stage_count();
    block_bars_.assign((stages - 1) / RowOutlook::kBlockStages + 1, Ranking::kClosed);
    for (std::size_t end = start + 1; end < stages; ++end) {
      if (query_.last_stage.value_or(end) != end) continue;
      Ranking::Bar& lowest = block_bars_[(end - 1) / RowOutlook::kBlockStages];
      lowest = std::min(lowest, ranking_.bar(end + 1 - start));
    }
    return block_bars_;
  }

  // Lowers `longest` to a length past which no path of these rows could enter the ranking.
  std::size_t longest_of_rows(const Cohort& cohort, Node node, double score, std::size_t longest) {
    constexpr std::size_t kStages = RowOutlook::kBlockStages;
    const std::size_t stage = query_.table.layers.stage_of(node);
    const std::size_t start = stage - path_.size();
    const std::size_t first = (stage + kStages - 1) / kStages;
    const std::size_t last = (start + longest + kStages - 2) / kStages;
    if (first + 1 >= last || first * kStages - stage >= outlook_[node].size()) return longest;
    const Norm norm = query_.norm;
    const std::vector<Ranking::Bar>& bars = block_bars(start);
    const double entering = norm(score, outlook_[node][first * kStages - stage]);
    const Grade support = grade_of(cohort.support);
    for (const std::uint32_t row : cohorts_->rows_of(cohort)) rows_->prefetch(row, first);
    std::size_t blocks = first;
    for (const std::uint32_t row : cohorts_->rows_of(cohort)) {
      const Span<const float> scores = rows_->scores(row);
      double before = entering;
      for (std::size_t block = first; block < last; ++block) {
        const bool ends = block == scores.size() || scores[block] == RowOutlook::kBroken;
        const double after = ends ? 1 : norm(before, scores[block]);
        const double bound = (norm.rises() ? after : before) * kMargin;
        if (Ranking::Bar{grade_of(bound), support} >= bars[block]) {
          blocks = std::max(blocks, block + 1);
        }
        if (ends) break;
        before = after;
      }
    }
    return std::min(longest, blocks * kStages + 1 - start);
  }

  void enter(const Cohort& parent, Node node, double score) {
    // Lengths that were out of reach for the path so far stay so.
    std::size_t longest = stack_.empty() ? query_.max_length : stack_.back().longest;
    longest = longest_chance(node, score, parent.support, longest);
    if (longest == 0) return;
    Cohort cohort = cohorts_->narrow(parent, node);
    if (!(cohort.support > 0) || cohort.support < query_.min_support) return;
    std::size_t judged_rows = stack_.empty() ? kFewRows : stack_.back().judged_rows;
    if constexpr (std::is_same_v<Cohorts, CrispCohorts>) {
      const std::size_t size = cohorts_->rows_of(cohort).size();
      if (rows_ != nullptr && size <= judged_rows) {
        judged_rows = size / 2;
        longest = longest_of_rows(cohort, node, score, longest);
      }
    }
    path_.push_back(node);
    if (query_.may_end(node)) ranking_.offer(path_, score, cohort.support);
    stack_.push_back({std::move(cohort), score, query_.network.begin(node), longest, judged_rows});
  }

  void step() {
    const Network& network = query_.network;
    Frame& frame = stack_.back();
    if (frame.branch == network.end(path_.back()) || path_.size() >= frame.longest) {
      stack_.pop_back();
      path_.pop_back();
      return;
    }
    const Node node = network.to(frame.branch);
    const Node reached = cohorts_->seek(frame.cohort, node);
    if (reached > node) {
      frame.branch = network.seek(path_.back(), reached);
    } else {
      enter(frame.cohort, node, query_.norm(frame.score, network.value(frame.branch++)));
    }
  }

  const EpisodeQuery& query_;
  const Outlook& outlook_;
  const RowOutlook* rows_;
  const Cohorts* cohorts_ = nullptr;
  Ranking ranking_;
  std::vector<Ranking::Bar> block_bars_;
  std::size_t bars_version_ = 0;
  Path path_;
  std::vector<Frame> stack_;
  std::size_t steps_ = 0;
};

// Whether paths can be long, and rare enough, for the rows' own routes to pay for their reading.
bool needs_row_outlook(const EpisodeQuery& query) {
  const StageTable& table = query.table;
  if (query.max_length <= 3 * RowOutlook::kBlockStages) return false;
  double total = 0;
  table.for_each_row(
      [&](std::size_t row) { total += table.weight.empty() ? 1 : table.weight[row]; });
  return query.min_support * static_cast<double>(table.counted_rows()) <= kFewRows * total;
}

// Shares out the first nodes of paths. Each task starts from all that the others have found.
template <typename Cohorts>
class Walks {
 public:
  Walks(const EpisodeQuery& query, const Outlook& outlook, const RowOutlook* rows,
        Executor& executor)
      : layers_(query.table.layers),
        executor_(executor),
        walkers_(executor.workers(), {query, outlook, rows}) {}

  // Cuts a stage into about so many tasks. The cohorts must stay at that stage until run().
  void add(const Cohorts& cohorts, typename Cohorts::Cohort everyone, std::size_t stage,
           Node task_count) {
    starts_.push_back(std::move(everyone));
    const Node end = layers_.first(stage + 1);
    const Node share = (layers_.width(stage) + task_count - 1) / task_count;
    for (Node node = layers_.first(stage); node < end; node += share) {
      tasks_.push_back({&cohorts, &starts_.back(), node, std::min(end, node + share)});
    }
  }

  // Returns the steps that it took.
  std::size_t run(Ranking& ranking) {
    std::mutex mutex;
    std::size_t steps = 0;
    executor_.for_each(tasks_.size(), [&](std::size_t at, std::size_t worker) {
      const Task& task = tasks_[at];
      TakenPaths<Cohorts>& walker = walkers_[worker];
      std::unique_lock<std::mutex> lock(mutex);
      walker.ranking().follow(ranking, task.begin);
      lock.unlock();
      for (Node node = task.begin; node < task.end; ++node) {
        walker.walk_from(*task.cohorts, *task.everyone, node, executor_);
      }
      lock.lock();
      ranking.absorb(walker.ranking());
      steps += walker.take_steps();
    });
    tasks_.clear();
    starts_.clear();
    return steps;
  }

 private:
  struct Task {
    const Cohorts* cohorts;
    const typename Cohorts::Cohort* everyone;
    Node begin;
    Node end;
  };

  const Layers& layers_;
  Executor& executor_;
  std::vector<TakenPaths<Cohorts>> walkers_;
  std::deque<typename Cohorts::Cohort> starts_;
  std::vector<Task> tasks_;
};

// A stage takes about as many steps as the one after it. Few do not pay for a thread. Many pay for
// a copy of the cohorts, with which threads need not wait for each other after every stage.
template <typename Cohorts>
void rank_taken_paths(const EpisodeQuery& query, const Outlook& outlook, Cohorts& cohorts,
                      Ranking& ranking, Executor& executor) {
  constexpr Node kTasksPerStage = 16;
  // So many whole stages keep the threads busy.
  constexpr std::size_t kManyStages = 16;
  const StageTable& table = query.table;
  const Layers& layers = table.layers;
  // Each step of a fuzzy graph reads its rows.
  const bool is_fuzzy = table.columns.empty();
  const std::size_t some_steps = is_fuzzy ? 100'000 / (table.rows + 100) : 1000;
  const std::size_t many_steps = some_steps + (is_fuzzy ? 0 : table.rows / 8);
  const std::size_t at_once = std::clamp<std::size_t>((1U << 20U) / (table.rows + 1), 4, 64);
  std::optional<RowOutlook> rows;
  if constexpr (std::is_same_v<Cohorts, CrispCohorts>) {
    if (needs_row_outlook(query)) {
      rows.emplace(query, executor);
      cohorts.expect_long_paths();
    }
  }
  Walks<Cohorts> walks(query, outlook, rows ? &*rows : nullptr, executor);
  std::deque<Cohorts> copies;
  std::size_t steps = some_steps;
  executor.start_progress(layers.stage_count());
  for (std::size_t stage = layers.stage_count(); stage-- > 0; executor.advance()) {
    const Network& network = query.network;
    if (network.begin(layers.first(stage)) == network.end(layers.first(stage + 1) - 1)) continue;
    auto everyone = cohorts.start_at(stage);
    const bool waits = steps > many_steps && copies.size() + 1 < at_once;
    // Threads in one stage would each have to raise the bar of its longest paths.
    const bool stays_whole =
        steps < some_steps || (steps > many_steps && stage > kManyStages && at_once > kManyStages);
    walks.add(waits ? copies.emplace_back(cohorts) : cohorts, std::move(everyone), stage,
              stays_whole ? 1 : kTasksPerStage);
    if (waits) continue;
    steps = walks.run(ranking) / (copies.size() + 1);
    copies.clear();
  }
  walks.run(ranking);
}

}  // namespace

Ranking rank_candidates(const EpisodeQuery& query, const ScoredPaths& candidates,
                        Executor& executor) {
  Ranking ranking(query.top, query.min_length, query.max_length);
  if (candidates.paths.empty()) return ranking;
  const std::vector<double> support = count_support(query.table, candidates.paths, executor);
  for (std::size_t at = 0; at < support.size(); ++at) {
    if (at % 1024 == 0) executor.checkpoint();
    if (support[at] >= query.min_support && query.may_end(candidates.paths[at].back())) {
      ranking.offer(candidates.paths[at], candidates.scores[at], support[at]);
    }
  }
  return ranking;
}

std::vector<Episode> search_exactly(const EpisodeQuery& query, Executor& executor) {
  const Outlook outlook = look_ahead(query, executor);
  ScoredPaths best;
  if (query.min_support == 0) best = list_best_paths(query, outlook, executor);
  Ranking ranking = rank_candidates(query, best, executor);
  with_cohorts(query.table, executor,
               [&](auto cohorts) { rank_taken_paths(query, outlook, cohorts, ranking, executor); });
  return ranking.take();
}

}  // namespace seqsift::flow
