#pragma once

// The first touch of a large block costs a fault for each page, which is more than most passes
// over it cost.

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <vector>

namespace seqsift {

// Asks for fewer and larger pages, if the block is large. Call it before the first touch.
void prefer_huge_pages(void* block, std::size_t bytes);

template <typename T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <typename Other>
  BufferAllocator(const BufferAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    T* const block = std::allocator<T>().allocate(count);
    prefer_huge_pages(block, count * sizeof(T));
    return block;
  }
  void deallocate(T* block, std::size_t count) { std::allocator<T>().deallocate(block, count); }
  void construct(T* place) { ::new (place) T; }

  bool operator==(const BufferAllocator& /*other*/) const { return true; }
  bool operator!=(const BufferAllocator& /*other*/) const { return false; }
};

// A vector that may be as large as the data. Numbers that are given no value stay unset.
template <typename T>
using Buffer = std::vector<T, BufferAllocator<T>>;

// Unlike insert(), this is one block copy.
template <typename T, typename Values>
void append(Buffer<T>& buffer, const Values& values) {
  buffer.resize(buffer.size() + values.size());
  std::copy_backward(values.begin(), values.end(), buffer.end());
}

}  // namespace seqsift
