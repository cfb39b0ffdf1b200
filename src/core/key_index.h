#pragma once

#include <cstddef>
#include <cstdint>

#include "core/memory.h"
#include "core/random.h"

namespace seqsift {

// Maps 64-bit keys to indices in one flat array. std::unordered_map allocates a node per key, which
// costs several times the time and memory with tens of millions of keys.
class KeyIndex {
 public:
  static constexpr std::uint32_t kAbsent = UINT32_MAX;

  std::uint32_t find(std::uint64_t key) const { return slots_[position(key)].index; }

  // The key must be absent.
  void insert(std::uint64_t key, std::uint32_t index) {
    if (++size_ * 3 > slots_.size() * 2) grow();
    slots_[position(key)] = {key, index};
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t index = kAbsent;
  };

  std::size_t position(std::uint64_t key) const {
    const std::size_t mask = slots_.size() - 1;
    // The high bits choose the slot, so growing moves the keys in order.
    auto at = static_cast<std::size_t>(mix_bits(key) >> shift_);
    while (slots_[at].index != kAbsent && slots_[at].key != key) at = (at + 1) & mask;
    return at;
  }

  void grow() {
    Buffer<Slot> old(slots_.size() * 2);
    old.swap(slots_);
    --shift_;
    for (const Slot& slot : old) {
      if (slot.index != kAbsent) slots_[position(slot.key)] = slot;
    }
  }

  unsigned shift_ = 56;
  Buffer<Slot> slots_ = Buffer<Slot>(256);
  std::size_t size_ = 0;
};

}  // namespace seqsift
