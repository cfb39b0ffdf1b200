#include "lattice/concept_log.h"

#include <utility>

#include "lattice/size_limit.h"

namespace seqsift::lattice {

void ConceptLog::flush() {
  const std::size_t concepts = size_.concepts += current_.records.size();
  const std::size_t edges = size_.edges += current_.covers.size();
  refuse_if_too_large(concepts, edges, limits_);
  constexpr std::size_t kLookAheadAt = 8 * ConceptBlock::kCapacity;
  if (concepts >= kLookAheadAt && concepts - current_.records.size() < kLookAheadAt) {
    std::exchange(size_.look_ahead, nullptr)();
  }
  executor_.advance(current_.records.size());
  // A copy takes no more room than it needs.
  blocks_.push_back(current_);
  current_.records.clear();
  current_.covers.clear();
}

void ConceptLog::move_blocks_to(std::vector<ConceptBlock>& blocks) {
  flush();
  for (ConceptBlock& block : blocks_) blocks.push_back(std::move(block));
  blocks_.clear();
}

}  // namespace seqsift::lattice
