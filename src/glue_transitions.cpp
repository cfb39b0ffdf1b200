#include <cmath>

#include "glue.h"
#include "subgroups/bootstrap.h"
#include "subgroups/comparison.h"

// `problem` comes from comparison_problem() in R.

namespace {

using namespace seqsift;
using namespace seqsift::subgroups;
using markov::CellId;
using Rcpp::Named;

Comparison comparison_of(const Rcpp::List& problem) {
  return {{integers(problem["inside"]), integers(problem["outside"])}, doubles(problem["weights"])};
}

double nan_as_missing(double value) { return std::isnan(value) ? NA_REAL : value; }

// A row for each of the contexts, with its oldest state first.
Rcpp::IntegerMatrix states_of(const markov::CellIndex& index, const std::vector<CellId>& contexts) {
  Rcpp::IntegerMatrix states(static_cast<int>(contexts.size()), index.max_order());
  for (int row = 0; row < states.nrow(); ++row) {
    CellId cell = contexts[row];
    for (int column = index.max_order(); column-- > 0; cell = index[cell].context) {
      states(row, column) = index[cell].state;
    }
  }
  return states;
}

}  // namespace

// See compare_cells() in R.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compare_cells(const Rcpp::List& problem, const Rcpp::List& control) {
  const SequenceStore store = store_of(problem["sequences"]);
  Executor executor = executor_of(control);
  const markov::CellIndex index(store, Rcpp::as<int>(problem["order"]), executor);
  const ComparedCells compared(index, comparison_of(problem), executor);
  const std::vector<KeyedRow> ranked = compared.ranked(executor);

  std::vector<int> context_number(index.begin(index.max_order()), 0);
  for (const KeyedRow& cell : ranked) context_number[index[cell.row].context] = 1;
  std::vector<CellId> contexts;
  for (CellId context = 0; context < context_number.size(); ++context) {
    if (context_number[context] == 0) continue;
    contexts.push_back(context);
    context_number[context] = static_cast<int>(contexts.size());
  }
  const auto column = [&](auto value_of) {
    executor.checkpoint();
    constexpr int kType = Rcpp::traits::r_sexptype_traits<decltype(value_of(0))>::rtype;
    auto values = new_unset<Rcpp::Vector<kType>>(ranked.size());
    auto* next = values.begin();
    for (const KeyedRow& cell : ranked) *next++ = value_of(cell.row);
    return values;
  };
  const auto counts = [&](std::size_t side) {
    return column([&](CellId cell) { return compared.count(side, cell); });
  };
  const auto probabilities = [&](std::size_t side) {
    return column([&](CellId cell) { return nan_as_missing(compared.probability(side, cell)); });
  };
  const Rcpp::List table = Rcpp::List::create(
      Named("cell") = column([](int cell) { return cell; }),
      Named("context") = column([&](CellId cell) { return context_number[index[cell].context]; }),
      Named("state") = column([&](CellId cell) { return index[cell].state; }),
      Named("count_inside") = counts(0), Named("count_outside") = counts(1),
      Named("probability_inside") = probabilities(0),
      Named("probability_outside") = probabilities(1),
      Named("difference") = column([&](CellId cell) {
        return nan_as_missing(compared.probability(0, cell) - compared.probability(1, cell));
      }),
      Named("contribution") = column([&](CellId cell) { return compared.contribution(cell); }));
  return Rcpp::List::create(Named("table") = table, Named("contexts") = states_of(index, contexts));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_bootstrap_differences(const Rcpp::List& problem, double seed, SEXP draws,
                                     const Rcpp::List& control) {
  const SequenceStore store = store_of(problem["sequences"]);
  Executor executor = executor_of(control);
  const markov::CellIndex index(store, Rcpp::as<int>(problem["order"]), executor);
  return Rcpp::wrap(bootstrap_differences(index, comparison_of(problem),
                                          integers(problem["persons"]), integers(problem["cells"]),
                                          seed_of(seed), integers(draws), executor));
}

// A row for each cell. `draws` is a list of at least one result of the function above.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_percentile_intervals(const Rcpp::List& draws, double level,
                                             const Rcpp::List& control) {
  std::vector<Span<const double>> views;
  for (SEXP draw : draws) views.push_back(doubles(draw));
  Executor executor = executor_of(control);
  const auto intervals = percentile_intervals(views, level, executor);
  Rcpp::NumericMatrix bounds(static_cast<int>(intervals.size()), 2);
  for (int cell = 0; cell < bounds.nrow(); ++cell) {
    for (int end = 0; end < 2; ++end) bounds(cell, end) = nan_as_missing(intervals[cell][end]);
  }
  return bounds;
}
