#pragma once

// CRAN allows no -march, so a kernel is written once as SEQSIFT_INLINE, compiled a second time
// inside a SEQSIFT_AVX2 function, and chosen by has_avx2(). GCC misaligns AVX values on the stack
// under Windows, so there the second copy is plain too.

#define SEQSIFT_INLINE __attribute__((always_inline)) inline

#if defined(__x86_64__) && !defined(_WIN32)
#define SEQSIFT_AVX2 __attribute__((target("avx2,fma")))
#define SEQSIFT_HAS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#else
#define SEQSIFT_AVX2
#define SEQSIFT_HAS_AVX2 false
#endif

// The same for the instruction that counts bits.
#ifdef __x86_64__
#define SEQSIFT_POPCNT __attribute__((target("popcnt")))
#define SEQSIFT_HAS_POPCNT __builtin_cpu_supports("popcnt")
#else
#define SEQSIFT_POPCNT
#define SEQSIFT_HAS_POPCNT false
#endif

namespace seqsift {

inline bool has_avx2() { return SEQSIFT_HAS_AVX2; }

}  // namespace seqsift
