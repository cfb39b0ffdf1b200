#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "lattice/concepts.h"
#include "lattice/errors.h"
#include "lattice/lazy_context.h"
#include "lattice/leaders.h"
#include "lattice/stable_search.h"
#include "lattice/turns.h"

// The whole context is seldom needed. These are the ways to get just enough of it.

namespace seqsift::lattice {
namespace {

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
    const StableSearch search(corpus, *context, 1, executor);
    // Rounds that find nothing are quick. Once delta is small, the first that finds something may
    // find very many.
    for (;; min_delta -= min_delta > 1 + count / 32 ? min_delta / 2 : (min_delta + 7) / 8) {
      Leaders leaders(top, min_delta);
      if (!search.run(min_support, leaders, executor)) break;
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
  std::size_t last_effort = (1U << 21U) + corpus.mining_cost() * corpus.text.size() *
                                              std::min<Index>(corpus.min_length, 8);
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
    StableSearch(corpus, context, min_delta, executor).run(min_delta, leaders, executor);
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

Concepts search_by_mining(const Corpus& corpus, Index top, Limits limits, Executor& executor) {
  // The search of the columns takes longer than their mining, so their size counts as effort too.
  const bool is_short_of_effort = limits.effort < limits.bytes / 3;
  if (is_short_of_effort) limits.bytes = 3 * limits.effort;
  if (corpus.has_long_rows() && !corpus.generalises_runs()) {
    std::optional<Concepts> concepts = search_frequent_patterns(corpus, top, limits, executor);
    if (concepts) return std::move(*concepts);
  }
  try {
    return search_in_rounds(corpus, top, limits, executor);
  } catch (const TooManyPatterns&) {
    if (is_short_of_effort) throw OutOfEffort();
    throw;
  }
}

// Once the leaders of a lazy context all have their true covers, they are the true leaders: any
// other stable concept lies inside a cover of one of them. A high bar keeps the false leaders few.
Concepts search_lazily(const Corpus& corpus, Index top, const Limits& limits, Executor& executor) {
  LazyContext lazy(corpus, limits, executor);
  for (Index min_delta = corpus.sequence_count() / 2 + 1;;) {
    const StableSearch search(corpus, lazy.context(), 1, executor);
    for (;; min_delta -= (min_delta + 3) / 4) {
      Leaders leaders(top, min_delta);
      search.run(min_delta, leaders, executor);
      Concepts concepts = leaders.take_concepts();
      if (lazy.refine(concepts.columns)) break;
      if (concepts.support.size() == top || min_delta == 1) return concepts;
    }
  }
}

}  // namespace

Concepts find_stable_concepts(const Corpus& corpus, Index top, const Limits& limits,
                              Executor& executor) {
  const auto mine = [&](std::size_t effort) {
    return search_by_mining(corpus, top, limits.with_effort(effort), executor);
  };
  const auto meet = [&](std::size_t effort) {
    return search_lazily(corpus, top, limits.with_effort(effort), executor);
  };
  // A very large `top` only asks for all, which may be few.
  constexpr Index kMostExpected = 100'000;
  return take_turns(corpus, first_mining_for(std::min(top, kMostExpected), corpus), mine, meet);
}

}  // namespace seqsift::lattice
