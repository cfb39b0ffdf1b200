#include "subgroups/attribute.h"

#include <algorithm>

namespace seqsift::subgroups {
namespace {

constexpr std::size_t kCodeBits = 32;
using Square = std::array<Word, kCodeBits>;

// Swaps the off-diagonal blocks of kSize bits, then those within each block, and so on. That
// transposes the low halves of the words as one square of bits, and the high halves as another.
template <std::size_t kSize>
void transpose(Square& square) {
  constexpr Word kLowBlocks = ~Word{0} / ((Word{1} << kSize) + 1);
  for (std::size_t block = 0; block < kCodeBits; block += 2 * kSize) {
    for (std::size_t offset = 0; offset < kSize; ++offset) {
      Word& upper = square[block + offset];
      Word& lower = square[block + offset + kSize];
      const Word swapped = ((upper >> kSize) ^ lower) & kLowBlocks;
      lower ^= swapped;
      upper ^= swapped << kSize;
    }
  }
  if constexpr (kSize > 1) transpose<kSize / 2>(square);
}

// By binary digit, which of up to 64 codes have it set.
Square digits_of(Span<const std::int32_t> codes) {
  std::array<std::uint32_t, kWordBits> padded{};
  std::copy(codes.begin(), codes.end(), padded.begin());
  Square square;
  for (std::size_t row = 0; row < kCodeBits; ++row) {
    square[row] = padded[row] | (Word{padded[row + kCodeBits]} << kCodeBits);
  }
  transpose<kCodeBits / 2>(square);
  return square;
}

}  // namespace

Attribute::Attribute(Span<const std::int32_t> codes, std::int32_t levels, bool is_ordered)
    : codes_(codes.data()), levels_(levels), is_ordered_(is_ordered) {
  const auto is_invalid = [levels](std::int32_t code) { return code < 0 || code > levels; };
  if (std::any_of(codes.begin(), codes.end(), is_invalid)) throw DamagedAttributes();
  while ((levels >> digits_) > 0) ++digits_;
  const std::size_t words = words_for(codes.size());
  planes_.resize((words + kChunkWords - 1) / kChunkWords * (digits_ + 1));
  for (std::size_t word = 0; word < words; ++word) {
    const std::size_t first = word * kWordBits;
    const Square square = digits_of({&codes[first], std::min(kWordBits, codes.size() - first)});
    Chunk* const planes = &planes_[word / kChunkWords * (digits_ + 1)];
    Word known = 0;
    for (std::size_t digit = 0; digit < digits_; ++digit) {
      known |= planes[digit][word % kChunkWords] = square[digit];
    }
    planes[digits_][word % kChunkWords] = known;
  }
}

inline Attribute::Chunk Attribute::matches(Operator op, std::uint32_t code,
                                           const Chunk* planes) const {
  const Chunk& known = planes[digits_];
  Chunk rows = known;
  const auto combine = [&rows](const Chunk& plane, auto rule) {
#pragma GCC unroll 8
    for (std::size_t word = 0; word < kChunkWords; ++word)
      rows[word] = rule(rows[word], plane[word]);
  };
  if (op != Operator::kMissing) {
    const bool is_range = op == Operator::kAtLeast || op == Operator::kAtMost;
    // From the lowest digit up, `rows` are those at least the code, above it, or equal to it.
    if (op == Operator::kAtMost) rows = {};
    for (std::size_t digit = 0; digit < digits_; ++digit) {
      if (((code >> digit) & 1U) != 0) {
        combine(planes[digit], [](Word kept, Word set) { return kept & set; });
      } else if (is_range) {
        combine(planes[digit], [](Word kept, Word set) { return kept | set; });
      } else {
        combine(planes[digit], [](Word kept, Word set) { return kept & ~set; });
      }
    }
  }
  if (op == Operator::kMissing) {
    combine(known, [](Word, Word is_known) { return ~is_known; });
  } else if (op == Operator::kAtMost || op == Operator::kNotEqual) {
    combine(known, [](Word opposite, Word is_known) { return is_known & ~opposite; });
  }
  return rows;
}

void Attribute::keep_matching(Operator op, std::int32_t code, RowSet& rows) const {
  const Chunk* planes = planes_.data();
  for (std::size_t first = 0; first < rows.size(); first += kChunkWords, planes += digits_ + 1) {
    const Chunk matching = matches(op, static_cast<std::uint32_t>(code), planes);
    Word* const words = &rows[first];
    if (rows.size() - first >= kChunkWords) {
#pragma GCC unroll 8
      for (std::size_t word = 0; word < kChunkWords; ++word) words[word] &= matching[word];
    } else {
      for (std::size_t word = 0; word < rows.size() - first; ++word) words[word] &= matching[word];
    }
  }
}

}  // namespace seqsift::subgroups
