#include "core/radix_sort.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/loops.h"
#include "core/memory.h"

namespace seqsift {
namespace {

constexpr std::size_t kFewRows = 48;
constexpr std::size_t kManyRows = 4096;
constexpr std::size_t kCachedRows = std::size_t{1} << 17U;
constexpr unsigned kMostDigitBits = 11;

bool has_lower_key(const KeyedRow& left, const KeyedRow& right) { return left.key < right.key; }

void insertion_sort(Span<KeyedRow> rows) {
  for (std::size_t next = 1; next < rows.size(); ++next) {
    const KeyedRow moved = rows[next];
    std::size_t at = next;
    for (; at > 0 && moved.key < rows[at - 1].key; --at) rows[at] = rows[at - 1];
    rows[at] = moved;
  }
}

double number_of(std::uint64_t key) {
  const std::uint64_t sign = std::uint64_t{1} << 63U;
  const std::uint64_t bits = (key & sign) != 0 ? key ^ sign : ~key;
  double value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

// Moves row_at(0 .. count - 1), whose keys are not all equal, into parts of `target` by the highest
// bits in which they differ, so that the parts soon fit in cache. Then it calls finish(begin, end)
// on each part.
template <typename RowAt, typename Finish>
void split(std::size_t count, RowAt row_at, KeyedRow* target, Executor& executor, Finish finish) {
  const std::uint64_t first = row_at(0).key;
  std::uint64_t differing = 0;
  for (std::size_t at = 1; at < count; ++at) differing |= row_at(at).key ^ first;
  const auto width = [](std::uint64_t bits) { return 64U - __builtin_clzll(bits); };
  const unsigned bits = std::min({kMostDigitBits, width(count) - 1, width(differing)});
  const unsigned shift = width(differing) - bits;
  const std::size_t digits = std::size_t{1} << bits;
  const auto digit_at = [=](std::size_t at) { return (row_at(at).key >> shift) & (digits - 1); };

  std::array<std::uint32_t, (1U << kMostDigitBits) + 1> starts;
  std::fill_n(starts.begin(), digits + 1, 0);
  for (std::size_t at = 0; at < count; ++at) ++starts[digit_at(at) + 1];
  std::partial_sum(starts.begin(), starts.begin() + digits, starts.begin());
  for (std::size_t at = 0; at < count; ++at) {
    if ((at + 1) % kCachedRows == 0) executor.checkpoint();
    target[starts[digit_at(at)]++] = row_at(at);
  }
  // Each start has moved to the end of its part.
  for (std::size_t digit = 0, begin = 0; digit < digits; begin = starts[digit++]) {
    if (digit % 256 == 255 && count > kManyRows) executor.checkpoint();
    if (starts[digit] > begin) finish(begin, starts[digit]);
  }
}

// Each level uses up a digit, which bounds the depth.
void split_and_sort(Span<KeyedRow> rows, KeyedRow* scratch, Executor& executor) {
  if (rows.size() <= kFewRows) return insertion_sort(rows);
  if (rows.size() > kManyRows) executor.checkpoint();
  if (std::is_sorted(rows.begin(), rows.end(), has_lower_key)) return;
  const auto row_at = [rows](std::size_t at) { return rows[at]; };
  split(rows.size(), row_at, scratch, executor, [&](std::size_t begin, std::size_t end) {
    std::copy(scratch + begin, scratch + end, rows.begin() + begin);
    if (end - begin > 1) split_and_sort({&rows[begin], end - begin}, scratch + begin, executor);
  });
}

}  // namespace

void sort_by_key(Span<KeyedRow> rows, std::vector<KeyedRow>& scratch, Executor& executor) {
  if (std::is_sorted(rows.begin(), rows.end(), has_lower_key)) return;
  grow(scratch, rows.size(), {}, executor);
  split_and_sort(rows, scratch.data(), executor);
}

void sort_by_number(Span<double> numbers, Span<std::int32_t> rows, std::vector<KeyedRow>& scratch,
                    Executor& executor) {
  if (std::is_sorted(numbers.begin(), numbers.end())) return;
  Buffer<KeyedRow> keyed(rows.size());
  const auto row_at = [=](std::size_t at) { return KeyedRow{sort_key(numbers[at]), rows[at]}; };
  split(rows.size(), row_at, keyed.data(), executor, [&](std::size_t begin, std::size_t end) {
    if (end - begin > 1) sort_by_key({&keyed[begin], end - begin}, scratch, executor);
    for (std::size_t at = begin; at < end; ++at) {
      numbers[at] = number_of(keyed[at].key);
      rows[at] = keyed[at].row;
    }
  });
}

}  // namespace seqsift
