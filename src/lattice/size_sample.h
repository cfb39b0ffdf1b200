#pragma once

#include <vector>

#include "core/executor.h"
#include "lattice/cover_tree.h"
#include "lattice/search_limits.h"

namespace seqsift::lattice {

// About how many concepts these subtrees have, from random samples. Throws TooManyConcepts if the
// samples show that they pass the limits; within those, the chance of that is one in a billion at
// most.
double estimate_below(const std::vector<CoverTask>& roots, Index min_support, const Limits& limits,
                      Executor& executor);

}  // namespace seqsift::lattice
