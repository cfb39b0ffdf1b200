#pragma once

#include <functional>
#include <vector>

#include "lattice/border.h"
#include "lattice/corpus.h"
#include "lattice/lists.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {

// The patterns that have no generalisation are the shortest ones with one root in each element.
// Calls `visit` with each set of rows that holds one of them, at least once.
void for_each_general_column(const Corpus& corpus, const std::vector<Trait>& traits, Pacer& pacer,
                             const std::function<void(Indices rows)>& visit);

}  // namespace seqsift::lattice
