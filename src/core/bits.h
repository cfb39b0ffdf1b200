#pragma once

#include <cstddef>
#include <cstdint>

namespace seqsift {

// Bit sets are plain arrays of words, so callers choose their own storage.
using Word = std::uint64_t;
constexpr std::size_t kWordBits = 64;

inline std::size_t words_for(std::size_t bits) { return (bits + kWordBits - 1) / kWordBits; }
inline void set_bit(Word* words, std::size_t bit) {
  words[bit / kWordBits] |= Word{1} << (bit % kWordBits);
}

template <typename Visit>
void for_each_bit(const Word* words, std::size_t word_count, Visit visit) {
  for (std::size_t at = 0; at < word_count; ++at) {
    for (Word rest = words[at]; rest != 0; rest &= rest - 1) {
      visit(at * kWordBits + static_cast<std::size_t>(__builtin_ctzll(rest)));
    }
  }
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
