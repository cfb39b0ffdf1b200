#pragma once

// Plain passes over a column that stop for an interrupt.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/executor.h"
#include "core/memory.h"
#include "core/span.h"

namespace seqsift {

constexpr std::size_t kCheckEvery = std::size_t{1} << 16U;

// Calls visit(0 .. count - 1). A short pass never reads the clock.
template <typename Visit>
void for_each_index(std::size_t count, Executor& executor, Visit visit) {
  for (std::size_t begin = 0; begin < count; begin += kCheckEvery) {
    if (begin > 0) executor.checkpoint();
    const std::size_t end = std::min(count, begin + kCheckEvery);
    for (std::size_t at = begin; at < end; ++at) visit(at);
  }
}

// Calls visit(begin, end) for stretches of `chunk` indices below `count`, on all threads.
template <typename Visit>
void for_each_chunk(std::size_t count, std::size_t chunk, Executor& executor, Visit visit) {
  executor.for_each((count + chunk - 1) / chunk, [&](std::size_t task, std::size_t) {
    visit(task * chunk, std::min(count, (task + 1) * chunk));
  });
}

// R's values[rows] without its checks, and with the next ones prefetched. A missing row gives
// `missing`.
template <typename Value, typename Result>
void gather(const Value* values, Span<const std::int32_t> rows, Result* result, Result missing,
            Executor& executor) {
  constexpr std::size_t kAhead = 32;
  for_each_index(rows.size(), executor, [=](std::size_t at) {
    if (at + kAhead < rows.size()) __builtin_prefetch(values + std::max(rows[at + kAhead], 1) - 1);
    result[at] = rows[at] > 0 ? values[rows[at] - 1] : missing;
  });
}

// Pads `values` to at least `size`. The first touch of much memory is slow.
template <typename Value>
void grow(std::vector<Value>& values, std::size_t size, Value padding, Executor& executor) {
  values.reserve(size);
  prefer_huge_pages(values.data(), size * sizeof(Value));
  while (values.size() < size) {
    executor.checkpoint();
    values.resize(std::min(size, values.size() + kCheckEvery), padding);
  }
}

}  // namespace seqsift
