#pragma once

// What every glue file needs to pass R's data to the core. Only files in this folder see R.

#include <Rcpp/Lightest>
#include <cstdint>

#include "core/error.h"
#include "core/executor.h"
#include "core/memory.h"
#include "core/sequence_store.h"
#include "core/span.h"

namespace seqsift {

// Views never coerce: a converted copy would be freed while the view still pointed into it.
inline Span<const std::int32_t> integers(SEXP values) {
  if (TYPEOF(values) != INTSXP) throw Error("The object is damaged: integers were expected.");
  return {INTEGER(values), static_cast<std::size_t>(Rf_xlength(values))};
}

// NULL gives an empty view, which is how optional weights arrive.
inline Span<const double> doubles(SEXP values) {
  if (Rf_isNull(values)) return {};
  if (TYPEOF(values) != REALSXP) throw Error("The object is damaged: numbers were expected.");
  return {REAL(values), static_cast<std::size_t>(Rf_xlength(values))};
}

// A vector or matrix of R whose values are still to be written.
template <typename Vector, typename... Sizes>
Vector new_unset(Sizes... sizes) {
  Vector values = Rcpp::no_init(static_cast<R_xlen_t>(sizes)...);
  prefer_huge_pages(values.begin(), (sizeof(typename Vector::stored_type) * ... * sizes));
  return values;
}

inline Rcpp::IntegerVector new_integers(std::size_t size) {
  return new_unset<Rcpp::IntegerVector>(size);
}

inline Rcpp::NumericVector new_doubles(std::size_t size) {
  return new_unset<Rcpp::NumericVector>(size);
}

// Borrows from a seqsift_sequences object, which must outlive the store.
inline SequenceStore store_of(const Rcpp::List& sequences) {
  return {integers(sequences["codes"]), integers(sequences["lengths"]),
          Rf_length(sequences["states"])};
}

// `control` comes from core_control() in R. The executor stops on an interrupt and feeds the bar.
inline Executor executor_of(const Rcpp::List& control) {
  const Rcpp::Function report = control["report"];
  const auto poll = [report](std::size_t done, std::size_t total) {
    Rcpp::checkUserInterrupt();
    report(static_cast<double>(done), static_cast<double>(total));
  };
  return Executor(Rcpp::as<std::size_t>(control["threads"]), poll);
}

// `seed` comes from draw_seed() in R.
inline std::uint64_t seed_of(double seed) { return static_cast<std::uint64_t>(seed); }

}  // namespace seqsift
