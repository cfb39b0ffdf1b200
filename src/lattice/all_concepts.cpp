#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "lattice/concepts.h"
#include "lattice/errors.h"
#include "lattice/full_search.h"
#include "lattice/lazy_lattice.h"
#include "lattice/size_limit.h"
#include "lattice/turns.h"

// The ways to get the context of a whole lattice, or to learn early that it is too large.

namespace seqsift::lattice {
namespace {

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
std::optional<Concepts> build_unless_hopeless(const Corpus& corpus, Index min_support,
                                              Limits limits, Executor& executor) {
  constexpr std::size_t kGrowth = 8;
  // So many take as long as a step of mining.
  constexpr std::size_t kLazySteps = 4;
  const Index half = corpus.sequence_count() / 2;
  Index frequent = half;
  int turns = 0;
  for (limits.effort = first_effort(corpus);; limits.effort *= kGrowth) {
    if (const std::optional<Context> all = try_mining(corpus, min_support, limits, executor)) {
      return concepts_of(corpus, *all, min_support, limits, executor);
    }
    std::optional<Context> part;
    const bool was_short_of_goal = frequent > min_support;
    for (; frequent > min_support; frequent /= 2) {
      std::optional<Context> larger = try_mining(corpus, frequent, limits, executor);
      if (!larger) break;
      part = std::move(larger);
    }
    // So close to the goal, the check costs as much as the lattice, and mining is likely to end.
    if (part && (frequent > min_support || !was_short_of_goal)) {
      std::vector<ConceptBlock> blocks;
      log_all_concepts(corpus, *part, min_support, limits, blocks, executor);
    }
    if (frequent < half || corpus.alphabet.is_flat()) continue;
    // Even the frequent patterns are too many, as where dozens of items are recorded together.
    try {
      return build_lazily(corpus, min_support, limits.with_effort(kLazySteps * limits.effort),
                          executor);
    } catch (const TooManyPatterns&) {
      if (++turns == limits.turns) throw;
    }
  }
}

std::optional<Concepts> try_building(const Corpus& corpus, Index min_support, const Limits& limits,
                                     Executor& executor) {
  if (!corpus.generalises_runs()) {
    return build_unless_hopeless(corpus, min_support, limits, executor);
  }
  const std::vector<Index> rows = corpus.all_rows();
  const auto mine = [&](std::size_t effort) {
    const Context context =
        mine_context(corpus, rows, {min_support}, limits.with_effort(effort), executor);
    return concepts_of(corpus, context, min_support, limits, executor);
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
