#include "lattice/lazy_lattice.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <unordered_set>
#include <vector>

#include "lattice/extents.h"
#include "lattice/full_search.h"
#include "lattice/lazy_context.h"

namespace seqsift::lattice {
namespace {

constexpr std::size_t kSampledBatches = 3;

// Each batch is spread over the lattice, where one that is too large shows soonest. Unless rows are
// a few runs, a small concept has a long and costly intent, so the large ones come first.
std::vector<std::vector<Index>> spread_batches(const Corpus& corpus, const Concepts& concepts) {
  constexpr std::size_t kBatch = 256;
  const Index large = corpus.generalises_runs() ? 0 : corpus.sequence_count() / 2;
  std::array<std::vector<Index>, 2> groups;
  for (Index at = 0; at < concepts.support.size(); ++at) {
    groups[concepts.support[at] >= large ? 0 : 1].push_back(at);
  }
  std::vector<std::vector<Index>> batches;
  for (const std::vector<Index>& group : groups) {
    const std::size_t first = batches.size();
    const std::size_t count = (group.size() + kBatch - 1) / kBatch;
    batches.resize(first + count);
    for (std::size_t at = 0; at < group.size(); ++at)
      batches[first + at % count].push_back(group[at]);
  }
  return batches;
}

// Completes the concepts whose keys are not `done`, until the lattice is out of date.
void complete_some(const Corpus& corpus, const Concepts& concepts, LazyContext& lazy,
                   std::unordered_set<Key>& done, Executor& executor) {
  const std::vector<Index> starts(concepts.columns.starts.begin(), concepts.columns.starts.end());
  const StoredConcepts stored{concepts.support,
                              concepts.parent,
                              concepts.column,
                              {starts, concepts.columns.values},
                              {},
                              {}};
  const Index most_columns = lazy.column_count() + lazy.column_count() / 4;
  const std::vector<std::vector<Index>> batches = spread_batches(corpus, concepts);
  std::size_t cheapest = kAnyEffort;
  for (std::size_t number = 0; number < batches.size(); ++number) {
    // The batches are alike, so a few show whether the effort will last.
    const std::size_t left = lazy.effort_left();
    if (number >= kSampledBatches && cheapest > left / (batches.size() - number)) {
      throw OutOfEffort();
    }
    const Lists extents = find_extents(corpus, stored, batches[number], executor);
    Lists pending;
    for (Index at = 0; at < extents.size(); ++at) {
      if (done.insert(corpus.extent_of(extents[at]).key).second) pending.add(extents[at]);
    }
    lazy.complete(pending);
    cheapest = std::min(cheapest, left - lazy.effort_left());
    if (lazy.column_count() > most_columns) return;
  }
}

}  // namespace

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

}  // namespace seqsift::lattice
