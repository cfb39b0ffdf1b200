#include "lattice/lazy_lattice.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <unordered_set>
#include <utility>
#include <vector>

#include "lattice/extents.h"
#include "lattice/full_search.h"
#include "lattice/lazy_context.h"
#include "lattice/turns.h"

namespace seqsift::lattice {
namespace {

constexpr std::size_t kSampledBatches = 3;
// To complete one.
constexpr double kLeastStepsPerConcept = 8192;

// Each batch is spread over the lattice. Unless rows are a few runs, a small concept has a long and
// costly intent, so the large ones come first.
std::vector<std::vector<Index>> spread_batches(const Corpus& corpus, const Concepts& concepts) {
  const Index large = corpus.generalises_runs() ? 0 : corpus.sequence_count() / 2;
  std::array<std::vector<Index>, 2> groups;
  for (Index at = 0; at < concepts.support.size(); ++at) {
    groups[concepts.support[at] >= large ? 0 : 1].push_back(at);
  }
  const std::size_t size = std::clamp<std::size_t>(concepts.support.size() / 32, 16, 256);
  std::vector<std::vector<Index>> batches;
  for (const std::vector<Index>& group : groups) {
    const std::size_t first = batches.size();
    const std::size_t count = (group.size() + size - 1) / size;
    batches.resize(first + count);
    for (std::size_t at = 0; at < group.size(); ++at)
      batches[first + at % count].push_back(group[at]);
  }
  return batches;
}

class LazyLattice {
 public:
  LazyLattice(const Corpus& corpus, Index min_support, const Limits& limits, Executor& executor)
      : corpus_(corpus),
        min_support_(min_support),
        limits_(limits),
        executor_(executor),
        lazy_(corpus, limits, executor) {}

  std::optional<Concepts> build() {
    for (;;) {
      known_ = lazy_.column_count();
      const Context context = lazy_.context();
      const double size = estimate_concepts(corpus_, context, min_support_, limits_, executor_);
      if (size * kLeastStepsPerConcept > static_cast<double>(lazy_.effort_left())) {
        // This turn cannot finish, but more columns may show that no turn will.
        complete_columns(context);
        if (lazy_.column_count() == known_) throw OutOfEffort();
        continue;
      }
      std::optional<Concepts> concepts =
          concepts_of(corpus_, context, min_support_, limits_, executor_);
      if (concepts) complete_concepts(*concepts);
      if (lazy_.column_count() == known_) return concepts;
    }
  }

 private:
  bool is_out_of_date() const { return lazy_.column_count() > known_ + known_ / 4; }

  void complete_new(const Lists& extents) {
    Lists pending;
    for (Index at = 0; at < extents.size(); ++at) {
      if (done_.insert(corpus_.extent_of(extents[at]).key).second) pending.add(extents[at]);
    }
    lazy_.complete(pending);
  }

  // Each column is a concept too. The largest have the covers that add the most concepts.
  void complete_columns(const Context& context) {
    constexpr std::size_t kColumnsPerBatch = 16;
    std::vector<Context::Column> columns = context.columns;
    std::stable_sort(columns.begin(), columns.end(), Context::is_larger);
    Lists batch;
    for (const Context::Column& column : columns) {
      if (column.extent.support < min_support_ || is_out_of_date()) break;
      // That shows soon, if at all.
      if (limits_.effort - lazy_.effort_left() > 8 * first_meeting(corpus_)) throw OutOfEffort();
      batch.add(column.rows);
      if (batch.size() == kColumnsPerBatch) complete_new(std::exchange(batch, {}));
    }
    complete_new(batch);
  }

  void complete_concepts(const Concepts& concepts) {
    const std::vector<Index> starts(concepts.columns.starts.begin(), concepts.columns.starts.end());
    const StoredConcepts stored{concepts.support,
                                concepts.parent,
                                concepts.column,
                                {starts, concepts.columns.values},
                                {},
                                {}};
    const std::vector<std::vector<Index>> batches = spread_batches(corpus_, concepts);
    std::size_t cheapest = kAnyEffort;
    for (std::size_t number = 0; number < batches.size() && !is_out_of_date(); ++number) {
      // The batches are alike, so a few show whether the effort will last.
      const std::size_t left = lazy_.effort_left();
      if (number >= kSampledBatches && cheapest > left / (batches.size() - number)) {
        throw OutOfEffort();
      }
      complete_new(find_extents(corpus_, stored, batches[number], executor_));
      cheapest = std::min(cheapest, left - lazy_.effort_left());
    }
  }

  const Corpus& corpus_;
  Index min_support_;
  const Limits& limits_;
  Executor& executor_;
  LazyContext lazy_;
  // How many columns the current round began with.
  Index known_ = 0;
  // The keys of the complete concepts.
  std::unordered_set<Key> done_;
};

}  // namespace

std::optional<Concepts> build_lazily(const Corpus& corpus, Index min_support, const Limits& limits,
                                     Executor& executor) {
  return LazyLattice(corpus, min_support, limits, executor).build();
}

}  // namespace seqsift::lattice
