#pragma once

#include <vector>

#include "core/executor.h"
#include "lattice/concept_log.h"
#include "lattice/context.h"
#include "lattice/corpus.h"

namespace seqsift::lattice {

// Adds the concepts of a context to `blocks`, and says whether the top concept has a pattern.
bool log_all_concepts(const Corpus& corpus, const Context& context, Index min_support,
                      const Limits& limits, std::vector<ConceptBlock>& blocks, Executor& executor);

}  // namespace seqsift::lattice
