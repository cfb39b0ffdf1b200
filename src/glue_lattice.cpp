#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "glue.h"
#include "lattice/concepts.h"
#include "lattice/errors.h"
#include "lattice/extents.h"
#include "lattice/inheritance.h"
#include "lattice/intents.h"
#include "lattice/matching.h"
#include "lattice/pattern_text.h"
#include "lattice/stability.h"
#include "lattice/tasks.h"

// Features, rows, columns and concepts count from 0 on both sides of this file, and -1 is none.
// `model` is any list with `sequences`, `alphabet` and `min_length`; a lattice is one.

namespace seqsift::lattice {
namespace {

Indices indices(SEXP values) {
  const Span<const std::int32_t> view = integers(values);
  return {reinterpret_cast<const Index*>(view.data()), view.size()};
}

// `last` is for the bottom, which the core leaves out.
template <typename Values>
Rcpp::IntegerVector to_integers(const Values& values, const std::vector<int>& last = {}) {
  auto result = new_integers(values.size() + last.size());
  const auto narrow = [](std::size_t value) { return static_cast<int>(value); };
  std::copy(last.begin(), last.end(),
            std::transform(values.begin(), values.end(), result.begin(), narrow));
  return result;
}

Rcpp::List to_list(const Lists& lists) {
  if (lists.values.size() > static_cast<std::size_t>(std::numeric_limits<int>::max())) {
    throw TooManyPatterns();
  }
  return Rcpp::List::create(Rcpp::Named("starts") = to_integers(lists.starts),
                            Rcpp::Named("values") = to_integers(lists.values));
}

StoredLists stored_lists(const Rcpp::List& lists) {
  return {indices(lists["starts"]), indices(lists["values"])};
}

Lists copy_lists(const Rcpp::List& lists) {
  const StoredLists stored = stored_lists(lists);
  Lists copy;
  for (std::size_t list = 0; list < stored.size(); ++list) copy.add(stored[list]);
  return copy;
}

Alphabet alphabet_of(const Rcpp::List& alphabet) {
  return {copy_lists(alphabet["features"]), copy_lists(alphabet["parents"])};
}

// `control` is from lattice_control() in R.
Corpus corpus_of(const Rcpp::List& model, const Rcpp::List& control, Executor& executor) {
  const Indices min_length = indices(model["min_length"]);
  require_intact(min_length.size() == 1);
  Corpus corpus(store_of(model["sequences"]), alphabet_of(model["alphabet"]), min_length[0],
                executor);
  corpus.patience = Rcpp::as<double>(control["patience"]);
  return corpus;
}

// From lattice_limits() in R.
Limits limits_of(const Rcpp::List& limits) {
  return {Rcpp::as<std::size_t>(limits["concepts"]), Rcpp::as<std::size_t>(limits["bytes"])};
}

StoredConcepts stored_concepts(const Rcpp::List& lattice) {
  const SEXP covers = lattice["lower_covers"];
  return {indices(lattice["support"]),
          indices(lattice["parent"]),
          indices(lattice["column"]),
          stored_lists(lattice["columns"]),
          Rf_isNull(covers) ? StoredLists() : stored_lists(covers),
          indices(lattice["introducers"])};
}

// What every question about some concepts of a result starts from.
struct Selection {
  Selection(const Rcpp::List& lattice, SEXP chosen, const Rcpp::List& control)
      : executor(executor_of(control)),
        corpus(corpus_of(lattice, control, executor)),
        stored(stored_concepts(lattice)),
        concepts(indices(chosen)) {}

  Lists extents() { return find_extents(corpus, stored, concepts, executor); }
  Intents intents() { return intents_of_concepts(corpus, stored, concepts, executor); }

