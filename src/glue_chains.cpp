#include <numeric>

#include "glue.h"
#include "markov/simulate.h"

namespace {

Rcpp::IntegerVector codes_for(seqsift::Span<const std::int32_t> lengths) {
  return seqsift::new_integers(std::accumulate(lengths.begin(), lengths.end(), std::size_t{0}));
}

seqsift::Span<seqsift::StateCode> span_of(Rcpp::IntegerVector& codes) {
  return {codes.begin(), static_cast<std::size_t>(codes.size())};
}

seqsift::markov::RandomChain random_chain_of(const Rcpp::List& chain) {
  const auto key = [&](const char* name) {
    return seqsift::mix_bits(seqsift::seed_of(Rcpp::as<double>(chain[name])));
  };
  return {key("start"), key("transitions"), Rcpp::as<std::int32_t>(chain["order"])};
}

seqsift::markov::CellCounts cell_counts_of(const Rcpp::List& chain) {
  const Rcpp::List cells = chain["cells"];
  return {seqsift::integers(cells["order"]),   seqsift::integers(cells["state"]),
          seqsift::integers(cells["context"]), seqsift::integers(cells["shorter"]),
          seqsift::doubles(cells["count"]),    seqsift::doubles(cells["context_count"]),
          seqsift::doubles(chain["starts"])};
}

}  // namespace

// Codes from two random chains; `inside` is 1 for the sequences that follow `subgroup`.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_simulate_planted(const Rcpp::List& global, const Rcpp::List& subgroup,
                                         int state_count, SEXP inside, SEXP lengths, double seed,
                                         const Rcpp::List& control) {
  Rcpp::IntegerVector codes = codes_for(seqsift::integers(lengths));
  seqsift::Executor executor = seqsift::executor_of(control);
  seqsift::markov::simulate_planted(random_chain_of(global), random_chain_of(subgroup), state_count,
                                    seqsift::integers(inside), seqsift::integers(lengths),
                                    seqsift::seed_of(seed), span_of(codes), executor);
  return codes;
}

// Codes from a fitted chain. They are gaps after a state that nothing follows.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_simulate_fitted(const Rcpp::List& chain, SEXP lengths, double seed,
                                        const Rcpp::List& control) {
  const seqsift::markov::FittedChain fitted(cell_counts_of(chain), seqsift::markov::AtEnd::kStop);
  Rcpp::IntegerVector codes = codes_for(seqsift::integers(lengths));
  seqsift::Executor executor = seqsift::executor_of(control);
  seqsift::markov::simulate_fitted(fitted, seqsift::integers(lengths), seqsift::seed_of(seed),
                                   span_of(codes), executor);
  return codes;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_long_run(const Rcpp::List& chain, bool restart, const Rcpp::List& control) {
  using seqsift::markov::AtEnd;
  seqsift::Executor executor = seqsift::executor_of(control);
  const seqsift::markov::LongRun result = seqsift::markov::long_run(
      {cell_counts_of(chain), restart ? AtEnd::kRestart : AtEnd::kStay}, executor);
  return Rcpp::List::create(Rcpp::Named("shares") = result.shares,
                            Rcpp::Named("classes") = static_cast<int>(result.closed_classes));
}

// [[Rcpp::export(rng = false)]]
bool cpp_is_chain_intact(const Rcpp::List& chain) { return cell_counts_of(chain).is_intact(); }

// Whether a state follows a state in some sequence whose weight is not 0.
// [[Rcpp::export(rng = false)]]
bool cpp_has_transition(const Rcpp::List& sequences) {
  const auto codes = seqsift::integers(sequences["codes"]);
  const auto lengths = seqsift::integers(sequences["lengths"]);
  const auto weights = seqsift::doubles(sequences["weight"]);
  // No store is made, as checking all its codes would cost far more than finding one pair.
  std::size_t begin = 0;
  for (std::size_t sequence = 0; sequence < lengths.size(); ++sequence) {
    const std::size_t end = begin + static_cast<std::size_t>(std::max(lengths[sequence], 0));
    const bool counts = sequence >= weights.size() || weights[sequence] > 0;
    for (std::size_t at = begin + 1; counts && at < std::min(end, codes.size()); ++at) {
      if (!seqsift::is_gap(codes[at - 1]) && !seqsift::is_gap(codes[at])) return true;
    }
    begin = end;
  }
  return false;
}
