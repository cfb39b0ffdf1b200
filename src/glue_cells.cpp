#include "glue.h"
#include "markov/likelihood.h"

namespace {

using namespace seqsift::markov;

Rcpp::List cell_table(const Tally& tally, int depth, seqsift::Executor& executor) {
  const CellIndex& index = *tally.index;
  const std::size_t size = index.end(depth) - 1;
  executor.checkpoint();
  auto order = seqsift::new_integers(size), state = seqsift::new_integers(size);
  auto context = seqsift::new_integers(size), shorter = seqsift::new_integers(size);
  executor.checkpoint();
  auto count = seqsift::new_doubles(size), context_count = seqsift::new_doubles(size);
  for (int k = 0; k <= depth; ++k) {
    for (CellId cell = index.begin(k); cell < index.end(k); ++cell) {
      if (cell % 65536 == 0) executor.checkpoint();
      const R_xlen_t row = cell - 1;
      order[row] = k;
      state[row] = index[cell].state;
      context[row] = static_cast<int>(index[cell].context);
      shorter[row] = static_cast<int>(index[cell].shorter);
      count[row] = tally.cell[cell];
      context_count[row] = tally.context[index[cell].context];
    }
  }
  using Rcpp::Named;
  return Rcpp::List::create(Named("order") = order, Named("state") = state,
                            Named("context") = context, Named("shorter") = shorter,
                            Named("count") = count, Named("context_count") = context_count);
}

Rcpp::List order_table(const Tally& tally, seqsift::Executor& executor) {
  const R_xlen_t size = tally.depth + 1;
  Rcpp::IntegerVector order(size);
  Rcpp::LogicalVector candidate(size);
  Rcpp::NumericVector aic(size), bic(size), aicc(size);
  const std::vector<double> log_likelihood = Chain(tally, executor).log_likelihood;
  const std::vector<double> parameters = seen_parameters(tally);
  for (int k = 0; k <= tally.depth; ++k) {
    order[k] = k;
    candidate[k] = is_candidate(k, parameters[k], tally.observations());
    const auto score = [&](Criterion criterion) {
      return penalty(criterion, parameters[k], tally.observations()) - 2 * log_likelihood[k];
    };
    aic[k] = score(Criterion::kAic);
    bic[k] = score(Criterion::kBic);
    aicc[k] = score(Criterion::kAicc);
  }
  using Rcpp::Named;
  return Rcpp::List::create(Named("order") = order, Named("log_likelihood") = log_likelihood,
                            Named("parameters") = parameters, Named("aic") = aic,
                            Named("bic") = bic, Named("aicc") = aicc,
                            Named("candidate") = candidate);
}

}  // namespace

// See count_cells() in R.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_count_cells(const Rcpp::List& sequences, SEXP weights, int max_order, bool windows,
                           bool only_candidates, const Rcpp::List& control) {
  const seqsift::SequenceStore store = seqsift::store_of(sequences);
  seqsift::Executor executor = seqsift::executor_of(control);
  const CellIndex index(store, max_order, executor);
  const seqsift::Span<const double> weight = seqsift::doubles(weights);
  Tally tally = windows ? Tally(index) : tally_all(index, weight, executor);
  if (windows) {
    for (std::size_t window = 0; window < store.size(); ++window) {
      const auto leaves = index.leaves(window);
      if (!leaves.empty()) tally.cell[leaves[leaves.size() - 1]] += weight[window];
    }
    tally.roll_up();
  }
  const int depth =
      only_candidates ? deepest_candidate(seen_parameters(tally), tally.observations()) : max_order;
  return Rcpp::List::create(Rcpp::Named("cells") = cell_table(tally, depth, executor),
                            Rcpp::Named("orders") = order_table(tally, executor),
                            Rcpp::Named("observations") = tally.observations());
}
