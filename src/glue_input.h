#pragma once

// What the glue files that read and write users' columns share.

#include <vector>

#include "core/loops.h"
#include "glue.h"
#include "input/encode.h"
#include "input/sort.h"

namespace seqsift {

template <typename Vector>
Span<typename Vector::stored_type> writable(Vector& values) {
  return {values.begin(), static_cast<std::size_t>(values.size())};
}

inline input::Cells cells_of(SEXP values) {
  const auto size = static_cast<std::size_t>(Rf_xlength(values));
  switch (TYPEOF(values)) {
    case LGLSXP:
      return {LOGICAL_RO(values), size, sizeof(int)};
    case INTSXP:
      return {INTEGER_RO(values), size, sizeof(int)};
    case REALSXP:
      return {REAL_RO(values), size, sizeof(double)};
    case STRSXP:
      return {static_cast<const void*>(STRING_PTR_RO(values)), size, sizeof(SEXP)};
    default:
      throw Error("A column must hold text, numbers or logical values.");
  }
}

inline input::Numbers numbers_of(SEXP values) {
  return TYPEOF(values) == INTSXP ? input::Numbers(integers(values))
                                  : input::Numbers(doubles(values));
}

// Reading is bound by memory, so it takes one thread and needs no progress bar.
inline Executor interruptible() {
  // Many calls end before the executor's first poll, and R itself seldom looks between them.
  Rcpp::checkUserInterrupt();
  return Executor(1, [](std::size_t, std::size_t) { Rcpp::checkUserInterrupt(); });
}

inline Rcpp::List index_result(const std::vector<std::int32_t>& first,
                               const Rcpp::IntegerVector& index) {
  return Rcpp::List::create(Rcpp::Named("first") = Rcpp::IntegerVector(first.begin(), first.end()),
                            Rcpp::Named("index") = index);
}

}  // namespace seqsift
