#include <algorithm>

#include "glue.h"
#include "subgroups/permutation.h"

// `problem` comes from search_problem() in R, and `design` from permutation_design().

namespace {

using namespace seqsift;
using namespace seqsift::subgroups;
using Rcpp::Named;

AttributeTable table_of(const Rcpp::List& problem, std::size_t rows, Executor& executor) {
  const auto levels = integers(problem["levels"]);
  const int* const ordered = LOGICAL(problem["ordered"]);
  std::vector<Span<const std::int32_t>> columns;
  for (SEXP codes : Rcpp::List(problem["codes"])) {
    if (columns.emplace_back(integers(codes)).size() != rows) throw DamagedAttributes();
  }
  AttributeTable table{rows, std::vector<Attribute>(columns.size())};
  executor.for_each(columns.size(), [&](std::size_t column, std::size_t) {
    table.columns[column] = {columns[column], levels[column], ordered[column] != 0};
  });
  return table;
}

ModelSettings model_settings_of(const Rcpp::List& problem) {
  return {static_cast<MeasureKind>(Rcpp::as<int>(problem["measure"]) - 1), problem["max_order"],
          problem["start"], problem["portable"]};
}

SearchSettings search_settings_of(const Rcpp::List& problem) {
  const auto count = [&](const char* name) { return Rcpp::as<std::size_t>(problem[name]); };
  SearchSettings settings{count("width"),
                          count("depth"),
                          count("top"),
                          count("min_size"),
                          count("bins"),
                          {problem["diverse"], problem["max_overlap"]},
                          {}};
  // A given subgroup arrives as the one attribute, with its members at the highest code.
  if (Rcpp::as<bool>(problem["given"])) {
    settings.only = {{0, Operator::kEqual, integers(problem["levels"])[0]}};
  }
  return settings;
}

Exchange exchange_of(const Rcpp::List& strata) {
  return {integers(strata["sequences"]), integers(strata["people"]), integers(strata["each"])};
}

Rcpp::List conditions_of(const Description& description) {
  const auto size = static_cast<R_xlen_t>(description.size());
  Rcpp::IntegerVector attribute(size), op(size), code(size);
  for (R_xlen_t at = 0; at < size; ++at) {
    attribute[at] = static_cast<int>(description[at].attribute) + 1;
    op[at] = static_cast<int>(description[at].op) + 1;
    code[at] = description[at].code;
  }
  return Rcpp::List::create(Named("attribute") = attribute, Named("operator") = op,
                            Named("code") = code);
}

// As packBits() would give it.
Rcpp::RawVector packed(const RowSet& rows) {
  Rcpp::RawVector bytes(static_cast<R_xlen_t>(rows.size() * sizeof(Word)));
  Rbyte* byte = bytes.begin();
  for (const Word word : rows) {
    for (std::size_t shift = 0; shift < kWordBits; shift += 8) {
      *byte++ = static_cast<Rbyte>(word >> shift);
    }
  }
  return bytes;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_search_subgroups(const Rcpp::List& problem, const Rcpp::List& control) {
  const SequenceStore store = store_of(problem["sequences"]);
  Executor executor = executor_of(control);
  const Model model(store, doubles(problem["weights"]), model_settings_of(problem), executor);
  const AttributeTable table = table_of(problem, store.size(), executor);
  Scorer scorer(model);
  SearchResult result = search(table, search_settings_of(problem), scorer, executor);

  std::vector<RowSet> groups(result.findings.size());
  executor.for_each(groups.size(), [&](std::size_t row, std::size_t) {
    Description& description = result.findings[row].description;
    groups[row] = rows_matching(table, description);
    description = without_idle_conditions(table, description);
  });
  const std::vector<Verdict> verdicts = model.judge(groups, executor);
  const auto count = static_cast<R_xlen_t>(groups.size());
  Rcpp::List conditions(count), members(count);
  Rcpp::IntegerVector size(count), order(count), differs_at(count);
  Rcpp::NumericVector quality(count), statistic(count);
  Rcpp::LogicalVector start(count);
  for (R_xlen_t row = 0; row < count; ++row) {
    const Finding& finding = result.findings[row];
    conditions[row] = conditions_of(finding.description);
    members[row] = packed(groups[row]);
    size[row] = static_cast<int>(count_bits(groups[row].data(), groups[row].size()));
    order[row] = verdicts[row].order;
    differs_at[row] = verdicts[row].score.order;
    start[row] = verdicts[row].score.start;
    quality[row] = verdicts[row].score.quality;
    statistic[row] = finding.quality;
  }
  return Rcpp::List::create(Named("conditions") = conditions, Named("members") = members,
                            Named("size") = size, Named("order") = order,
                            Named("differs_at") = differs_at, Named("start") = start,
                            Named("quality") = quality, Named("statistic") = statistic,
                            Named("global_order") = model.measure().global_order(),
                            Named("depth") = model.measure().depth(),
                            Named("candidates") = static_cast<double>(result.candidates));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_permuted_best(const Rcpp::List& problem, const Rcpp::List& design,
                                      double seed, SEXP draws, const Rcpp::List& control) {
  const SequenceStore store = store_of(problem["sequences"]);
  Executor executor = executor_of(control);
  const Model model(store, doubles(problem["weights"]), model_settings_of(problem), executor);
  const auto loose_columns = integers(design["loose_columns"]);
  const PermutationDesign exchanges{
      exchange_of(design["matched"]),
      exchange_of(design[loose_columns.empty() ? "matched" : "loose"]), loose_columns};
  return permuted_best(model, table_of(problem, store.size(), executor),
                       search_settings_of(problem), exchanges, seed_of(seed), integers(draws),
                       executor);
}
