// Passes over single columns of users' data.

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/radix_sort.h"
#include "glue_input.h"
#include "input/iso_time.h"

using namespace seqsift;

namespace {

// Calls visit(position, bytes) for each string, with a null pointer for NA. R's strings lie all
// over its heap, so the next ones are prefetched.
template <typename Visit>
void for_each_text(SEXP text, Visit visit) {
  constexpr std::size_t kAhead = 16;
  constexpr std::size_t kPastHeader = 55;
  if (TYPEOF(text) != STRSXP) throw Error("Text was expected.");
  const Span<const SEXP> strings(STRING_PTR_RO(text), Rf_xlength(text));
  auto executor = interruptible();
  for_each_index(strings.size(), executor, [&](std::size_t at) {
    if (at + kAhead < strings.size()) {
      const auto* ahead = reinterpret_cast<const char*>(strings[at + kAhead]);
      __builtin_prefetch(ahead);
      __builtin_prefetch(ahead + kPastHeader);
    }
    visit(at, strings[at] == NA_STRING ? nullptr : CHAR(strings[at]));
  });
}

}  // namespace

// values[positions], for positions that are valid or NA.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_gather(SEXP values, SEXP positions) {
  auto executor = interruptible();
  auto result = new_integers(integers(positions).size());
  gather(integers(values).data(), integers(positions), result.begin(), NA_INTEGER, executor);
  return result;
}

// The same for integers or doubles, as doubles. Position 0 gives NaN.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_gather_numbers(SEXP values, SEXP positions) {
  auto executor = interruptible();
  auto result = new_doubles(integers(positions).size());
  numbers_of(values).gather(integers(positions), writable(result), executor);
  return result;
}

// As cpp_index_values(), but in sorted order and without missing values. Text must be UTF-8.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_rank_values(SEXP values) {
  auto executor = interruptible();
  auto ranks = new_integers(cells_of(values).size());
  if (TYPEOF(values) != STRSXP) {
    return index_result(input::rank_numbers(numbers_of(values), writable(ranks), executor), ranks);
  }
  std::vector<const char*> texts;
  texts.reserve(cells_of(values).size());
  for_each_text(values, [&](std::size_t, const char* text) { texts.push_back(text); });
  return index_result(input::rank_texts(texts, writable(ranks), executor), ranks);
}

// cpp_rank_values() for each of some columns of numbers, on all threads.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_rank_columns(const Rcpp::List& columns, const Rcpp::List& control) {
  std::vector<input::Numbers> numbers;
  std::vector<Rcpp::IntegerVector> ranks;
  std::vector<Span<std::int32_t>> targets;
  for (SEXP column : columns) {
    const std::size_t size = numbers.emplace_back(numbers_of(column)).size();
    targets.push_back(writable(ranks.emplace_back(new_integers(size))));
  }
  std::vector<std::vector<std::int32_t>> first(numbers.size());
  Executor executor = executor_of(control);
  executor.for_each(numbers.size(), [&](std::size_t column, std::size_t) {
    first[column] = input::rank_numbers(numbers[column], targets[column], executor);
  });
  Rcpp::List ranked(columns.size());
  for (R_xlen_t at = 0; at < ranked.size(); ++at) ranked[at] = index_result(first[at], ranks[at]);
  return ranked;
}

// match() by bits, as `rows`, and the rows of `table` that are `repeated`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_match_values(SEXP values, SEXP table) {
  auto executor = interruptible();
  auto rows = new_integers(cells_of(values).size());
  const auto repeated =
      input::match_values(cells_of(values), cells_of(table), writable(rows), executor);
  return Rcpp::List::create(Rcpp::Named("rows") = rows, Rcpp::Named("repeated") = repeated);
}

// The first position of each distinct value, up to `limit` + 1 of them.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_distinct_positions(SEXP values, int limit) {
  auto executor = interruptible();
  const auto first =
      input::index_values(cells_of(values), static_cast<std::size_t>(limit), {}, executor);
  return {first.begin(), first.end()};
}

// `first` as above, and `index`, such that values[first][index] gives the values back.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_index_values(SEXP values) {
  const input::Cells cells = cells_of(values);
  auto index = new_integers(cells.size());
  auto executor = interruptible();
  return index_result(input::index_values(cells, cells.size(), writable(index), executor), index);
}

// NULL when the values vary within a group.
// [[Rcpp::export(rng = false)]]
SEXP cpp_group_rows(SEXP values, const Rcpp::LogicalVector& missing, SEXP group, int groups) {
  const input::Cells cells = cells_of(values);
  auto rows = new_integers(static_cast<std::size_t>(groups));
  const bool constant = input::find_group_rows(cells, {LOGICAL(missing), cells.size()},
                                               integers(group), writable(rows));
  return constant ? static_cast<SEXP>(rows) : R_NilValue;
}

