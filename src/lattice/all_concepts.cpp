#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_set>
#include <utility>
#include <vector>

#include "lattice/concepts.h"
#include "lattice/errors.h"
#include "lattice/extents.h"
#include "lattice/full_search.h"
#include "lattice/lazy_context.h"
#include "lattice/numbering.h"
#include "lattice/size_limit.h"
#include "lattice/turns.h"

// The ways to get the context of a whole lattice, or to learn early that it is too large.

namespace seqsift::lattice {
namespace {

// Nothing if two keys collide.
std::optional<Concepts> concepts_of(const Corpus& corpus, const Context& context, Index min_support,
                                    const Limits& limits, Executor& executor) {
  std::vector<ConceptBlock> blocks;
  const bool top_has_pattern =
      log_all_concepts(corpus, context, min_support, limits, blocks, executor);
  std::optional<Concepts> concepts = number_concepts(blocks, context, min_support, executor);
  if (concepts) concepts->top_has_pattern = top_has_pattern;
  return concepts;
}

// The first try, in the units of Context::effort.
std::size_t first_effort(const Corpus& corpus) { return (1U << 26U) + 64 * corpus.text.size(); }

std::optional<Context> try_mining(const Corpus& corpus, Index min_support, const Limits& limits,
                                  Executor& executor) {
  const std::vector<Index> rows = corpus.all_rows();
  try {
    return mine_context(corpus, rows, {min_support}, limits, executor);
  } catch (const OutOfEffort&) {
    return std::nullopt;
  }
}

// Mining can take very long where the lattice is far too large anyway. The concepts of the frequent
// patterns alone are all in the lattice, so whenever mining drags on, see whether those already
// pass the limits.
Context mine_unless_hopeless(const Corpus& corpus, Index min_support, Limits limits,
                             Executor& executor) {
  constexpr std::size_t kGrowth = 8;
  Index frequent = corpus.sequence_count() / 2;
  std::optional<Context> part;
  for (limits.effort = first_effort(corpus);; limits.effort *= kGrowth) {
    if (std::optional<Context> all = try_mining(corpus, min_support, limits, executor)) {
      return std::move(*all);
    }
    const bool was_short_of_goal = frequent > min_support;
    for (; frequent > min_support; frequent /= 2) {
      std::optional<Context> larger = try_mining(corpus, frequent, limits, executor);
      if (!larger) break;
      part = std::move(larger);
    }
    // So close to the goal, the check costs as much as the lattice, and mining is likely to end.
    if (!part || (was_short_of_goal && frequent <= min_support)) continue;
    std::vector<ConceptBlock> blocks;
    log_all_concepts(corpus, *part, min_support, limits, blocks, executor);
    part.reset();
  }
}

// Completes the concepts whose keys are not `done`, until the lattice is out of date. Each batch is
// spread over the lattice, where one that is too large shows soonest.
void complete_some(const Corpus& corpus, const Concepts& concepts, LazyContext& lazy,
                   std::unordered_set<Key>& done, Executor& executor) {
  constexpr Index kBatch = 256;
  const std::vector<Index> starts(concepts.columns.starts.begin(), concepts.columns.starts.end());
  const StoredConcepts stored{concepts.support,
                              concepts.parent,
                              concepts.column,
                              {starts, concepts.columns.values},
                              {},
                              {}};
  const auto count = static_cast<Index>(concepts.support.size());
  const Index stride = 1 + count / kBatch;
  const Index most_columns = lazy.column_count() + lazy.column_count() / 4;
  for (Index first = 0; first < stride; ++first) {
    std::vector<Index> batch;
    for (Index at = first; at < count; at += stride) batch.push_back(at);
    const Lists extents = find_extents(corpus, stored, batch, executor);
    Lists pending;
    for (Index at = 0; at < extents.size(); ++at) {
      if (done.insert(corpus.extent_of(extents[at]).key).second) pending.add(extents[at]);
    }
    lazy.complete(pending);
    if (lazy.column_count() > most_columns) return;
  }
}

std::optional<Concepts> build_lazily(const Corpus& corpus, Index min_support, const Limits& limits,
                                     Executor& executor) {
  LazyContext lazy(corpus, limits, executor);
  std::unordered_set<Key> done;
  for (;;) {
    const Index known = lazy.column_count();
    std::optional<Concepts> concepts =
        concepts_of(corpus, lazy.context(), min_support, limits, executor);
    if (concepts) complete_some(corpus, *concepts, lazy, done, executor);
    if (lazy.column_count() == known) return concepts;
  }
}

std::optional<Concepts> try_building(const Corpus& corpus, Index min_support, const Limits& limits,
                                     Executor& executor) {
  const auto finish = [&](const Context& context) {
    return concepts_of(corpus, context, min_support, limits, executor);
  };
  if (!corpus.generalises_runs()) {
    return finish(mine_unless_hopeless(corpus, min_support, limits, executor));
  }
  const std::vector<Index> rows = corpus.all_rows();
  const auto mine = [&](std::size_t effort) {
    return finish(mine_context(corpus, rows, {min_support}, limits.with_effort(effort), executor));
  };
  const auto meet = [&](std::size_t effort) {
    return build_lazily(corpus, min_support, limits.with_effort(effort), executor);
  };
  // A lattice mostly has very many concepts, so mining gets a long first try.
  return take_turns(corpus, 4 * first_effort(corpus), limits.turns, mine, meet);
}

}  // namespace

Concepts build_lattice(Corpus& corpus, Index min_support, const Limits& limits,
                       Executor& executor) {
  refuse_if_exponential(corpus, min_support, limits, executor);
  for (std::uint64_t attempt = 1;; ++attempt) {
    if (std::optional<Concepts> concepts = try_building(corpus, min_support, limits, executor)) {
      return std::move(*concepts);
    }
    corpus.draw_keys(attempt);
  }
}

}  // namespace seqsift::lattice
