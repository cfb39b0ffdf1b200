#pragma once

#include <cstddef>

#include "core/executor.h"
#include "core/memory.h"
#include "flow/dissimilarity.h"

namespace seqsift::ants {

// Eigen's matrix product is fixed to the instructions of the build, which on x86 makes it several
// times slower than this one.
class CosineDistances {
 public:
  explicit CosineDistances(std::size_t size);

  // Replaces a matrix by 1 - cosine of every two of its rows. Threads do not change the rounding.
  void replace(Square<float> matrix, Executor& executor);

 private:
  Buffer<float> panels_;  // the rows at unit length, a few interleaved at a time
};

}  // namespace seqsift::ants
