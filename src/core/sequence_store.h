#pragma once

#include <cstddef>
#include <cstdint>

#include "core/memory.h"
#include "core/span.h"

namespace seqsift {

// States are coded 1..S, as in an R factor, so R's vector is read in place.
using StateCode = std::int32_t;

// R's NA is negative. Nothing is counted or matched across a gap.
inline bool is_gap(StateCode code) { return code < 1; }

// All sequences end to end in one borrowed array.
class SequenceStore {
 public:
  // Throws Error unless the lengths add up to the codes and no code exceeds state_count, so code
  // that holds a store can index by state without checks.
  SequenceStore(Span<const StateCode> codes, Span<const std::int32_t> lengths,
                std::int32_t state_count);

  std::size_t size() const { return offsets_.size() - 1; }
  std::int32_t state_count() const { return state_count_; }
  Span<const StateCode> codes() const { return codes_; }
  // Where a sequence starts in codes(); offset(size()) is the end.
  std::size_t offset(std::size_t sequence) const { return offsets_[sequence]; }
  // The sequence that holds a position of codes().
  std::size_t sequence_at(std::size_t position) const;
  Span<const StateCode> operator[](std::size_t sequence) const {
    return {codes_.data() + offsets_[sequence], offsets_[sequence + 1] - offsets_[sequence]};
  }

 private:
  Span<const StateCode> codes_;
  Buffer<std::size_t> offsets_;
  std::int32_t state_count_;
};

}  // namespace seqsift
