#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace seqsift {

// Bit sets are plain arrays of words, so callers choose their own storage.
using Word = std::uint64_t;
constexpr std::size_t kWordBits = 64;

inline std::size_t words_for(std::size_t bits) { return (bits + kWordBits - 1) / kWordBits; }
inline void set_bit(Word* words, std::size_t bit) {
  words[bit / kWordBits] |= Word{1} << (bit % kWordBits);
}
inline bool has_bit(const Word* words, std::size_t bit) {
  return ((words[bit / kWordBits] >> (bit % kWordBits)) & 1U) != 0;
}

template <typename Visit>
void for_each_bit(const Word* words, std::size_t word_count, Visit visit) {
  for (std::size_t at = 0; at < word_count; ++at) {
    for (Word rest = words[at]; rest != 0; rest &= rest - 1) {
      visit(at * kWordBits + static_cast<std::size_t>(__builtin_ctzll(rest)));
    }
  }
}

inline bool is_subset(const Word* inner, const Word* outer, std::size_t word_count) {
  // At -O2 the compiler does not vectorise this by itself.
  using Two = Word __attribute__((vector_size(16)));
  const auto outside_at = [=](std::size_t at) {
    Two own;
    Two other;
    std::memcpy(&own, inner + at, sizeof own);
    std::memcpy(&other, outer + at, sizeof other);
    return own & ~other;
  };
  std::size_t at = 0;
  for (; at + 8 <= word_count; at += 8) {
    const Two outside =
        outside_at(at) | outside_at(at + 2) | outside_at(at + 4) | outside_at(at + 6);
    if ((outside[0] | outside[1]) != 0) return false;
  }
  while (at < word_count && (inner[at] & ~outer[at]) == 0) ++at;
  return at == word_count;
}

// The size of the intersection of two sets.
std::size_t count_common(const Word* left, const Word* right, std::size_t word_count);
// How many of `left` are not in `right`. Stops counting soon after it reaches `enough`.
std::size_t count_outside(const Word* left, const Word* right, std::size_t word_count,
                          std::size_t enough);
inline std::size_t count_bits(const Word* words, std::size_t word_count) {
  return count_common(words, words, word_count);
}

}  // namespace seqsift
