#include "flow/stage_table.h"

#include <utility>

#include "core/error.h"

namespace seqsift::flow {

void throw_damaged_graph() {
  throw Error("The flow graph is damaged. Make it again with flow_graph().");
}

Layers::Layers(Span<const std::int32_t> node_counts) : first_{0} {
  for (std::uint32_t stage = 0; stage < node_counts.size(); ++stage) {
    if (node_counts[stage] < 1) throw_damaged_graph();
    stage_of_.insert(stage_of_.end(), static_cast<std::size_t>(node_counts[stage]), stage);
    first_.push_back(static_cast<Node>(stage_of_.size()));
  }
}

void StageTable::validate() const {
  const std::size_t stages = layers.stage_count();
  bool intact = stages >= 2 && (weight.empty() || weight.size() == rows) &&
                (columns.empty() ? memberships.size() : columns.size()) == stages;
  for (const StageColumn& column : columns) intact = intact && column.size() == rows;
  for (std::size_t stage = 0; intact && stage < memberships.size(); ++stage) {
    intact = memberships[stage].size() == rows * layers.width(stage);
  }
  std::int32_t previous = 0;
  for (const std::int32_t number : left_out) intact &= std::exchange(previous, number) < number;
  if (!intact || static_cast<std::size_t>(previous) > rows) throw_damaged_graph();
}

}  // namespace seqsift::flow
