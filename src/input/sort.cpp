#include "input/sort.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "core/loops.h"
#include "core/radix_sort.h"

namespace seqsift::input {
namespace {

constexpr std::size_t kRowsAhead = 32;

std::size_t place_of(std::int32_t row) { return static_cast<std::size_t>(row) - 1; }

// Calls visit() on each run of rows with one key. It may change the keys of its run.
template <typename Visit>
void for_each_run(Span<KeyedRow> rows, Executor& executor, Visit visit) {
  if (rows.empty()) return;
  std::size_t begin = 0;
  for_each_index(rows.size(), executor, [&](std::size_t at) {
    if (at + 1 < rows.size() && rows[at + 1].key == rows[at].key) return;
    visit(Span<KeyedRow>(rows.data() + begin, at + 1 - begin));
    begin = at + 1;
  });
}

// Sorts `rows` by their `values` in keys[key], and those that tie by the keys after it.
void sort_by_keys(Span<std::int32_t> rows, Span<double> values, const std::vector<Numbers>& keys,
                  std::size_t key, std::vector<KeyedRow>& scratch, Executor& executor) {
  sort_by_number(values, rows, scratch, executor);
  if (key + 1 == keys.size()) return;
  std::vector<double> next_values;
  std::size_t begin = 0;
  for_each_index(rows.size(), executor, [&](std::size_t at) {
    if (at + 1 < rows.size() && values[at + 1] == values[at]) return;
    if (at > begin) {
      const Span<std::int32_t> tied(&rows[begin], at + 1 - begin);
      next_values.resize(tied.size());
      keys[key + 1].gather(tied, next_values, executor);
      sort_by_keys(tied, next_values, keys, key + 1, scratch, executor);
    }
    begin = at + 1;
  });
}

// Eight bytes as a number that sorts as they do, with zeros after the end of the text.
std::uint64_t leading_bytes(const char* text) {
  std::uint64_t key = 0;
  for (std::size_t place = 0; place < sizeof key; ++place) {
    key = (key << 8U) | static_cast<unsigned char>(*text);
    if (*text != '\0') ++text;
  }
  return key;
}

// `rows` are sorted, and those with equal values have equal keys.
std::vector<std::int32_t> rank_runs(Span<KeyedRow> rows, Span<std::int32_t> ranks,
                                    Executor& executor) {
  std::fill(ranks.begin(), ranks.end(), kMissing);
  std::vector<std::int32_t> first;
  first.reserve(rows.size());
  for_each_run(rows, executor, [&](Span<KeyedRow> run) {
    first.push_back(run[0].row);
    for (const KeyedRow& row : run) {
      ranks[place_of(row.row)] = static_cast<std::int32_t>(first.size());
    }
  });
  return first;
}

// Whole numbers that lie close together, as ages and dates do, need no sort. Else gives nothing.
std::optional<std::vector<std::int32_t>> rank_by_table(const Numbers& values,
                                                       Span<std::int32_t> ranks,
                                                       Executor& executor) {
  constexpr double kLargest = 1e15;
  double low = kLargest;
  double high = -kLargest;
  for (std::size_t at = 0; at < values.size(); ++at) {
    const double value = values[at];
    if (std::isnan(value)) continue;
    if (std::abs(value) >= kLargest ||
        static_cast<double>(static_cast<std::int64_t>(value)) != value) {
      return std::nullopt;
    }
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (high < low || high - low > static_cast<double>(values.size())) return std::nullopt;

  // By value: its first row, and then its rank.
  std::vector<std::int32_t> table(static_cast<std::size_t>(high - low) + 1, 0);
  const auto slot = [&](std::size_t at) -> std::int32_t& {
    return table[static_cast<std::size_t>(static_cast<std::int64_t>(values[at] - low))];
  };
  for_each_index(values.size(), executor, [&](std::size_t at) {
    if (!std::isnan(values[at]) && slot(at) == 0) slot(at) = static_cast<std::int32_t>(at + 1);
  });
  std::vector<std::int32_t> first;
  for (std::int32_t& entry : table) {
    if (entry == 0) continue;
    first.push_back(entry);
    entry = static_cast<std::int32_t>(first.size());
  }
  for_each_index(values.size(), executor,
                 [&](std::size_t at) { ranks[at] = std::isnan(values[at]) ? kMissing : slot(at); });
  return first;
}

}  // namespace

void Numbers::gather(Span<const std::int32_t> rows, Span<double> values, Executor& executor) const {
  if (doubles_ != nullptr) {
    seqsift::gather(doubles_, rows, values.data(), std::nan(""), executor);
  } else {
    seqsift::gather(integers_, rows, values.data(), std::nan(""), executor);
  }
}

std::size_t count_groups(Span<const std::int32_t> group, Span<std::int32_t> sizes,
                         Executor& executor) {
  std::fill(sizes.begin(), sizes.end(), 0);
  for_each_index(group.size(), executor, [&](std::size_t at) {
    if (group[at] > 0) ++sizes[place_of(group[at])];
  });
  return std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
}

void sort_rows(Span<const std::int32_t> group, Span<const std::int32_t> sizes,
               const std::vector<Numbers>& keys, Span<std::int32_t> rows, Span<double> leading,
               Executor& executor) {
  std::vector<std::int32_t> next(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), next.begin(), 0);
  for_each_index(group.size(), executor, [&](std::size_t at) {
    if (at + kRowsAhead < group.size() && group[at + kRowsAhead] > 0) {
      __builtin_prefetch(rows.data() + next[place_of(group[at + kRowsAhead])], 1);
    }
    if (group[at] > 0) rows[next[place_of(group[at])]++] = static_cast<std::int32_t>(at + 1);
  });
  if (keys.empty()) return;
  keys[0].gather(rows, leading, executor);

