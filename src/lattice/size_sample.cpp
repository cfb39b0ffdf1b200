#include "lattice/size_sample.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <map>
#include <utility>

#include "core/random.h"
#include "lattice/errors.h"
#include "lattice/size_limit.h"

namespace seqsift::lattice {
namespace {

struct SizeEstimate {
  double concepts = 0;
  double edges = 0;
};

// Concepts with like numbers of rows and of open columns have subtrees of like size. Those with
// many rows are dear to visit, and get wider strata.
std::pair<double, double> stratum_of(const CoverTask& task) {
  const Table& table = *task.table;
  const auto rows = static_cast<double>(table.row_count(task.cover));
  const double open = table.live_columns[task.cover] - task.cover;
  const double per_octave = rows >= 512 ? 1 : 3;
  const auto rounded = [=](double count) {
    return std::floor(per_octave * std::log2(count)) / per_octave;
  };
  return {rounded(rows), rounded(open)};
}

// Goes down the tree with one concept for each stratum, which stands for all that it replaced.
// On average the estimate is right, whatever the strata.
SizeEstimate sample_size(std::vector<CoverTask> children, Index min_support, CoverTree& tree,
                         RandomStream random) {
  struct Delegate {
    CoverTask task{};
    double weight = 0;
  };
  std::map<std::pair<double, double>, Delegate> strata;
  SizeEstimate size;
  for (double weight = 1;;) {
    for (CoverTask& child : children) {
      Delegate& delegate = strata[stratum_of(child)];
      delegate.weight += weight;
      if (random.uniform() * delegate.weight < weight) delegate.task = std::move(child);
    }
    children.clear();
    if (strata.empty()) return size;
    const Delegate largest = std::move(strata.extract(std::prev(strata.end())).mapped());
    weight = largest.weight;
    tree.visit(largest.task, children, [&](Extent, const std::vector<Extent>& covers) {
      const auto is_frequent = [&](const Extent& cover) { return cover.support >= min_support; };
      size.concepts += weight;
      size.edges +=
          weight * static_cast<double>(std::count_if(covers.begin(), covers.end(), is_frequent));
    });
  }
}

}  // namespace

// Within a limit, an estimate over that limit is 1 or less on average, and so is the product of
// several. By Ville's inequality it then ever reaches kProof with a chance of 1 / kProof at most.
double estimate_below(const std::vector<CoverTask>& roots, Index min_support, const Limits& limits,
                      Executor& executor) {
  constexpr double kProof = 2e9;
  constexpr double kDoubtful = 0.1;
  constexpr std::uint64_t kMostSamples = 128;
  CoverTree tree(min_support, executor);
  double past_concepts = 1;
  double past_bytes = 1;
  double concepts = 0;
  for (std::uint64_t count = 1;; ++count) {
    const SizeEstimate size = sample_size(roots, min_support, tree, RandomStream(0, count));
    concepts += size.concepts;
    past_concepts *= size.concepts / static_cast<double>(limits.concepts);
    past_bytes *= lattice_bytes(size.concepts, size.edges) / static_cast<double>(limits.bytes);
    const double evidence = std::max(past_concepts, past_bytes);
    if (evidence >= kProof) throw TooManyConcepts();
    if (evidence < kDoubtful || count == kMostSamples) return concepts / static_cast<double>(count);
  }
}

}  // namespace seqsift::lattice
