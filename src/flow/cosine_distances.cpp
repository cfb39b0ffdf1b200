#include "flow/cosine_distances.h"

#include <Eigen/Core>
#include <algorithm>
#include <cstring>

#include "core/dispatch.h"

namespace seqsift::ants {
namespace {

constexpr std::size_t kPanel = 16;
using Tile = float[kPanel][kPanel];

std::size_t panels_for(std::size_t size) { return (size + kPanel - 1) / kPanel; }

// The dot products of the rows of two panels. Eight sums stay in registers while the columns pass.
template <typename Lanes>
SEQSIFT_INLINE void multiply(const float* left, const float* right, std::size_t size, Tile& tile) {
  constexpr std::size_t kLanes = sizeof(Lanes) / sizeof(float);
  constexpr std::size_t kRows = 4;
  for (std::size_t row = 0; row < kPanel; row += kRows) {
    for (std::size_t other = 0; other < kPanel; other += 2 * kLanes) {
      Lanes sums[2 * kRows] = {};
      for (std::size_t at = 0; at < size * kPanel; at += kPanel) {
#pragma GCC unroll 8
        for (std::size_t sum = 0; sum < 2 * kRows; ++sum) {
          Lanes values;
          std::memcpy(&values, right + at + other + sum % 2 * kLanes, sizeof values);
          sums[sum] += values * left[at + row + sum / 2];
        }
      }
#pragma GCC unroll 8
      for (std::size_t sum = 0; sum < 2 * kRows; ++sum) {
        const Lanes values = sums[sum];
        std::memcpy(&tile[row + sum / 2][other + sum % 2 * kLanes], &values, sizeof values);
      }
    }
  }
}

SEQSIFT_AVX2 void multiply_wide(const float* left, const float* right, std::size_t size,
                                Tile& tile) {
  multiply<WideLanes>(left, right, size, tile);
}

}  // namespace

CosineDistances::CosineDistances(std::size_t size) : panels_(panels_for(size) * kPanel * size) {}

void CosineDistances::replace(Square<float> matrix, Executor& executor) {
  const std::size_t size = matrix.size;
  const auto panel = [&](std::size_t index) { return &panels_[index * kPanel * size]; };
  const auto height = [&](std::size_t index) { return std::min(kPanel, size - index * kPanel); };
  executor.for_each(panels_for(size), [&](std::size_t index, std::size_t) {
    const auto length = static_cast<Eigen::Index>(size);
    auto packed = Eigen::MatrixXf::Map(panel(index), kPanel, length);
    if (height(index) < kPanel) packed.setZero();
    for (std::size_t row = 0; row < height(index); ++row) {
      auto values = Eigen::RowVectorXf::Map(matrix[index * kPanel + row], length);
      values.normalize();
      packed.row(static_cast<Eigen::Index>(row)) = values;
    }
  });
  executor.for_each(panels_for(size), [&](std::size_t left, std::size_t) {
    for (std::size_t right = left; right < panels_for(size); ++right) {
      Tile tile;
      if (has_avx2()) {
        multiply_wide(panel(left), panel(right), size, tile);
      } else {
        multiply<NarrowLanes>(panel(left), panel(right), size, tile);
      }
      for (std::size_t row = 0; row < height(left); ++row) {
        for (std::size_t other = 0; other < height(right); ++other) {
          matrix[left * kPanel + row][right * kPanel + other] = 1 - tile[row][other];
          matrix[right * kPanel + other][left * kPanel + row] = 1 - tile[row][other];
        }
      }
    }
  });
}

}  // namespace seqsift::ants
