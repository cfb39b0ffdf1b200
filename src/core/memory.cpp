#include "core/memory.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace seqsift {

void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  if (bytes < 2 * kHugePage) return;
  std::align(kHugePage, 1, block, bytes);
  madvise(block, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace seqsift
