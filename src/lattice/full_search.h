#pragma once

#include <optional>
#include <vector>

#include "core/executor.h"
#include "lattice/concept_log.h"
#include "lattice/concepts.h"
#include "lattice/context.h"
#include "lattice/corpus.h"

namespace seqsift::lattice {

// Adds the concepts of a context to `blocks`, and says whether the top concept has a pattern.
bool log_all_concepts(const Corpus& corpus, const Context& context, Index min_support,
                      const Limits& limits, std::vector<ConceptBlock>& blocks, Executor& executor);

// The whole lattice of a context, or nothing if two keys collide.
std::optional<Concepts> concepts_of(const Corpus& corpus, const Context& context, Index min_support,
                                    const Limits& limits, Executor& executor);

}  // namespace seqsift::lattice
