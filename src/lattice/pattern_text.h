#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lattice/alphabet.h"
#include "lattice/intents.h"

namespace seqsift::lattice {

struct TextStyle {
  // By feature.
  std::vector<std::string> labels;
  // Whether an element of one feature has braces too.
  bool always_braces;
  // If not 0, runs are counted instead of repeated, and text past about this size is left out.
  std::size_t brief_bytes;
};

// Writes intents as "a > {b, c} | d".
class IntentWriter {
 public:
  IntentWriter(const Intents& intents, const Alphabet& alphabet, const TextStyle& style);

  // The text lasts until the next call.
  const std::string& write(Index intent);
  // About the bytes of all intents in full.
  std::size_t total_size();

 private:
  std::string full_text(Indices elements) const;
  std::string brief_text(Indices elements) const;
  const std::string& pattern_text(Index pattern);

  const Intents& intents_;
  std::size_t brief_bytes_;
  std::vector<std::string> elements_;
  // Empty until needed.
  std::vector<std::string> patterns_;
  std::string text_;
};

}  // namespace seqsift::lattice
