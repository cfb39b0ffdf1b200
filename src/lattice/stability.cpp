#include "lattice/stability.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>

#include "lattice/context.h"
#include "lattice/extents.h"
#include "lattice/lazy_context.h"
#include "lattice/list_builder.h"
#include "lattice/turns.h"

// A subset of an extent loses the intent if it is empty or lies inside a lower cover. Count it for
// the largest cover that holds it: it then lies inside that cover and inside none of the larger
// ones, which is the same question again on fewer rows. The terms are all positive, so the sum
// keeps its precision where stability rounds to 1.

namespace seqsift::lattice {
namespace {

// Terms this many powers of two below the largest cannot change a double.
constexpr int kPrecisionBits = 60;

// For one concept. Its count is #P-hard, so what takes longer may take any time.
constexpr std::size_t kMostSteps = std::size_t{1} << 30U;
constexpr std::size_t kStepsPerFamily = 256;

double power_of_half(Index exponent) {
  constexpr Index kVanishing = 1100;
  return std::ldexp(1.0, -static_cast<int>(std::min(exponent, kVanishing)));
}

class alignas(kWorkerAlignment) StabilityCounter {
 public:
  explicit StabilityCounter(Executor& executor) : builder_(executor) {}

  double log_stability(const Table& context, Indices rows) {
    if (rows.empty()) return std::numeric_limits<double>::infinity();
    builder_.select(context, rows, 0, static_cast<Index>(context.columns.size()), 0);
    const Family family = take_family();
    steps_ = 0;
    const Index delta = family.drops.empty() ? family.table.extent.support : family.drops.back();
    return delta - std::log2(unstable_share(family, delta, kPrecisionBits));
  }

 private:
  // An extent with its covers, smallest first, and the support that each lacks.
  struct Family {
    Table table;
    std::vector<Index> drops;
  };

  Family take_family() {
    Family family;
    for (const Extent& cover : builder_.find_covers(0)) {
      family.drops.push_back(builder_.extent().support - cover.support);
    }
    family.table = builder_.finish_sparse(true);
    steps_ += kStepsPerFamily + family.table.rows_of.values.size();
    return family;
  }

  // Times 2^scale. Each level spends at least one of `bits`, which bounds the recursion.
  double unstable_share(const Family& family, Index scale, int bits) {
    const Table& table = family.table;
    double share = power_of_half(table.extent.support - scale);
    for (Index cover = 0; cover < table.cover_count(); ++cover) {
      const Index drop = family.drops[cover] - scale;
      if (drop > static_cast<Index>(bits)) continue;
      if (steps_ > kMostSteps) {
        throw Error(
            "A concept has too many close lower covers for its exact stability. Use its bounds, "
            "`log_stability_lower` and `delta`.");
      }
      builder_.select(table, table.rows_of[cover], cover + 1, table.cover_count(), 0);
      share += power_of_half(drop) * stable_share(take_family(), bits - static_cast<int>(drop));
    }
    return share;
  }

  // A cover that lacks only rows which all the others hold is escaped independently of them.
  double stable_share(const Family& family, int bits) {
    const Table& table = family.table;
    const std::size_t count = table.cover_count();
    std::vector<Index> lacked_alone(count, 0);
    for (Index row = 0; row < table.rows.size(); ++row) {
      const Indices covers = table.columns_of[row];
      if (covers.size() + 1 != count) continue;
      const std::size_t held = std::accumulate(covers.begin(), covers.end(), std::size_t{0});
      lacked_alone[count * (count - 1) / 2 - held] += table.rows[row].weight;
    }
    std::vector<Index> independent;
    double share = 1;
    for (Index cover = 0; cover < count; ++cover) {
      if (lacked_alone[cover] != family.drops[cover]) continue;
      independent.push_back(cover);
      share *= 1 - power_of_half(family.drops[cover]);
    }
    if (independent.empty()) return 1 - unstable_share(family, 0, bits);
    if (independent.size() == count) return share;
    builder_.select(table, table.rows_of[independent[0]], 0, table.cover_count(), 0);
    builder_.drop_rows_outside(independent);
    return share * (1 - unstable_share(take_family(), 0, bits));
  }

  ListBuilder builder_;
  std::size_t steps_ = 0;
};

Table table_of(const Corpus& corpus, const Context& context, Executor& executor) {
  ListBuilder builder(executor);
  builder.load(corpus, context);
  builder.find_covers(0);
  return builder.finish_sparse(false);
}

// It has the lower covers of all the extents.
Table context_table(const Corpus& corpus, const Lists& extents, Executor& executor) {
  Index min_support = kNone;
  for (Index at = 0; at < extents.size(); ++at) {
    if (!extents[at].empty())
      min_support = std::min(min_support, corpus.extent_of(extents[at]).support);
  }
  const std::vector<Index> rows = rows_in_any(extents, corpus.row_count());
  const Limits limits;
  const auto mine = [&](std::size_t effort) {
    return table_of(corpus,
                    mine_context(corpus, rows, {min_support}, limits.with_effort(effort), executor),
                    executor);
  };
  const auto meet = [&](std::size_t effort) {
    LazyContext lazy(corpus, limits.with_effort(effort), executor);
    lazy.complete(extents);
    return table_of(corpus, lazy.context(), executor);
  };
  return take_turns(corpus, first_mining_for(extents.size(), corpus), mine, meet);
}

}  // namespace

std::vector<double> log_stabilities(const Corpus& corpus, const Lists& extents,
                                    Executor& executor) {
  const Table context = context_table(corpus, extents, executor);
  std::vector<StabilityCounter> counters(executor.workers(), StabilityCounter(executor));
  std::vector<double> result(extents.size());
  executor.start_progress(result.size());
  executor.for_each(result.size(), [&](std::size_t extent, std::size_t worker) {
    result[extent] = counters[worker].log_stability(context, extents[extent]);
    executor.advance();
  });
  return result;
}

}  // namespace seqsift::lattice
