#pragma once

#include <optional>

#include "core/executor.h"
#include "lattice/concepts.h"
#include "lattice/context.h"
#include "lattice/corpus.h"

namespace seqsift::lattice {

// As estimate_below(), for all concepts of a context.
double estimate_concepts(const Corpus& corpus, const Context& context, Index min_support,
                         const Limits& limits, Executor& executor);

// The whole lattice of a context, or nothing if two keys collide.
std::optional<Concepts> concepts_of(const Corpus& corpus, const Context& context, Index min_support,
                                    const Limits& limits, Executor& executor);

}  // namespace seqsift::lattice
