#pragma once

// The best paths of the graph itself, whether or not any row took them.

#include <vector>

#include "core/executor.h"
#include "flow/episode_search.h"

namespace seqsift::flow {

// By node, the best score of 0, 1, 2, ... further branches, for as many as can follow it.
using Outlook = std::vector<std::vector<double>>;

Outlook look_ahead(const EpisodeQuery& query, Executor& executor);

// The best of each length, by score and then by node order.
ScoredPaths list_best_paths(const EpisodeQuery& query, const Outlook& outlook, Executor& executor);

}  // namespace seqsift::flow
