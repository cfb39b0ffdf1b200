#pragma once

#include <cstddef>

#include "core/executor.h"
#include "lattice/context.h"
#include "lattice/corpus.h"

namespace seqsift::lattice {

// At the peak, while the concepts are numbered.
inline double lattice_bytes(double concepts, double edges) { return 112 * concepts + 12 * edges; }

// Throws TooManyConcepts if a lattice of this size is past the limits.
void refuse_if_too_large(std::size_t concepts, std::size_t edges, const Limits& limits);

// The same, if the rows are long and their commonest patterns prove it without a search.
void refuse_if_exponential(const Corpus& corpus, Index min_support, const Limits& limits,
                           Executor& executor);

}  // namespace seqsift::lattice
