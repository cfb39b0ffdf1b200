#include "subgroups/lane_counter.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>

#include "core/dispatch.h"

namespace seqsift::subgroups {
namespace {

// A Lanes value as vectors of kBytes, which stay in registers through a row.
template <typename Count, std::size_t kBytes>
struct Vectors {
  typedef Count Vector __attribute__((vector_size(kBytes), may_alias));
  static constexpr std::size_t kCount = sizeof(Lanes<Count>) / kBytes;

  SEQSIFT_INLINE explicit Vectors(const Lanes<Count>& lanes) {
    const auto* source = reinterpret_cast<const Vector*>(lanes.counts);
#pragma GCC unroll 16
    for (std::size_t at = 0; at < kCount; ++at) parts[at] = source[at];
  }
  // Makes each lane `value` if it has this bit set, and else 0.
  SEQSIFT_INLINE void select(std::size_t bit, Count value) {
#pragma GCC unroll 16
    for (std::size_t at = 0; at < kCount; ++at) {
      parts[at] = -((parts[at] >> static_cast<Count>(bit)) & 1) & value;
    }
  }
  SEQSIFT_INLINE void add_to(Lanes<Count>& lanes, Count times) const {
    auto* target = reinterpret_cast<Vector*>(lanes.counts);
#pragma GCC unroll 16
    for (std::size_t at = 0; at < kCount; ++at) target[at] += parts[at] * times;
  }

