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

// The concepts of the frequent patterns alone are all in the lattice, so they may show that it
// passes the limits. Mines from the support `frequent` down, and leaves there the first that
// failed.
void refuse_if_hopeless(const Corpus& corpus, Index min_support, Index& frequent,
                        const Limits& limits, Executor& executor) {
  const std::vector<Index> rows = corpus.all_rows();
  for (; frequent > min_support; frequent /= 2) {
    const Context part = mine_context(corpus, rows, {frequent}, limits, executor);
    estimate_concepts(corpus, part, min_support, limits, executor);
  }
}

std::optional<Concepts> try_building(const Corpus& corpus, Index min_support, const Limits& limits,
                                     Executor& executor) {
  const auto mine = [&](std::size_t effort) {
    const std::vector<Index> rows = corpus.all_rows();
    const Context context =
        mine_context(corpus, rows, {min_support}, limits.with_effort(effort), executor);
    return concepts_of(corpus, context, min_support, limits, executor);
  };
  Index frequent = corpus.sequence_count() / 2;
  const auto meet = [&](std::size_t effort) {
    if (!corpus.alphabet.is_flat()) {
      return build_lazily(corpus, min_support, limits.with_effort(effort), executor);
    }
    // Mining plain states always ends, so this turn only looks for a reason not to wait.
    refuse_if_hopeless(corpus, min_support, frequent, limits.with_effort(effort / 2), executor);
    throw OutOfEffort();
  };
  // A lattice mostly has very many concepts, so mining gets a long first try.
  const std::size_t first_mining = first_meeting(corpus) / 2 * (corpus.alphabet.is_flat() ? 1 : 4);
  return take_turns(corpus, first_mining, mine, meet);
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