  Executor executor;
  Corpus corpus;
  StoredConcepts stored;
  Indices concepts;
};

Rcpp::List to_fields(Concepts concepts, bool add_bottom, Executor& executor) {
  const auto field = [&](std::vector<Index>& values, int bottom) {
    executor.checkpoint();
    const std::vector<Index> taken = std::move(values);
    return to_integers(taken, std::vector<int>(add_bottom ? 1 : 0, bottom));
  };
  Rcpp::NumericVector lower_bound(static_cast<R_xlen_t>(concepts.support.size()) + add_bottom,
                                  NA_REAL);
  std::copy(concepts.lower_bound.begin(), concepts.lower_bound.end(), lower_bound.begin());
  Rcpp::RObject lower_covers;
  if (add_bottom) {
    executor.checkpoint();
    concepts.lower_covers.close();
    lower_covers = to_list(std::exchange(concepts.lower_covers, {}));
  }
  return Rcpp::List::create(Rcpp::Named("support") = field(concepts.support, 0),
                            Rcpp::Named("delta") = field(concepts.delta, NA_INTEGER),
                            Rcpp::Named("log_stability_lower") = lower_bound,
                            Rcpp::Named("parent") = field(concepts.parent, -1),
                            Rcpp::Named("column") = field(concepts.column, -1),
                            Rcpp::Named("columns") = to_list(concepts.columns),
                            Rcpp::Named("lower_covers") = lower_covers,
                            Rcpp::Named("introducers") = to_integers(concepts.introducers),
                            Rcpp::Named("top_has_pattern") = concepts.top_has_pattern);
}

// Writes, by sequence, whether its row has been counted `needed` times.
void mark_sequences(const Corpus& corpus, const std::vector<Index>& counts, std::size_t needed,
                    int* marks) {
  for (const Index row : corpus.row_of) *marks++ = counts[row] == needed ? 1 : 0;
}

}  // namespace
}  // namespace seqsift::lattice

using namespace seqsift::lattice;

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pattern_lattice(const Rcpp::List& model, int min_support, const Rcpp::List& limits,
                               const Rcpp::List& control) {
  seqsift::Executor executor = seqsift::executor_of(control);
  Corpus corpus = corpus_of(model, control, executor);
  return to_fields(
      build_lattice(corpus, static_cast<Index>(min_support), limits_of(limits), executor), true,
      executor);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_stable_patterns(const Rcpp::List& model, int top, const Rcpp::List& limits,
                               const Rcpp::List& control) {
  seqsift::Executor executor = seqsift::executor_of(control);
  const Corpus corpus = corpus_of(model, control, executor);
  return to_fields(
      find_stable_concepts(corpus, static_cast<Index>(top), limits_of(limits), executor), false,
      executor);
}

// By sequence, whether it is in any of the concepts.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector cpp_concept_members(const Rcpp::List& lattice, SEXP concepts,
                                        const Rcpp::List& control) {
  Selection selection(lattice, concepts, control);
  std::vector<Index> is_member(selection.corpus.row_count(), 0);
  const Lists extents = selection.extents();
  for (const Index row : extents.values) is_member[row] = 1;
  auto inside = seqsift::new_unset<Rcpp::LogicalVector>(selection.corpus.sequence_count());
  mark_sequences(selection.corpus, is_member, 1, inside.begin());
  return inside;
}

// Elements come without the ancestors that they imply.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_concept_intents(const Rcpp::List& lattice, SEXP concepts,
                               const Rcpp::List& control) {
  Selection selection(lattice, concepts, control);
  const Intents intents = selection.intents();
  Lists elements;
  for (Index element = 0; element < intents.elements.size(); ++element) {
    const std::vector<Index> features =
        selection.corpus.alphabet.most_specific(intents.elements[element]);
    elements.add(features);
  }
  return Rcpp::List::create(Rcpp::Named("elements") = to_list(elements),
                            Rcpp::Named("patterns") = to_list(intents.patterns),
                            Rcpp::Named("patterns_of") = to_list(intents.patterns_of));
}