  Vector parts[kCount];
};

template <typename Count>
struct Totals {
  Lanes<Count>* rare;
  Lanes<double>* common;
};

template <std::size_t kBytes, typename Count>
SEQSIFT_INLINE void add_row(const SequenceRows::Row row, const Vectors<Count, kBytes>& weights,
                            const Totals<Count> totals) {
  const std::uint32_t* entry = row.entries;
  for (const std::uint32_t* end = entry + row.rare_count; entry < end; ++entry) {
    weights.add_to(totals.rare[*entry], 1);
  }
  if (row.common_count == 0) return;
  Lanes<Count> whole{};
  weights.add_to(whole, 1);
  Lanes<double> converted;
  for (std::size_t lane = 0; lane < kLanes; ++lane) converted.counts[lane] = whole.counts[lane];
  const Vectors<double, kBytes> reals(converted);
  for (std::uint32_t pair = 0; pair < row.common_count; ++pair, entry += 2) {
    reals.add_to(totals.common[entry[0]], entry[1]);
  }
}

// Adds the listed rows, which are in order, and returns how many entries they have.
template <std::size_t kBytes, typename Count>
SEQSIFT_INLINE std::size_t add_rows(const SequenceRows& rows, Span<const RowSet> groups,
                                    Span<const std::uint32_t> listed, const Totals<Count> totals) {
  constexpr std::size_t kAhead = 10;
  constexpr std::size_t kPieceBits = 8 * sizeof(Count);
  // One word of each group, cut into pieces as wide as a count and laid in the group's lane.
  Lanes<Count> pieces[kWordBits / kPieceBits] = {};
  std::size_t entries = 0;
  for (std::size_t at = 0; at < listed.size(); ++at) {
    const std::size_t row = listed[at];
    if (at == 0 || row / kWordBits != listed[at - 1] / kWordBits) {
      for (std::size_t lane = 0; lane < groups.size(); ++lane) {
        const Word bits = groups[lane][row / kWordBits];
#pragma GCC unroll 4
        for (std::size_t piece = 0; piece < kWordBits / kPieceBits; ++piece) {
          pieces[piece].counts[lane] = static_cast<Count>(bits >> (piece * kPieceBits));
        }
      }
    }
    // Members are scattered, so the processor cannot guess where the next rows lie.
    if (at + 2 * kAhead < listed.size()) {
      __builtin_prefetch(&rows[listed[at + 2 * kAhead]]);
      rows[listed[at + kAhead]].prefetch();
    }
    Vectors<Count, kBytes> weights(pieces[row % kWordBits / kPieceBits]);
    weights.select(row % kPieceBits, static_cast<Count>(rows.units_of(row)));
    add_row(rows[row], weights, totals);
    entries += rows[row].rare_count + rows[row].common_count + 1;
  }
  return entries;
}

template <typename Count>
SEQSIFT_AVX2 std::size_t add_rows_avx2(const SequenceRows& rows, Span<const RowSet> groups,
                                       Span<const std::uint32_t> listed,
                                       const Totals<Count> totals) {
  return add_rows<32>(rows, groups, listed, totals);
}

// Adds the rows of a stretch of words that are in any of the groups.
template <typename Count>
void add_words(const SequenceRows& rows, Span<const RowSet> groups, std::size_t word,
               std::size_t end, const Totals<Count> totals, bool use_avx2, Executor& executor) {
  std::array<std::uint32_t, 16 * kWordBits> listed;
  std::size_t unchecked = 0;
  while (word < end) {
    std::size_t count = 0;
    for (; word < end && count + kWordBits <= listed.size(); ++word) {
      Word members = 0;
      for (const RowSet& group : groups) members |= group[word];
      for_each_bit(&members, 1, [&](std::size_t bit) {
        listed[count++] = static_cast<std::uint32_t>(word * kWordBits + bit);
      });
    }
    unchecked += use_avx2 ? add_rows_avx2(rows, groups, {listed.data(), count}, totals)
                          : add_rows<16>(rows, groups, {listed.data(), count}, totals);
    if (unchecked > 100000) {
      executor.checkpoint();
      unchecked = 0;
    }
  }
}

// Adds each further run of `size` totals to the first. All are whole numbers, so this is exact.
template <typename AllLanes>
void add_shares(AllLanes& totals, std::size_t size) {
  for (std::size_t at = size; at < totals.size(); ++at) {
    auto& sums = totals[at % size].counts;
    std::transform(sums, sums + kLanes, totals[at].counts, sums, std::plus<>());
  }
}

template <typename Count>
SEQSIFT_INLINE void extract_lanes(const SequenceRows& rows, const Lanes<Count>* rare,
                                  const Lanes<double>* common, std::size_t first_lane,
                                  markov::TallyOf<Floats>& tally) {
  const auto unit = static_cast<float>(rows.unit());
  const std::size_t cells = rows.cell_count();
  Floats* const leaves = tally.cell.data();
  for (std::size_t slot = 0; slot < cells; ++slot) {
    leaves[slot] = Floats::from(rare[slot].counts + first_lane) * unit;
  }
  for (std::size_t slot = cells; slot < rows.slot_count(); ++slot) {
    tally.first[slot - cells] = Floats::from(rare[slot].counts + first_lane) * unit;
  }
  for (const std::size_t slot : rows.common_slots()) {
    (slot < cells ? leaves[slot] : tally.first[slot - cells]) =
        Floats::from((common++)->counts + first_lane) * unit;
  }
  tally.roll_up();
}

template <typename Count>
SEQSIFT_AVX2 void extract_lanes_avx2(const SequenceRows& rows, const Lanes<Count>* rare,
                                     const Lanes<double>* common, std::size_t first_lane,
                                     markov::TallyOf<Floats>& tally) {
  extract_lanes(rows, rare, common, first_lane, tally);
}

}  // namespace

LaneCounter::LaneCounter(const SequenceRows& rows, bool use_avx2)
    : rows_(rows), use_avx2_(use_avx2) {
  if (!rows.weights().empty()) rare_.emplace<1>();
}

void LaneCounter::count(Span<const RowSet> groups, Executor& executor) {
  const std::size_t words = groups[0].size();
  const std::size_t slots = rows_.slot_count();
  const std::size_t commons = rows_.common_slots().size();
  // Threads that have no other groups to count take shares of the rows, with totals of their own.
  const std::size_t shares =
      std::clamp<std::size_t>(words * kWordBits / (slots + 4096), 1, executor.workers());
  common_.assign(shares * commons, {});
  const auto count_in = [&](auto& rare) {
    using Count = std::decay_t<decltype(rare[0].counts[0])>;
    rare.resize(shares * slots);
    executor.for_each(shares, [&](std::size_t share, std::size_t) {
      const Totals<Count> totals{&rare[share * slots], common_.data() + share * commons};
      std::memset(totals.rare, 0, slots * sizeof rare[0]);
      add_words(rows_, groups, words * share / shares, words * (share + 1) / shares, totals,
                use_avx2_, executor);
    });
    add_shares(rare, slots);
  };
  std::visit(count_in, rare_);
  add_shares(common_, commons);
}

void LaneCounter::extract(std::size_t first_lane, markov::TallyOf<Floats>& tally) const {
  const auto extract_from = [&](const auto& rare) {
    if (use_avx2_) {
      extract_lanes_avx2(rows_, rare.data(), common_.data(), first_lane, tally);
    } else {
      extract_lanes(rows_, rare.data(), common_.data(), first_lane, tally);
    }
  };
  std::visit(extract_from, rare_);
}

}  // namespace seqsift::subgroups
