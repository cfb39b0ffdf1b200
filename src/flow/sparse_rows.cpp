#include "flow/sparse_rows.h"

#include <algorithm>
#include <vector>

#include "core/error.h"
#include "core/loops.h"

namespace seqsift::flow {

void expand_rows(const SparseRows& rows, Span<const std::int32_t> picks, std::size_t width,
                 double missing, double* matrix, Executor& executor) {
  std::vector<std::size_t> starts{0};
  starts.reserve(rows.sizes.size() + 1);
  for (const std::int32_t size : rows.sizes) starts.push_back(starts.back() + std::max(size, 0));
  const auto fits = [width](std::int32_t at) { return static_cast<std::size_t>(at) - 1 < width; };
  if (starts.back() != rows.column.size() || starts.back() != rows.value.size() ||
      !std::all_of(rows.column.begin(), rows.column.end(), fits)) {
    throw Error("The object was edited or is damaged. Make it again.");
  }
  const std::size_t height = picks.size();
  std::vector<double> blank(height);
  for (std::size_t at = 0; at < height; ++at) {
    const std::size_t row = static_cast<std::size_t>(picks[at]) - 1;
    if (row >= rows.sizes.size() || rows.sizes[row] <= 0) blank[at] = missing;
  }

  // Most of the time goes to the first touch of the memory, which is quickest in order.
  constexpr std::size_t kCellsPerTask = 1U << 19U;
  const std::size_t cells = height * width;
  executor.start_progress(cells);
  for_each_chunk(cells, kCellsPerTask, executor, [&](std::size_t begin, std::size_t end) {
    for (std::size_t cell = begin; cell < end;) {
      const std::size_t count = std::min(end - cell, height - cell % height);
      std::copy_n(&blank[cell % height], count, matrix + cell);
      cell += count;
    }
    executor.advance(end - begin);
  });
  const std::size_t band = std::max<std::size_t>(kCellsPerTask / (width + 1), 64);
  for_each_chunk(height, band, executor, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) {
      const std::size_t row = static_cast<std::size_t>(picks[at]) - 1;
      if (row >= rows.sizes.size()) continue;
      for (std::size_t entry = starts[row]; entry < starts[row + 1]; ++entry) {
        matrix[static_cast<std::size_t>(rows.column[entry] - 1) * height + at] = rows.value[entry];
      }
    }
  });
}

}  // namespace seqsift::flow