  std::vector<KeyedRow> scratch;
  for (std::size_t number = 0, begin = 0, checked = 0; number < sizes.size();
       begin += sizes[number++]) {
    if (begin - checked > kCheckEvery) {
      executor.checkpoint();
      checked = begin;
    }
    const auto size = static_cast<std::size_t>(sizes[number]);
    if (size < 2) continue;
    sort_by_keys({&rows[begin], size}, {&leading[begin], size}, keys, 0, scratch, executor);
  }
}

std::vector<std::int32_t> rank_numbers(const Numbers& values, Span<std::int32_t> ranks,
                                       Executor& executor) {
  if (auto first = rank_by_table(values, ranks, executor)) return std::move(*first);
  std::vector<KeyedRow> rows;
  rows.reserve(values.size());
  for_each_index(values.size(), executor, [&](std::size_t at) {
    if (std::isnan(values[at])) return;
    rows.push_back({sort_key(values[at]), static_cast<std::int32_t>(at + 1)});
  });
  std::vector<KeyedRow> scratch;
  sort_by_key(rows, scratch, executor);
  return rank_runs(rows, ranks, executor);
}

std::vector<std::int32_t> rank_texts(Span<const char* const> texts, Span<std::int32_t> ranks,
                                     Executor& executor) {
  std::vector<KeyedRow> rows;
  rows.reserve(texts.size());
  for_each_index(texts.size(), executor, [&](std::size_t at) {
    if (texts[at] != nullptr) rows.push_back({0, static_cast<std::int32_t>(at + 1)});
  });
  // Parts that agree in their first `depth` bytes. A stack, since texts can be of any length.
  struct Part {
    Span<KeyedRow> rows;
    std::size_t depth;
  };
  std::vector<Part> parts{{rows, 0}};
  std::vector<KeyedRow> scratch;
  while (!parts.empty()) {
    executor.checkpoint();
    const Part part = parts.back();
    parts.pop_back();
    const auto rest = [&](std::size_t at) {
      return texts[place_of(part.rows[at].row)] + part.depth;
    };
    for_each_index(part.rows.size(), executor, [&](std::size_t at) {
      if (at + kRowsAhead < part.rows.size()) __builtin_prefetch(rest(at + kRowsAhead));
      part.rows[at].key = leading_bytes(rest(at));
    });
    sort_by_key(part.rows, scratch, executor);
    for_each_run(part.rows, executor, [&](Span<KeyedRow> run) {
      const bool has_ended = (run[0].key & 0xFFU) == 0;
      if (run.size() > 1 && !has_ended)
        return parts.push_back({run, part.depth + sizeof(run[0].key)});
      // A finished run is keyed by its place, which no other run shares.
      for (KeyedRow& row : run) row.key = static_cast<std::uint64_t>(run.data() - rows.data());
    });
  }
  return rank_runs(rows, ranks, executor);
}

}  // namespace seqsift::input
