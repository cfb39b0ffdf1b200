#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/bits.h"
#include "core/error.h"
#include "core/span.h"

namespace seqsift::subgroups {

// A bit per row of the attribute table.
using RowSet = std::vector<Word>;

// R reads these by position. Only kMissing holds on a missing value.
enum class Operator : std::uint8_t { kEqual, kAtLeast, kAtMost, kNotEqual, kMissing };

struct DamagedAttributes : Error {
  DamagedAttributes()
      : Error("The attributes are damaged. Make the sequences again with as_sequences().") {}
};

// A column of codes: 0 is missing, and 1 .. levels are the values, by rank if they have an order.
// It also keeps each binary digit of the codes as a set of rows, so that a condition costs a few
// operations for 64 rows.
class Attribute {
 public:
  Attribute() = default;
  // Borrows the codes. Throws DamagedAttributes if one is out of range.
  Attribute(Span<const std::int32_t> codes, std::int32_t levels, bool is_ordered);

  const std::int32_t* codes() const { return codes_; }
  std::int32_t levels() const { return levels_; }
  bool is_ordered() const { return is_ordered_; }

  // Clears the rows that fail the condition.
  void keep_matching(Operator op, std::int32_t code, RowSet& rows) const;

 private:
  static constexpr std::size_t kChunkWords = 8;
  using Chunk = std::array<Word, kChunkWords>;

  Chunk matches(Operator op, std::uint32_t code, const Chunk* planes) const;

  const std::int32_t* codes_ = nullptr;
  std::int32_t levels_ = 0;
  bool is_ordered_ = false;
  std::size_t digits_ = 0;
  // For each chunk of rows: those with each digit set, from the lowest, then those not missing.
  std::vector<Chunk> planes_;
};

struct AttributeTable {
  std::size_t rows;
  std::vector<Attribute> columns;
};

}  // namespace seqsift::subgroups
