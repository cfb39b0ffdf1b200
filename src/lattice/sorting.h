#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/executor.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {

// Sorts on all threads, in steps short enough to interrupt.
template <typename Values, typename Less>
void sort_in_parallel(Values& values, Less less, Executor& executor) {
  using T = typename Values::value_type;
  constexpr std::ptrdiff_t kPiece = 1 << 14;
  constexpr std::ptrdiff_t kSamples = 31;
  using Range = std::pair<T*, T*>;
  if (values.size() <= kPiece) return std::sort(values.begin(), values.end(), less);
  const auto sort_range = [&](Range range, std::size_t, std::vector<Range>& stack) {
    executor.checkpoint();
    const auto [begin, end] = range;
    if (end - begin <= kPiece) return std::sort(begin, end, less);
    std::vector<T> samples;
    for (std::ptrdiff_t at = 0; at < kSamples; ++at) {
      samples.push_back(begin[(end - begin) / kSamples * at]);
    }
    std::sort(samples.begin(), samples.end(), less);
    const T pivot = samples[kSamples / 2];
    T* const middle =
        std::partition(begin, end, [&](const T& value) { return less(value, pivot); });
    if (middle == begin) return std::sort(begin, end, less);
    stack.emplace_back(begin, middle);
    stack.emplace_back(middle, end);
  };
  run_task_tree(executor, std::vector<Range>{{values.data(), values.data() + values.size()}},
                sort_range);
}

}  // namespace seqsift::lattice
