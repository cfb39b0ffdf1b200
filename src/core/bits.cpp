#include "core/bits.h"

#include <algorithm>
#include <array>

#include "core/dispatch.h"

namespace seqsift {
namespace {

SEQSIFT_INLINE std::size_t sum_common(const Word* left, const Word* right, std::size_t word_count) {
  // Sums of their own let the counts overlap.
  std::array<std::size_t, 4> sums{};
  std::size_t at = 0;
  for (; at + sums.size() <= word_count; at += sums.size()) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < sums.size(); ++lane) {
      sums[lane] += __builtin_popcountll(left[at + lane] & right[at + lane]);
    }
  }
  for (; at < word_count; ++at) sums[0] += __builtin_popcountll(left[at] & right[at]);
  return sums[0] + sums[1] + sums[2] + sums[3];
}

SEQSIFT_INLINE std::size_t sum_outside(const Word* left, const Word* right, std::size_t word_count,
                                       std::size_t enough) {
  constexpr std::size_t kStep = 4;
  std::size_t sum = 0;
  for (std::size_t at = 0; at < word_count && sum < enough;) {
    for (const std::size_t end = std::min(word_count, at + kStep); at < end; ++at) {
      sum += __builtin_popcountll(left[at] & ~right[at]);
    }
  }
  return sum;
}

SEQSIFT_POPCNT std::size_t sum_common_popcnt(const Word* left, const Word* right,
                                             std::size_t word_count) {
  return sum_common(left, right, word_count);
}

SEQSIFT_POPCNT std::size_t sum_outside_popcnt(const Word* left, const Word* right,
                                              std::size_t word_count, std::size_t enough) {
  return sum_outside(left, right, word_count, enough);
}

}  // namespace

std::size_t count_common(const Word* left, const Word* right, std::size_t word_count) {
  return SEQSIFT_HAS_POPCNT ? sum_common_popcnt(left, right, word_count)
                            : sum_common(left, right, word_count);
}

std::size_t count_outside(const Word* left, const Word* right, std::size_t word_count,
                          std::size_t enough) {
  return SEQSIFT_HAS_POPCNT ? sum_outside_popcnt(left, right, word_count, enough)
                            : sum_outside(left, right, word_count, enough);
}

}  // namespace seqsift
