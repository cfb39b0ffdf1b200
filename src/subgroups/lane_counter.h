#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "core/executor.h"
#include "markov/tally.h"
#include "subgroups/description.h"
#include "subgroups/floats.h"
#include "subgroups/sequence_rows.h"

namespace seqsift::subgroups {

constexpr std::size_t kLanes = 32;

// One slot's count in every lane. With 16-bit counts that is one cache line.
template <typename Count>
struct alignas(64) Lanes {
  Count counts[kLanes];
};

// Counts up to kLanes groups in one pass: each observation adds its sequence's vector of
// memberships to its slot, where counting group by group would touch a cache line for each.
class LaneCounter {
 public:
  LaneCounter(const SequenceRows& rows, bool use_avx2);

  void count(Span<const RowSet> groups, Executor& executor);

  // Makes `tally` that of the Floats::kLanes groups that start at `first_lane`.
  void extract(std::size_t first_lane, markov::TallyOf<Floats>& tally) const;

 private:
  const SequenceRows& rows_;
  bool use_avx2_;
  std::variant<Buffer<Lanes<std::uint16_t>>, Buffer<Lanes<std::int32_t>>> rare_;
  std::vector<Lanes<double>> common_;
};

}  // namespace seqsift::subgroups
