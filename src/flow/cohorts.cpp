#include "flow/cohorts.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/loops.h"
#include "core/memory.h"

namespace seqsift::flow {

CrispCohorts::CrispCohorts(const StageTable& table, Executor& executor)
    : table_(table),
      executor_(executor),
      start_(table.layers.stage_count()),
      spare_(table.counted_rows()) {
  order_.reserve(table.counted_rows());
  table.for_each_row([&](std::size_t row) { order_.push_back(static_cast<std::uint32_t>(row)); });
}

void CrispCohorts::expect_long_paths() {
  constexpr std::size_t kRowsPerTask = 512;
  const std::size_t stages = table_.columns.size();
  const auto is_wide = [](const StageColumn& column) { return column.width() > 256; };
  if (std::any_of(table_.columns.begin(), table_.columns.end(), is_wide)) return;
  const auto routes = std::make_shared<Buffer<std::uint8_t>>(table_.rows * stages);
  for_each_chunk(table_.rows, kRowsPerTask, executor_, [&](std::size_t begin, std::size_t end) {
    for (std::size_t stage = 0; stage < stages; ++stage) {
      const StageColumn column = table_.columns[stage];
      std::uint8_t* const nodes = routes->data() + stage;
      for (std::size_t row = begin; row < end; ++row) {
        nodes[row * stages] = static_cast<std::uint8_t>(column[row]);
      }
    }
  });
  routes_ = {routes, routes->data()};
}

inline Node CrispCohorts::node_of(std::size_t row, std::size_t stage) const {
  return routes_ ? routes_.get()[row * table_.columns.size() + stage] : table_.columns[stage][row];
}

CrispCohorts::Cohort CrispCohorts::start_at(std::size_t stage) {
  const bool moves = start_ > stage;
  while (start_ > stage) {
    const StageColumn& column = table_.columns[--start_];
    if (column.width() <= 256) {
      sort_by(column, narrow_keys_);
    } else {
      sort_by(column, wide_keys_);
    }
  }
  if (moves && !table_.weight.empty()) sum_weights();
  return cohort_of(0, static_cast<std::uint32_t>(order_.size()));
}

std::size_t CrispCohorts::share_count() const {
  constexpr std::size_t kLeastShare = 1U << 16U;
  return std::clamp<std::size_t>(order_.size() / kLeastShare, 1, executor_.workers());
}

template <typename Key>
void CrispCohorts::sort_by(const StageColumn column, std::vector<Key>& keys) {
  // Each thread reads, counts, and then places, one share of the rows.
  const std::size_t rows = order_.size();
  const std::size_t shares = share_count();
  keys.resize(column.size() + rows);
  executor_.for_each(shares, [&](std::size_t share, std::size_t) {
    const StageColumn local = column;
    Key* by_row = keys.data();
    bool damaged = false;
    const std::size_t end = local.size() * (share + 1) / shares;
    for (std::size_t row = local.size() * share / shares; row < end; ++row) {
      damaged |= local.is_damaged(row);
      by_row[row] = static_cast<Key>(local[row]);
    }
    if (damaged) throw_damaged_graph();
  });
  std::vector<std::vector<std::size_t>> next(shares);
  executor_.for_each(shares, [&](std::size_t share, std::size_t) {
    const std::uint32_t* order = order_.data();
    const Key* by_row = keys.data();
    Key* ordered = keys.data() + column.size();
    const std::size_t begin = rows * share / shares;
    const std::size_t end = rows * (share + 1) / shares;
    // Gathering in a loop of its own lets the cache misses overlap.
    for (std::size_t at = begin; at < end; ++at) ordered[at] = by_row[order[at]];
    std::vector<std::size_t> counts(column.width());
    for (std::size_t at = begin; at < end; ++at) ++counts[ordered[at]];
    next[share] = std::move(counts);
  });
  std::size_t place = 0;
  for (Node node = 0; node < column.width(); ++node) {
    for (auto& counts : next) {
      const std::size_t count = std::exchange(counts[node], place);
      place += count;
    }
  }
  executor_.for_each(shares, [&](std::size_t share, std::size_t) {
    std::vector<std::size_t> places = next[share];
    const Key* ordered = keys.data() + column.size();
    const std::size_t end = rows * (share + 1) / shares;
    for (std::size_t at = rows * share / shares; at < end; ++at) {
      spare_[places[ordered[at]]++] = order_[at];
    }
  });
  order_.swap(spare_);
}

double CrispCohorts::weight_of(std::size_t begin, std::size_t end) const {
  double sum = 0;
  for (std::size_t at = begin; at < end; ++at) sum += table_.weight[order_[at]];
  return sum;
}

void CrispCohorts::sum_weights() {
  const std::size_t blocks = order_.size() / kBlockRows;
  const std::size_t shares = share_count();
  weight_before_.resize(blocks + 1);
  executor_.for_each(shares, [&](std::size_t share, std::size_t) {
    const std::size_t end = blocks * (share + 1) / shares;
    for (std::size_t block = blocks * share / shares; block < end; ++block) {
      weight_before_[block + 1].sum = weight_of(block * kBlockRows, (block + 1) * kBlockRows);
    }
  });
  RunningSum running{0, 0};
  for (RunningSum& block : weight_before_) {
    const double sum = running.sum + block.sum;
    const double added = sum - running.sum;
    running = {sum, running.error + ((running.sum - (sum - added)) + (block.sum - added))};
    block = running;
  }
}

CrispCohorts::Cohort CrispCohorts::cohort_of(std::uint32_t begin, std::uint32_t end) const {
  if (table_.weight.empty()) return {begin, end, static_cast<double>(end - begin)};
  const std::size_t first = (begin + kBlockRows - 1) / kBlockRows;
  const std::size_t last = end / kBlockRows;
  if (first >= last) return {begin, end, weight_of(begin, end)};
  const RunningSum& before = weight_before_[first];
  const RunningSum& after = weight_before_[last];
  const double blocks = (after.sum - before.sum) + (after.error - before.error);
  return {begin, end,
          weight_of(begin, first * kBlockRows) + blocks + weight_of(last * kBlockRows, end)};
}

std::uint32_t CrispCohorts::first_row_from(const Cohort& cohort, std::size_t stage,
                                           Node node) const {
  const Node within = node - table_.layers.first(stage);
  const std::uint32_t* rows = order_.data();
  const auto is_before = [&](std::uint32_t row) { return node_of(row, stage) < within; };
  // Long paths seldom fork.
  if (cohort.begin == cohort.end || !is_before(rows[cohort.begin])) return cohort.begin;
  if (is_before(rows[cohort.end - 1])) return cohort.end;
  return static_cast<std::uint32_t>(
      std::partition_point(rows + cohort.begin, rows + cohort.end, is_before) - rows);
}

CrispCohorts::Cohort CrispCohorts::narrow(const Cohort& cohort, Node node) const {
  const std::size_t stage = table_.layers.stage_of(node);
  return cohort_of(first_row_from(cohort, stage, node), first_row_from(cohort, stage, node + 1));
}

Node CrispCohorts::seek(Cohort& cohort, Node node) const {
  const std::size_t stage = table_.layers.stage_of(node);
  const std::uint32_t at = cohort.begin = first_row_from(cohort, stage, node);
  if (at == cohort.end) return table_.layers.node_count();
  return table_.layers.first(stage) + node_of(order_[at], stage);
}

FuzzyCohorts::Cohort FuzzyCohorts::start_at(std::size_t /*stage*/) const {
  Cohort everyone{std::vector<std::uint32_t>(table_.rows), std::vector<double>(table_.rows, 1)};
  std::iota(everyone.rows.begin(), everyone.rows.end(), 0U);
  std::copy(table_.weight.begin(), table_.weight.end(), everyone.degrees.begin());
  everyone.support = std::accumulate(everyone.degrees.begin(), everyone.degrees.end(), 0.0);
  return everyone;
}

FuzzyCohorts::Cohort FuzzyCohorts::narrow(const Cohort& cohort, Node node) const {
  executor_.checkpoint();
  const std::size_t stage = table_.layers.stage_of(node);
  const double* membership =
      table_.memberships[stage].data() + (node - table_.layers.first(stage)) * table_.rows;
  const std::size_t size = cohort.rows.size();
  Cohort narrowed{std::vector<std::uint32_t>(size), std::vector<double>(size)};
  std::size_t kept = 0;
  double support = 0;
  for (std::size_t at = 0; at < size; ++at) {
    const double degree = cohort.degrees[at] * membership[cohort.rows[at]];
    narrowed.rows[kept] = cohort.rows[at];
    narrowed.degrees[kept] = degree;
    support += degree;
    kept += degree > 0 ? 1 : 0;
  }
  narrowed.rows.resize(kept);
  narrowed.degrees.resize(kept);
  narrowed.support = support;
  return narrowed;
}

std::vector<double> count_support(const StageTable& table, const std::vector<Path>& paths,
                                  Executor& executor) {
  const Layers& layers = table.layers;
  for (const Path& path : paths) {
    if (path.empty()) throw_damaged_graph();
    for (std::size_t step = 0; step < path.size(); ++step) {
      if (path[step] >= layers.node_count() ||
          layers.stage_of(path[step]) != layers.stage_of(path[0]) + step) {
        throw_damaged_graph();
      }
    }
  }
  // Falling order suits start_at(), and lets neighbours share the cohorts of their common prefix.
  std::vector<std::size_t> order(paths.size());
  std::iota(order.begin(), order.end(), 0U);
  std::size_t comparisons = 0;
  std::sort(order.begin(), order.end(), [&](std::size_t left, std::size_t right) {
    if (++comparisons % 65536 == 0) executor.checkpoint();
    return paths[left] > paths[right];
  });

  std::vector<double> support(paths.size());
  with_cohorts(table, executor, [&](auto cohorts) {
    std::vector<typename decltype(cohorts)::Cohort> chain;
    const Path* previous = nullptr;
    for (const std::size_t index : order) {
      executor.checkpoint();
      const Path& path = paths[index];
      if (previous == nullptr || layers.stage_of(previous->front()) != layers.stage_of(path[0])) {
        chain.assign(1, cohorts.start_at(layers.stage_of(path[0])));
      } else {
        const auto fork =
            std::mismatch(path.begin(), path.end(), previous->begin(), previous->end());
        chain.resize(static_cast<std::size_t>(fork.first - path.begin()) + 1);
      }
      while (chain.size() <= path.size()) {
        chain.push_back(cohorts.narrow(chain.back(), path[chain.size() - 1]));
      }
      support[index] = chain.back().support;
      previous = &path;
    }
  });
  return support;
}

}  // namespace seqsift::flow