// `labels` are in UTF-8.
// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector cpp_concept_text(const Rcpp::List& lattice, SEXP concepts,
                                       const std::vector<std::string>& labels, bool always_braces,
                                       int brief_bytes, const Rcpp::List& control) {
  Selection selection(lattice, concepts, control);
  const Intents intents = selection.intents();
  IntentWriter writer(intents, selection.corpus.alphabet,
                      {labels, always_braces, static_cast<std::size_t>(brief_bytes)});
  Rcpp::CharacterVector result(selection.concepts.size());
  // R would grow its heap in many steps, each after a collection among ever more strings. One block
  // that is never touched makes the room at once.
  constexpr std::size_t kBytesPerString = 64;
  if (brief_bytes == 0) {
    Rf_allocVector(RAWSXP,
                   static_cast<R_xlen_t>(writer.total_size() + kBytesPerString * result.size()));
  }
  Pacer pacer(selection.executor);
  for (Index at = 0; at < selection.concepts.size(); ++at) {
    const std::string& text = writer.write(at);
    if (text.size() > static_cast<std::size_t>(std::numeric_limits<int>::max())) {
      throw seqsift::Error("A concept's patterns are too long for an R string. Use intent().");
    }
    SET_STRING_ELT(result, at, Rf_mkCharLenCE(text.data(), static_cast<int>(text.size()), CE_UTF8));
    pacer.count(text.size());
  }
  return result;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_log_stability(const Rcpp::List& lattice, SEXP concepts,
                                      const Rcpp::List& control) {
  Selection selection(lattice, concepts, control);
  return log_stabilities(selection.corpus, selection.extents(), selection.executor);
}

// The order among some concepts alone, as positions in `concepts`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_covers_among(const Rcpp::List& lattice, SEXP concepts, const Rcpp::List& control) {
  Selection selection(lattice, concepts, control);
  return to_list(
      find_lower_covers(selection.extents(), selection.corpus.row_count(), selection.executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_concept_relatives(const Rcpp::List& lower_covers, int start, bool below,
                                          const Rcpp::List& control) {
  seqsift::Executor executor = seqsift::executor_of(control);
  const auto first = static_cast<Index>(start);
  return to_integers(find_relatives(stored_lists(lower_covers), {&first, 1}, below, executor));
}

// New sequences by concepts. `model` has them, in the features of the lattice.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalMatrix cpp_predict_concepts(const Rcpp::List& lattice, SEXP concepts,
                                         const Rcpp::List& model, const Rcpp::List& control) {
  Selection selection(lattice, concepts, control);
  const Intents intents = selection.intents();
  const Corpus corpus = corpus_of(model, control, selection.executor);
  const auto rows = match_patterns(corpus, intents.elements, intents.patterns, selection.executor);
  auto result =
      seqsift::new_unset<Rcpp::LogicalMatrix>(corpus.sequence_count(), selection.concepts.size());
  int* const cells = result.begin();
  selection.executor.for_each(selection.concepts.size(), [&](std::size_t at, std::size_t) {
    std::vector<Index> counts(corpus.row_count(), 0);
    for (const Index pattern : intents.patterns_of[at]) {
      for (const Index row : rows[pattern]) ++counts[row];
    }
    const std::size_t needed = selection.stored.support[selection.concepts[at]] == 0
                                   ? kNone
                                   : intents.patterns_of[at].size();
    mark_sequences(corpus, counts, needed, cells + at * corpus.sequence_count());
  });
  return result;
}

// `pattern` is like an alphabet whose states are its elements.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_concepts_with_pattern(const Rcpp::List& lattice, const Rcpp::List& pattern,
                                              const Rcpp::List& control) {
  seqsift::Executor executor = seqsift::executor_of(control);
  const Alphabet closed = alphabet_of(pattern);
  Lists elements;
  for (Index state = 1; state < closed.state_count(); ++state) elements.add(closed.features(state));
  return to_integers(concepts_with_pattern(corpus_of(lattice, control, executor),
                                           stored_concepts(lattice), elements, executor));
}
