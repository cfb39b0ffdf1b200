#pragma once

#include <optional>

#include "core/executor.h"
#include "lattice/concepts.h"
#include "lattice/context.h"
#include "lattice/corpus.h"

namespace seqsift::lattice {

// Builds a lattice without mining: the patterns that its concepts lack are added, and it is built
// again, until none lacks any. Nothing if two keys collide.
std::optional<Concepts> build_lazily(const Corpus& corpus, Index min_support, const Limits& limits,
                                     Executor& executor);

}  // namespace seqsift::lattice
