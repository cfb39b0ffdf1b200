#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <deque>
#include <fstream>
#include <memory>

#include "core/loops.h"
#include "glue.h"
#include "tables/table.h"

// This needs size_t, which it does not declare.
#include <R_ext/Riconv.h>

namespace {

namespace tables = seqsift::tables;
using seqsift::for_each_index;

constexpr std::size_t kBlockBytes = std::size_t{1} << 20U;

std::string_view text_of(const Rcpp::RawVector& bytes) {
  return {reinterpret_cast<const char*>(RAW(bytes)), static_cast<std::size_t>(bytes.size())};
}

template <typename Texts>
Rcpp::CharacterVector utf8_strings(const Texts& texts) {
  Rcpp::CharacterVector strings(static_cast<R_xlen_t>(texts.size()));
  R_xlen_t at = 0;
  for (const std::string& text : texts) {
    if ((at + 1) % 4096 == 0) Rcpp::checkUserInterrupt();
    SET_STRING_ELT(strings, at++,
                   Rf_mkCharLenCE(text.data(), static_cast<int>(text.size()), CE_UTF8));
  }
  return strings;
}

Rcpp::CharacterVector utf8_string(const std::string& text) {
  return utf8_strings(std::array<std::string, 1>{text});
}

template <typename Vector, typename Value>
Vector r_vector(const std::vector<Value>& values, Value missing, seqsift::Executor& executor) {
  auto result = seqsift::new_unset<Vector>(values.size());
  Value* target = result.begin();
  for_each_index(values.size(), executor, [&](std::size_t at) {
    target[at] = std::isnan(values[at]) ? missing : values[at];
  });
  return result;
}

// Frees the column's values as it goes, so that the table is never held twice.
Rcpp::List column_list(tables::Column& column, seqsift::Executor& executor) {
  constexpr std::array<const char*, 5> kKinds{"number", "nominal", "symbolic", "string", "date"};
  const std::vector<double> numbers = std::move(column.numbers);
  const std::vector<std::int32_t> codes = std::move(column.codes);
  const Rcpp::RObject values =
      column.kind == tables::Kind::kNumber
          ? Rcpp::RObject(r_vector<Rcpp::NumericVector>(numbers, NA_REAL, executor))
          : Rcpp::RObject(r_vector<Rcpp::IntegerVector>(codes, NA_INTEGER, executor));
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("name") = utf8_string(column.name),
      Named("kind") = kKinds.at(static_cast<std::size_t>(column.kind)),
      Named("line") = static_cast<double>(column.line), Named("decision") = column.decision,
      Named("format") = utf8_string(column.date_format), Named("values") = values,
      Named("labels") = utf8_strings(column.labels.all()),
      Named("label_lines") = column.label_lines);
}

}  // namespace

// readBin(), in blocks between which it can be interrupted.
// [[Rcpp::export(rng = false)]]
Rcpp::RawVector cpp_read_bytes(const std::string& path, double size) {
  auto bytes = seqsift::new_unset<Rcpp::RawVector>(size);
  std::ifstream file(path, std::ios::binary);
  const std::size_t total = text_of(bytes).size();
  for (std::size_t done = 0; file && done < total; done += kBlockBytes) {
    Rcpp::checkUserInterrupt();
    file.read(reinterpret_cast<char*>(RAW(bytes)) + done,
              static_cast<std::streamsize>(std::min(kBlockBytes, total - done)));
  }
  if (!file) throw seqsift::Error("The file is not readable.");
  return bytes;
}

// iconv(), likewise. The text ends with a control character at the first invalid byte, so that its
// line can be named.
// [[Rcpp::export(rng = false)]]
Rcpp::RawVector cpp_convert_to_utf8(const Rcpp::RawVector& bytes, const std::string& encoding) {
  void* opened = Riconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) throw seqsift::Error("Unknown encoding.");
  const std::unique_ptr<void, int (*)(void*)> converter(opened, Riconv_close);
  const char* source = text_of(bytes).data();
  std::size_t left = text_of(bytes).size();
  std::deque<std::string> blocks;
  std::size_t total = 0;
  for (bool is_full = true; is_full; total += blocks.back().size()) {
    Rcpp::checkUserInterrupt();
    std::string& block = blocks.emplace_back(kBlockBytes, '\0');
    char* target = block.data();
    std::size_t room = block.size();
    const bool has_stopped = Riconv(opened, &source, &left, &target, &room) == SIZE_MAX;
    is_full = has_stopped && errno == E2BIG;
    block.resize(block.size() - room);
    if (has_stopped && !is_full) block.push_back('\1');
  }
  auto converted = seqsift::new_unset<Rcpp::RawVector>(total);
  for (Rbyte* target = converted.begin(); !blocks.empty(); blocks.pop_front()) {
    Rcpp::checkUserInterrupt();
    target = std::copy(blocks.front().begin(), blocks.front().end(), target);
  }
  return converted;
}

// An ARFF, RSES or CLAPSS table, from UTF-8 bytes.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_read_table(const Rcpp::RawVector& bytes, double max_cells,
                          const Rcpp::List& control) {
  seqsift::Executor executor = seqsift::executor_of(control);
  tables::Table table =
      tables::read_table(text_of(bytes), static_cast<std::size_t>(max_cells), executor);
  Rcpp::List columns(static_cast<R_xlen_t>(table.columns.size()));
  R_xlen_t at = 0;
  for (tables::Column& column : table.columns) {
    executor.checkpoint();
    columns[at++] = column_list(column, executor);
  }
  return Rcpp::List::create(Rcpp::Named("name") = utf8_string(table.name),
                            Rcpp::Named("columns") = columns,
                            Rcpp::Named("weights") = table.weights);
}

// [[Rcpp::export(rng = false)]]
double cpp_first_binary_line(const Rcpp::RawVector& bytes) {
  return static_cast<double>(tables::first_binary_line(text_of(bytes)));
}

// Numbers by the text formats' rules; NA where the text is not one.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_parse_table_numbers(const Rcpp::CharacterVector& texts) {
  auto numbers = seqsift::new_doubles(texts.size());
  for (R_xlen_t at = 0; at < texts.size(); ++at) {
    numbers[at] = tables::parse_number(CHAR(STRING_ELT(texts, at))).value_or(NA_REAL);
  }
  return numbers;
}
