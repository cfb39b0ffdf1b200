#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/executor.h"
#include "core/span.h"
#include "flow/episode_search.h"

namespace seqsift::flow {

// The score of each row's own route through each block of stages of a crisp graph. The best route
// of a long graph is far better than any that was taken, so only this tells early that a path of a
// few rows will never rank.
class RowOutlook {
 public:
  // Block b has the branches from stage b * kBlockStages to stage (b + 1) * kBlockStages.
  static constexpr std::size_t kBlockStages = 8;
  // For a block in which the row takes a branch that episodes may not use.
  static constexpr float kBroken = -1;

  RowOutlook(const EpisodeQuery& query, Executor& executor);

  // By whole block, rounded up.
  Span<const float> scores(std::uint32_t row) const { return {&scores_[row * blocks_], blocks_}; }
  void prefetch(std::uint32_t row, std::size_t first_block) const {
    __builtin_prefetch(scores(row).data() + std::min(first_block, blocks_));
    __builtin_prefetch(scores(row).data() + std::min(first_block + 16, blocks_));
  }

 private:
  std::size_t blocks_;
  std::vector<float> scores_;
};

}  // namespace seqsift::flow
