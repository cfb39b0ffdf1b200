#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "flow/ant_assign.h"
#include "flow/ant_colony.h"
#include "flow/ant_guard.h"
#include "flow/ant_refine.h"
#include "flow/dissimilarity_views.h"
#include "glue.h"

using namespace seqsift;        // NOLINT
using namespace seqsift::ants;  // NOLINT

namespace {

template <typename T>
std::vector<Span<const T>> view_each(const Rcpp::List& vectors, Span<const T> (*view)(SEXP)) {
  std::vector<Span<const T>> views;
  for (SEXP vector : vectors) views.push_back(view(vector));
  return views;
}

// `encoded` comes from encode_features() in R, and must outlive the result.
Features features_of(const Rcpp::List& encoded) {
  const bool euclidean = Rcpp::as<std::string>(encoded["distance"]) == "euclidean";
  Features features(Rcpp::as<std::size_t>(encoded["rows"]), view_each(encoded["numbers"], doubles),
                    view_each(encoded["categories"], doubles),
                    euclidean ? Distance::kEuclidean : Distance::kGower);
  for (SEXP column : Rcpp::List(encoded["sets"])) {
    const Rcpp::List sets(column);
    features.add_sets(integers(sets["sizes"]), integers(sets["items"]));
  }
  return features;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_dissimilarities(const Rcpp::List& encoded, const Rcpp::List& control) {
  const Features features = features_of(encoded);
  const auto size = static_cast<int>(features.rows());
  auto result = new_unset<Rcpp::NumericMatrix>(size, size);
  Executor executor = executor_of(control);
  fill_dissimilarities(features, {result.begin(), features.rows()}, executor);
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::RawMatrix cpp_ant_view(const Rcpp::NumericMatrix& dissimilarities, const std::string& kind,
                             int neighbours, const Rcpp::List& control) {
  const auto size = static_cast<std::size_t>(dissimilarities.nrow());
  auto result = new_unset<Rcpp::RawMatrix>(dissimilarities.nrow(), dissimilarities.nrow());
  const Square<const double> base{dissimilarities.begin(), size};
  const Square<Level> out{result.begin(), size};
  Executor executor = executor_of(control);
  if (kind == "neighbours") {
    fill_neighbour_view(base, neighbours, out, executor);
  } else if (kind == "diffusion") {
    fill_diffusion_view(base, neighbours, out, executor);
  } else {
    fill_plain_view(base, out, executor);
  }
  return result;
}

// Draw d runs on view (d - 1) %% length(views) + 1, and gives a matrix with a row for each item: x,
// y, and its heap at each of the reaches.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_ant_colonies(const std::vector<int>& draws, const Rcpp::List& views,
                            const Rcpp::List& settings, double seed, const Rcpp::List& control) {
  const ColonySettings colony{Rcpp::as<std::size_t>(settings["ants"]),
                              static_cast<std::uint64_t>(Rcpp::as<double>(settings["moves"])),
                              Rcpp::as<int>(settings["radius"]), Rcpp::as<int>(settings["side"])};
  std::vector<Square<const Level>> squares;
  for (SEXP view : views) squares.push_back({RAW(view), static_cast<std::size_t>(Rf_nrows(view))});
  const auto reaches = Rcpp::as<std::vector<int>>(settings["reach"]);
  const std::size_t size = squares.front().size;

  Rcpp::List results(draws.size());
  std::vector<int*> slots;
  for (R_xlen_t at = 0; at < results.size(); ++at) {
    results[at] = Rcpp::IntegerMatrix(static_cast<int>(size), static_cast<int>(2 + reaches.size()));
    slots.push_back(INTEGER(results[at]));
  }
  Executor executor = executor_of(control);
  executor.start_progress(draws.size() * colony.radius);
  executor.for_each(draws.size(), [&](std::size_t at, std::size_t) {
    const std::size_t view = (draws[at] - 1) % squares.size();
    const std::vector<Cell> cells =
        run_colony(squares[view], colony, RandomStream(seed_of(seed), draws[at]), executor);
    for (std::size_t item = 0; item < size; ++item) {
      slots[at][item] = cells[item].x;
      slots[at][size + item] = cells[item].y;
    }
    for (std::size_t reading = 0; reading < reaches.size(); ++reading) {
      const std::vector<Label> heaps = read_heaps(cells, colony.side, reaches[reading]);
      std::copy(heaps.begin(), heaps.end(), slots[at] + (2 + reading) * size);
    }
  });
  return results;
}

// `model` holds the `known` rows, their `labels` and the number of `voters`.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_assign_rows(const Rcpp::List& encoded, const Rcpp::List& model,
                                 const Rcpp::List& control) {
  const Features known = features_of(model["known"]);
  const Ballot ballot(integers(model["labels"]), known.rows(), Rcpp::as<int>(model["voters"]));
  Executor executor = executor_of(control);
  return assign_rows(features_of(encoded), known, ballot, executor);
}

// `dissimilarities` has a row for each label, and a column for each row to assign. With `leave_out`
// those are the known rows themselves, and none votes for itself.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_vote(const Rcpp::NumericMatrix& dissimilarities, SEXP labels, int voters,
                          bool leave_out, const Rcpp::List& control) {
  const auto known = static_cast<std::size_t>(dissimilarities.nrow());
  const auto rows = static_cast<std::size_t>(dissimilarities.ncol());
  const double* columns = dissimilarities.begin();
  Executor executor = executor_of(control);
  const auto label_of = [&](std::size_t row, Ballot& ballot, std::vector<float>& values) {
    values.assign(columns + row * known, columns + (row + 1) * known);
    if (leave_out) values.at(row) = std::numeric_limits<float>::quiet_NaN();
    return ballot.vote(values);
  };
  return label_rows(rows, Ballot(integers(labels), known, voters), executor, label_of);
}

// [[Rcpp::export(rng = false)]]
bool cpp_columns_depend(const Rcpp::List& encoded, double seed, const Rcpp::List& control) {
  Executor executor = executor_of(control);
  return columns_depend(features_of(encoded), seed_of(seed), executor);
}

// [[Rcpp::export(rng = false)]]
bool cpp_columns_have_valleys(const Rcpp::List& numbers, double seed, const Rcpp::List& control) {
  Executor executor = executor_of(control);
  return columns_have_valleys(view_each(numbers, doubles), seed_of(seed), executor);
}

// `columns` has `numbers` and `categories`. Gives the labels and score of each partition.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_refine_partitions(const Rcpp::List& columns, const Rcpp::List& partitions,
                                 const Rcpp::List& control) {
  Executor executor = executor_of(control);
  const MixtureColumns mixture = mixture_columns(
      view_each(columns["numbers"], doubles), view_each(columns["categories"], doubles), executor);
  Rcpp::List results;
  for (const Refinement& fit :
       refine_partitions(mixture, view_each(partitions, integers), executor)) {
    results.push_back(
        Rcpp::List::create(Rcpp::Named("labels") = fit.labels, Rcpp::Named("score") = fit.score));
  }
  return results;
}
