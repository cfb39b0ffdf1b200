#include "markov/tally.h"

#include <functional>
#include <utility>
#include <vector>

namespace seqsift::markov {

void add_sequence(Tally& tally, std::size_t sequence, double weight, bool with_first) {
  const CellIndex& index = *tally.index;
  double* const counts = tally.cell.data();
  for (const CellId leaf : index.leaves(sequence)) counts[leaf] += weight;
  if (with_first) tally.first[static_cast<std::size_t>(index.first_state(sequence))] += weight;
}

Tally tally_all(const CellIndex& index, Span<const double> weights, Executor& executor) {
  const SequenceStore& store = index.store();
  // The parts follow the data and not the threads, so neither does the rounding of weights.
  const std::size_t part_count = std::clamp<std::size_t>(
      store.codes().size() / (32 * std::size_t{index.end(index.max_order())} + 100000), 1, 8);
  std::vector<Tally> parts;
  while (parts.size() < part_count) parts.emplace_back(index);
  executor.for_each(part_count, [&](std::size_t part, std::size_t) {
    const std::size_t end = store.size() * (part + 1) / part_count;
    for (std::size_t sequence = store.size() * part / part_count; sequence < end; ++sequence) {
      if (sequence % 256 == 0) executor.checkpoint();
      const double weight = weights.empty() ? 1 : weights[sequence];
      if (weight > 0) add_sequence(parts[part], sequence, weight, true);
    }
  });
  for (std::size_t part = 1; part < part_count; ++part) {
    for (const auto array : Tally::arrays()) {
      Buffer<double>& sums = parts[0].*array;
      std::transform(sums.begin(), sums.end(), (parts[part].*array).begin(), sums.begin(),
                     std::plus<>());
    }
  }
  executor.checkpoint();
  parts[0].roll_up();
  executor.checkpoint();
  return std::move(parts[0]);
}

}  // namespace seqsift::markov
