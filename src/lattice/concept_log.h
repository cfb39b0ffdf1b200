#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <vector>

#include "core/executor.h"
#include "lattice/context.h"
#include "lattice/ranking.h"

namespace seqsift::lattice {

// Concepts as they are found. They refer to each other by key until they are numbered.
struct ConceptBlock {
  static constexpr std::size_t kCapacity = 1024;
  struct Record {
    Rank rank;
    double lower_bound;
    Key parent;
    Index origin;
    Index covers_end;
  };

  Span<const Key> covers_of(std::size_t record) const {
    const Index begin = record == 0 ? 0 : records[record - 1].covers_end;
    return {covers.data() + begin, records[record].covers_end - begin};
  }

  std::vector<Record> records;
  std::vector<Key> covers;
};

// What all threads have found. The bottom counts from the start.
struct LatticeSize {
  std::atomic<std::size_t> concepts{1};
  std::atomic<std::size_t> edges{0};
  // Called once, when the concepts are so many that a sample costs little beside them.
  std::function<void()> look_ahead;
};

// Collects the concepts of one thread, and throws TooManyConcepts past the limits.
class ConceptLog {
 public:
  ConceptLog(Index min_support, const Limits& limits, LatticeSize& size, Executor& executor)
      : min_support_(min_support), limits_(limits), size_(size), executor_(executor) {}

  // The concept is its parent within the column `origin`. Its covers come smallest first.
  void add(Extent extent, Key parent, Index origin, Span<const Extent> covers) {
    for (const Extent& cover : covers) {
      if (cover.support >= min_support_) current_.covers.push_back(cover.key);
    }
    const Bounds bounds = bounds_of(extent.support, covers);
    const Rank rank{bounds.delta, extent.support, extent.key};
    const auto covers_end = static_cast<Index>(current_.covers.size());
    current_.records.push_back({rank, bounds.lower, parent, origin, covers_end});
    if (current_.records.size() == ConceptBlock::kCapacity) flush();
  }

  void move_blocks_to(std::vector<ConceptBlock>& blocks);

 private:
  void flush();

  Index min_support_;
  Limits limits_;
  LatticeSize& size_;
  Executor& executor_;
  ConceptBlock current_;
  std::vector<ConceptBlock> blocks_;
};

}  // namespace seqsift::lattice
