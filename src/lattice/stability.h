#pragma once

#include <vector>

#include "core/executor.h"
#include "lattice/corpus.h"
#include "lattice/lists.h"

namespace seqsift::lattice {

// -log2(1 - stability) of the concepts with these extents, to the precision of a double. It is
// infinite for the empty extent.
std::vector<double> log_stabilities(const Corpus& corpus, const Lists& extents, Executor& executor);

}  // namespace seqsift::lattice
