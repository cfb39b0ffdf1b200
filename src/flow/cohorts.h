#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/executor.h"
#include "flow/stage_table.h"

// A cohort is the rows that took a path. The crisp and the fuzzy class offer the same calls:
//
//   start_at(stage)        everyone, for paths that start there; stages must come in falling order
//   narrow(cohort, node)   those of the cohort who go on to a node of the next stage
//   seek(cohort, node)     the first node from this one on that the cohort may go on to; the cohort
//                          may lose the rows that go to earlier nodes, but keeps its support

namespace seqsift::flow {

// Rows are kept sorted by their nodes from the starting stage on, so every cohort is a range and
// is narrowed by binary search. Moving the start one stage back is one pass of a radix sort, which
// makes the passes over the data linear in the number of stages.
class CrispCohorts {
 public:
  struct Cohort {
    std::uint32_t begin;
    std::uint32_t end;
    double support;
  };

  CrispCohorts(const StageTable& table, Executor& executor);
  // Following a few rows through many stages is quicker in a copy that has each row in one piece.
  void expect_long_paths();
  Cohort start_at(std::size_t stage);
  Cohort narrow(const Cohort& cohort, Node node) const;
  Node seek(Cohort& cohort, Node node) const;
  Span<const std::uint32_t> rows_of(const Cohort& cohort) const {
    return {order_.data() + cohort.begin, cohort.end - cohort.begin};
  }

 private:
  // A running sum and its rounding error, so that a small cohort's weight is not lost in the total.
  struct RunningSum {
    double sum;
    double error;
  };

  // Weights are summed ahead in blocks of this many sorted rows.
  static constexpr std::size_t kBlockRows = 32;

  Node node_of(std::size_t row, std::size_t stage) const;
  std::size_t share_count() const;
  double weight_of(std::size_t begin, std::size_t end) const;
  template <typename Key>
  void sort_by(StageColumn column, std::vector<Key>& keys);
  void sum_weights();
  std::uint32_t first_row_from(const Cohort& cohort, std::size_t stage, Node node) const;
  Cohort cohort_of(std::uint32_t begin, std::uint32_t end) const;

  const StageTable& table_;
  Executor& executor_;
  // Nodes by row, then by stage; or null.
  std::shared_ptr<const std::uint8_t> routes_;
  std::size_t start_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> spare_;
  // The nodes of a stage by row, and then in the order so far. Bytes fit the cache better.
  std::vector<std::uint8_t> narrow_keys_;
  std::vector<Node> wide_keys_;
  std::vector<RunningSum> weight_before_;
};

class FuzzyCohorts {
 public:
  struct Cohort {
    std::vector<std::uint32_t> rows;
    std::vector<double> degrees;
    double support = 0;
  };

  FuzzyCohorts(const StageTable& table, Executor& executor) : table_(table), executor_(executor) {}
  Cohort start_at(std::size_t stage) const;
  Cohort narrow(const Cohort& cohort, Node node) const;
  static Node seek(const Cohort& /*cohort*/, Node node) { return node; }

 private:
  const StageTable& table_;
  Executor& executor_;
};

// Calls work() with the class that suits the table.
template <typename Work>
void with_cohorts(const StageTable& table, Executor& executor, Work work) {
  if (table.columns.empty()) {
    work(FuzzyCohorts(table, executor));
  } else {
    work(CrispCohorts(table, executor));
  }
}

// The weight of the rows that took each path. Throws Error unless it runs through adjacent stages.
std::vector<double> count_support(const StageTable& table, const std::vector<Path>& paths,
                                  Executor& executor);

}  // namespace seqsift::flow