// Whether the vectors that are not empty share one type, class and set of levels or labels.
// [[Rcpp::export(rng = false)]]
bool cpp_is_uniform_list(const Rcpp::List& vectors) {
  SEXP model = R_NilValue;
  const auto same = [&model](SEXP vector, SEXP name) {
    constexpr int kDefaultFlags = 16;
    return R_compute_identical(Rf_getAttrib(vector, name), Rf_getAttrib(model, name),
                               kDefaultFlags) != FALSE;
  };
  SEXP labels = Rf_install("labels");
  for (R_xlen_t at = 0; at < vectors.size(); ++at) {
    SEXP vector = VECTOR_ELT(vectors, at);
    if (Rf_xlength(vector) == 0) continue;
    if (Rf_isNull(model)) model = vector;
    if (TYPEOF(vector) != TYPEOF(model) || Rf_isVectorAtomic(vector) == FALSE) return false;
    if (Rf_isObject(vector) == FALSE && Rf_isObject(model) == FALSE) continue;
    if (!same(vector, R_ClassSymbol) || !same(vector, R_LevelsSymbol) || !same(vector, labels)) {
      return false;
    }
  }
  return true;
}

// A logical matrix whose column k is TRUE where all the `conditions` in parts[[k]] are.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector cpp_all_true(const Rcpp::List& conditions, const Rcpp::List& parts, int rows) {
  auto executor = interruptible();
  auto inside = new_unset<Rcpp::LogicalVector>(rows * parts.size());
  for (R_xlen_t column = 0; column < parts.size(); ++column) {
    int* target = inside.begin() + (column * rows);
    std::fill_n(target, rows, 1);
    for (const std::int32_t part : integers(parts[column])) {
      executor.checkpoint();
      const int* holds = LOGICAL_RO(conditions[part - 1]);
      std::transform(target, target + rows, holds, target, std::bit_and<>());
    }
  }
  inside.attr("dim") = Rcpp::Dimension(rows, parts.size());
  return inside;
}

// Text that is missing or invalid has kind 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_parse_iso_times(const Rcpp::CharacterVector& text) {
  auto seconds = new_doubles(text.size());
  auto kind = new_integers(text.size());
  for_each_text(text, [&](std::size_t at, const char* bytes) {
    const auto time = input::parse_iso_time(bytes == nullptr ? "" : bytes);
    writable(seconds)[at] = time.kind == input::TimeKind::kInvalid ? NA_REAL : time.seconds;
    writable(kind)[at] = static_cast<int>(time.kind);
  });
  return Rcpp::List::create(Rcpp::Named("seconds") = seconds, Rcpp::Named("kind") = kind);
}

// The positions of text that is empty, is not ASCII, or has a blank or a control at either end.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_may_need_cleaning(SEXP text) {
  const auto is_ascii = [](unsigned char byte) { return byte <= '~'; };
  std::vector<std::int32_t> positions;
  for_each_text(text, [&](std::size_t at, const char* bytes) {
    if (bytes == nullptr) return;
    const std::string_view label = bytes;
    if (label.empty() || label.front() <= ' ' || label.back() <= ' ' ||
        !std::all_of(label.begin(), label.end(), is_ascii)) {
      positions.push_back(static_cast<std::int32_t>(at + 1));
    }
  });
  return {positions.begin(), positions.end()};
}

// The code of each value, where the value at first[k] has codes[k].
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_recode(SEXP values, SEXP first, SEXP codes) {
  const input::Cells cells = cells_of(values);
  const auto dictionary = input::make_dictionary(cells, integers(first), integers(codes));
  auto result = new_integers(cells.size());
  const auto target = writable(result);
  auto executor = interruptible();
  for_each_index(cells.size(), executor,
                 [&](std::size_t at) { target[at] = dictionary.find(cells[at]); });
  return result;
}

// The positions of text that may equal another but for the case of A to Z, going by hashes. Unlike
// tolower(), it makes no new strings.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_caseless_twins(const Rcpp::CharacterVector& text) {
  std::vector<KeyedRow> hashes;
  hashes.reserve(static_cast<std::size_t>(text.size()));
  std::string lower;
  for_each_text(text, [&](std::size_t at, const char* bytes) {
    lower = bytes == nullptr ? "" : bytes;
    for (char& byte : lower) {
      if (byte >= 'A' && byte <= 'Z') byte = static_cast<char>(byte - 'A' + 'a');
    }
    hashes.push_back({std::hash<std::string>()(lower), static_cast<std::int32_t>(at + 1)});
  });
  std::vector<KeyedRow> scratch;
  auto executor = interruptible();
  sort_by_key(hashes, scratch, executor);
  std::vector<std::int32_t> twins;
  for (std::size_t at = 1; at < hashes.size(); ++at) {
    if (hashes[at].key != hashes[at - 1].key) continue;
    twins.insert(twins.end(), {hashes[at - 1].row, hashes[at].row});
  }
  return {twins.begin(), twins.end()};
}

// [[Rcpp::export(rng = false)]]
void cpp_check_interrupt() { Rcpp::checkUserInterrupt(); }
