#include "markov/likelihood.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace seqsift::markov {

Chain::Chain(const Tally& tally, Executor& executor)
    : probability(tally.cell.size(), 0), log_step(tally.cell.size(), 0) {
  const CellIndex& index = *tally.index;
  executor.checkpoint();
  probability[kRoot] = 1;
  double sum = 0;
  for (int order = 0; order <= tally.depth; ++order) {
    // Raising the order rescores just the observations that reach it.
    double gain = 0;
    for (CellId cell = index.begin(order); cell < index.end(order); ++cell) {
      if (cell % 65536 == 0) executor.checkpoint();
      __builtin_prefetch(&probability[index[std::min(cell + 32, index.end(order) - 1)].shorter]);
      if (tally.cell[cell] <= 0) continue;
      probability[cell] = tally.cell[cell] / tally.context[index[cell].context];
      log_step[cell] = std::log(probability[cell] / probability[index[cell].shorter]);
      gain += tally.cell[cell] * log_step[cell];
    }
    log_likelihood.push_back(sum += gain);
  }
}

double penalty(Criterion criterion, double parameters, double observations) {
  const double spare = observations - parameters - 1;
  switch (criterion) {
    case Criterion::kAic:
      return 2 * parameters;
    case Criterion::kBic:
      return parameters * std::log(observations);
    case Criterion::kAicc:
      return spare > 0 ? 2 * parameters + 2 * parameters * (parameters + 1) / spare
                       : std::numeric_limits<double>::quiet_NaN();
    default:
      return 0;
  }
}

int deepest_candidate(const std::vector<double>& parameters, double observations) {
  int order = static_cast<int>(parameters.size()) - 1;
  while (!is_candidate(order, parameters[order], observations)) --order;
  return order;
}

std::vector<double> seen_parameters(const Tally& tally) {
  const CellIndex& index = *tally.index;
  std::vector<double> parameters;
  for (int order = 0; order <= tally.depth; ++order) {
    const auto contexts = std::count_if(tally.context.data() + index.begin(order - 1),
                                        tally.context.data() + index.end(order - 1),
                                        [](double count) { return count > 0; });
    parameters.push_back(static_cast<double>(contexts) * (index.store().state_count() - 1));
  }
  return parameters;
}

}  // namespace seqsift::markov
