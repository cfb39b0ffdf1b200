// Reads a finished sequences object.

#include <algorithm>
#include <vector>

#include "glue_input.h"

using namespace seqsift;

// The number of elements that are not gaps, by sequence.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_observed_lengths(const Rcpp::List& sequences) {
  const SequenceStore store = store_of(sequences);
  auto lengths = new_integers(store.size());
  int* const length = lengths.begin();
  std::copy_n(integers(sequences["lengths"]).begin(), store.size(), length);
  const auto codes = store.codes();
  for (std::size_t at = 0, sequence = 0; at < codes.size(); ++at) {
    if (!is_gap(codes[at])) continue;
    while (store.offset(sequence + 1) <= at) ++sequence;
    --length[sequence];
  }
  return lengths;
}

// Whether all are NA or from 1 to `states`.
// [[Rcpp::export(rng = false)]]
bool cpp_are_codes(SEXP codes, int states) {
  const auto values = integers(codes);
  return std::all_of(values.begin(), values.end(), [states](std::int32_t code) {
    return (code >= 1 && code <= states) || code == input::kMissing;
  });
}

// The codes of the chosen sequences, end to end.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_take_sequences(const Rcpp::List& sequences, SEXP chosen) {
  const auto store = store_of(sequences);
  std::size_t total = 0;
  for (const std::int32_t number : integers(chosen)) {
    if (number < 1 || static_cast<std::size_t>(number) > store.size()) {
      throw Error("There is no such sequence.");
    }
    total += store[static_cast<std::size_t>(number - 1)].size();
  }
  auto codes = new_integers(total);
  int* next = codes.begin();
  for (const std::int32_t number : integers(chosen)) {
    const auto sequence = store[static_cast<std::size_t>(number - 1)];
    next = std::copy(sequence.begin(), sequence.end(), next);
  }
  return codes;
}

// A character vector for each sequence.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_state_vectors(const Rcpp::List& sequences) {
  const auto store = store_of(sequences);
  const SEXP* states = STRING_PTR_RO(sequences["states"]);
  auto executor = interruptible();
  Rcpp::List vectors(store.size());
  for (std::size_t number = 0; number < store.size(); ++number) {
    const auto codes = store[number];
    if (number % 64 == 0) executor.checkpoint();
    SEXP vector = Rf_allocVector(STRSXP, static_cast<R_xlen_t>(codes.size()));
    SET_VECTOR_ELT(vectors, static_cast<R_xlen_t>(number), vector);
    for_each_index(codes.size(), executor, [&](std::size_t at) {
      SET_STRING_ELT(vector, static_cast<R_xlen_t>(at),
                     is_gap(codes[at]) ? NA_STRING : states[codes[at] - 1]);
    });
  }
  return vectors;
}

// The columns of write_positions(), each with the attributes of the factor `model`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_position_columns(const Rcpp::List& sequences, int width, SEXP model) {
  const auto store = store_of(sequences);
  auto executor = interruptible();
  Rcpp::List columns(width);
  std::vector<StateCode*> cells;
  for (int position = 0; position < width; ++position) {
    executor.checkpoint();
    auto column = new_integers(store.size());
    SHALLOW_DUPLICATE_ATTRIB(column, model);
    columns[position] = column;
    cells.push_back(column.begin());
  }
  input::write_positions(store, cells, executor);
  return columns;
}
