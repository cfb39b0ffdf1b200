#include "subgroups/scorer.h"

#include <algorithm>

namespace seqsift::subgroups {

namespace {

using markov::TallyOf;

bool needs_own(const Split& split) { return split.quality != nullptr; }
bool needs_rest(const Split& split) { return split.rest_quality != nullptr; }

// Copies lane 0 of `counted` to `parent`, and the rest of `all` to `outside`.
void take_parent(const TallyOf<Floats>& counted, const TallyOf<float>& all, TallyOf<float>& parent,
                 TallyOf<float>& outside) {
  constexpr auto kArrays = TallyOf<float>::arrays();
  for (std::size_t array = 0; array < kArrays.size(); ++array) {
    const Buffer<Floats>& lanes = counted.*TallyOf<Floats>::arrays()[array];
    for (std::size_t at = 0; at < lanes.size(); ++at) {
      (parent.*kArrays[array])[at] = lanes[at][0];
      (outside.*kArrays[array])[at] = (all.*kArrays[array])[at] - lanes[at][0];
    }
  }
}

}  // namespace

Scorer::Workspace::Workspace(const Model& model)
    : counter(model.rows(), model.use_avx2()),
      groups(kLanes),
      counted(*model.whole().all.index),
      parent(model.whole().none),
      outside_parent(model.whole().none) {}

void Scorer::score(const AttributeTable& table, std::vector<Family> families, Executor& executor) {
  struct Task {
    const RowSet* parent;
    Span<const Split> splits;
    std::size_t work;
  };
  // Each task counts its parent again, so families are cut up only to keep threads busy.
  std::size_t split_count = 0;
  for (const Family& family : families) split_count += family.splits.size();
  const std::size_t shares = executor.workers() > 1 ? 4 * executor.workers() : 1;
  const std::size_t most = ((split_count + 1) / shares / kLanes + 1) * kLanes - 1;
  std::vector<Task> tasks;
  for (Family& family : families) {
    // Neighbouring lanes are scored together, so those that need the same sides belong together.
    const auto rest_begin = std::partition(family.splits.begin(), family.splits.end(),
                                           [](const Split& split) { return !needs_own(split); });
    std::partition(rest_begin, family.splits.end(), needs_rest);
    const std::size_t size = count_bits(family.parent.data(), family.parent.size());
    for (std::size_t at = 0; at < family.splits.size(); at += most) {
      const std::size_t count = std::min(most, family.splits.size() - at);
      tasks.push_back({&family.parent, {&family.splits[at], count}, size * count});
    }
  }
  // The longest go first, so that threads finish together.
  std::sort(tasks.begin(), tasks.end(),
            [](const Task& a, const Task& b) { return a.work > b.work; });
  workspaces_.resize(std::max(workspaces_.size(), executor.workers()));
  executor.for_each(tasks.size(), [&](std::size_t task, std::size_t worker) {
    if (!workspaces_[worker]) workspaces_[worker] = std::make_unique<Workspace>(model_);
    score_splits(table, *tasks[task].parent, tasks[task].splits, *workspaces_[worker], executor);
  });
}

void Scorer::score_splits(const AttributeTable& table, const RowSet& parent,
                          Span<const Split> splits, Workspace& space, Executor& executor) const {
  // Lane 0 of the first pass counts the parent itself, if any split needs it.
  const std::size_t parent_lanes = std::any_of(splits.begin(), splits.end(), needs_rest) ? 1 : 0;
  const std::size_t lane_count = parent_lanes + splits.size();

  for (std::size_t first = 0; first < lane_count; first += kLanes) {
    const std::size_t used = std::min(kLanes, lane_count - first);
    for (std::size_t lane = 0; lane < used; ++lane) {
      const Split whole_parent{};
      const Split& split =
          first + lane < parent_lanes ? whole_parent : splits[first + lane - parent_lanes];
      space.groups[lane] = split.rows != nullptr ? *split.rows : parent;
      for (const Condition& condition : split.conditions) {
        keep_matching(table, condition, space.groups[lane]);
      }
    }
    space.counter.count({space.groups.data(), used}, executor);
    for (std::size_t lane = 0; lane < used; lane += Floats::kLanes) {
      executor.checkpoint();
      space.counter.extract(lane, space.counted);
      const std::size_t skipped = first + lane == 0 ? parent_lanes : 0;
      if (skipped > 0) {
        take_parent(space.counted, model_.whole().all, space.parent, space.outside_parent);
      }
      score_counted({&splits[first + lane + skipped - parent_lanes],
                     std::min(Floats::kLanes, used - lane) - skipped},
                    skipped, space);
    }
  }
}

void Scorer::score_counted(Span<const Split> splits, std::size_t first_lane,
                           const Workspace& space) const {
  const Measure& measure = model_.measure();
  const Whole<float>& whole = model_.whole();
  const auto score_side = [&](double* Split::*target, const Groups<Floats>& inside,
                              const Groups<Floats>& outside) {
    const auto is_wanted = [&](const Split& split) { return split.*target != nullptr; };
    if (std::none_of(splits.begin(), splits.end(), is_wanted)) return;
    Fit own[Floats::kLanes];
    Fit rest[Floats::kLanes];
    // Returns whether the deepest order won anywhere.
    const auto score_with = [&](const Needs& needs) {
      fit_groups(whole, inside, needs, model_.use_avx2(), own);
      if (measure.is_symmetric()) fit_groups(whole, outside, needs, model_.use_avx2(), rest);
      bool deepest_won = false;
      for (std::size_t at = 0; at < splits.size(); ++at) {
        if (!is_wanted(splits[at])) continue;
        const Score score = measure.score(own[first_lane + at], rest[first_lane + at]);
        *(splits[at].*target) = score.quality;
        deepest_won |= score.order == needs.depth;
      }
      return deepest_won;
    };
    const Needs first = measure.first_needs();
    if (score_with(first) && first.bound_deepest) score_with(measure.needs());
  };
  score_side(&Split::quality, {whole.none, 1, space.counted}, {whole.all, -1, space.counted});
  score_side(&Split::rest_quality, {space.parent, -1, space.counted},
             {space.outside_parent, 1, space.counted});
}

}  // namespace seqsift::subgroups
