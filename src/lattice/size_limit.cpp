#include "lattice/size_limit.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <vector>

#include "lattice/errors.h"
#include "lattice/sorting.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {

void refuse_if_too_large(std::size_t concepts, std::size_t edges, const Limits& limits) {
  const auto bytes = static_cast<std::size_t>(
      lattice_bytes(static_cast<double>(concepts), static_cast<double>(edges)));
  // R numbers the edges with integers.
  if (concepts > limits.concepts || bytes > limits.bytes || concepts + edges >= kNone / 2) {
    throw TooManyConcepts();
  }
}

// Sorts columns into chains, such that each way to take the first few of every chain has its own
// intersection. The product of the choices is then a lower bound on the concepts.
void refuse_if_exponential(const Corpus& corpus, Index min_support, const Limits& limits,
                           Executor& executor) {
  const Index count = corpus.sequence_count();
  if (!corpus.has_long_rows() || min_support >= count / 2) return;
  std::optional<Context> common = mine_briefly(corpus, count - count / 4, {}, executor);
  if (!common) return;
  sort_in_parallel(common->columns, Context::is_larger, executor);

  Pacer pacer(executor);
  // The rows in all chosen columns.
  std::vector<Index> shared = corpus.all_rows();
  std::vector<Index> kept;
  // For each column of a chain, a row that is in all earlier columns and in all other chains.
  std::vector<std::vector<Index>> chains;
  std::size_t concepts = 1;
  for (const Context::Column& column : common->columns) {
    const Indices rows = column.rows;
    const auto lacks_a_row = [&](const std::vector<Index>& chain) {
      pacer.count(chain.size());
      return std::any_of(chain.begin(), chain.end(), [&](Index row) {
        return !std::binary_search(rows.begin(), rows.end(), row);
      });
    };
    auto chain = std::find_if(chains.begin(), chains.end(), lacks_a_row);
    if (chain != chains.end() && std::any_of(chain + 1, chains.end(), lacks_a_row)) continue;
    kept.clear();
    std::set_intersection(shared.begin(), shared.end(), rows.begin(), rows.end(),
                          std::back_inserter(kept));
    pacer.count(shared.size() + rows.size());
    if (kept.size() == shared.size() || corpus.extent_of(kept).support < min_support) continue;
    if (chain == chains.end()) chain = chains.emplace(chain);
    chain->push_back(*std::mismatch(kept.begin(), kept.end(), shared.begin()).second);
    shared.swap(kept);
    concepts += concepts / chain->size();
    refuse_if_too_large(concepts, 0, limits);
  }
}

}  // namespace seqsift::lattice
