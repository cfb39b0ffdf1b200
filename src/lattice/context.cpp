#include "lattice/context.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "lattice/column_set.h"
#include "lattice/errors.h"
#include "lattice/pattern_tree.h"
#include "lattice/sorting.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {
namespace {

constexpr std::size_t kEffortPerNode = 32;

// What all threads have used.
struct Spending {
  Budget effort;
  Room bytes;
};

class alignas(kWorkerAlignment) ColumnMiner {
 public:
  ColumnMiner(const Corpus& corpus, Thresholds thresholds, const Limits& limits, Spending& spending,
              Executor& executor)
      : corpus_(corpus),
        thresholds_(thresholds),
        limits_(limits),
        spending_(spending),
        tree_(corpus, executor),
        pacer_(executor),
        columns_(corpus),
        has_own_column_(corpus.row_count(), false),
        stamps_(thresholds.min_delta > 1 ? corpus.row_count() : 0, 0) {}

  ColumnSet& columns() { return columns_; }

  PatternTree& tree() { return tree_; }

  // Joins the pieces of one branch of the empty pattern. No occurrences unless it is a child.
  PatternNode first_child(Index feature, const std::vector<Occurrences>& pieces) {
    PatternNode child;
    std::size_t count = 0;
    for (const Occurrences piece : pieces) count += piece.size();
    effort_ += count;
    child.occurrences.reserve(count);
    for (const Occurrences piece : pieces) append(child.occurrences, piece);
    if (add_if_one_row(child.occurrences)) return {};
    if (!tree_.close_first(feature, child)) return {};
    return child;
  }

  void add_own_column(Index row) {
    if (has_own_column_[row]) return;
    has_own_column_[row] = true;
    columns_.insert({&row, 1}, corpus_.extent_of({&row, 1}));
  }

  void visit(PatternNode& node, std::vector<PatternNode>& stack) {
    effort_ += kEffortPerNode + node.occurrences.size() + tree_.take_feature_effort();
    if (effort_ > (std::size_t{1} << 16U)) report_spending();
    if (node.length < corpus_.min_length) {
      // Of the long enough patterns beyond a rare one, only the most general can be covers.
      if (!node.open.empty() && is_rare(node.occurrences)) node.open.clear();
      return push_children(node, tree_.branch(node, false), stack);
    }
    const Index known = columns_.size();
    const auto [column, support] = add_column(node.occurrences);
    if (support < thresholds_.min_support || columns_.is_excluded(column)) return;
    if (column < known && columns_.has_all_subsets(column)) return;
    // Each column is a concept's extent.
    if (column == known && ++frequent_count_ > limits_.concepts) throw TooManyConcepts();
    const std::vector<Branch>& branches = tree_.branch(node, false);
    if (!drop_unstable_rows(column, support, branches)) return columns_.exclude(column);
    push_children(node, branches, stack);
  }

  void report_spending() {
    spending_.bytes.spend(std::exchange(bytes_, 0));
    spending_.effort.spend(std::exchange(effort_, 0));
  }

 private:
  void push_children(const PatternNode& node, const std::vector<Branch>& branches,
                     std::vector<PatternNode>& stack) {
    for (const Branch& branch : branches) {
      if (add_if_one_row(tree_.occurrences(branch))) continue;
      if (tree_.descend(node, branch, child_)) stack.push_back(std::move(child_));
    }
  }

  // Every occurrence lies in a piece of min_length, so whatever only one row has sets it apart.
  bool add_if_one_row(Occurrences occurrences) {
    const Index row = occurrences[0].row;
    if (occurrences[occurrences.size() - 1].row != row) return false;
    add_own_column(row);
    return true;
  }

  bool is_rare(Occurrences occurrences) const {
    Index support = 0;
    Index previous = kNone;
    for (const Occurrence& occurrence : occurrences) {
      if (occurrence.row != previous) support += corpus_.weights[occurrence.row];
      if (support >= thresholds_.min_support) return false;
      previous = occurrence.row;
    }
    return true;
  }

  // Returns the column and its support.
  std::pair<Index, Index> add_column(Occurrences occurrences) {
    if (rows_.size() < occurrences.size()) rows_.resize(occurrences.size());
    std::size_t count = 0;
    Index previous = kNone;
    for (const Occurrence& occurrence : occurrences) {
      rows_[count] = occurrence.row;
      count += occurrence.row != previous ? 1 : 0;
      previous = occurrence.row;
    }
    const Indices rows(rows_.data(), count);
    const Extent extent = corpus_.extent_of(rows);
    const Index known = columns_.size();
    const Index column = columns_.insert(rows, extent);
    if (column == known) bytes_ += Context::bytes_for(rows);
    return {column, extent.support};
  }

  // A concept that a branch misses by fewer than min_delta sequences, but by some, is not stable
  // enough. So only the rows inside all such branches need refining, provided that those branches
  // become columns, to show that the other concepts are unstable. Says whether enough rows are
  // left.
  bool drop_unstable_rows(Index column, Index support, const std::vector<Branch>& branches) {
    // Far above the threshold this gains little. The top must not be excluded.
    constexpr Index kHopelessRatio = 16;
    const Index min_delta = thresholds_.min_delta;
    if (min_delta == 1 || support / kHopelessRatio > min_delta) return true;
    if (columns_.rows(column).size() == corpus_.row_count()) return true;
    ++stamp_;
    for (const Index row : columns_.rows(column)) stamps_[row] = stamp_;
    witnesses_.clear();
    for (Index before = kNone; support < before;) {
      before = support;
      for (const Branch& branch : branches) {
        const Occurrences occurrences = tree_.occurrences(branch);
        pacer_.count(occurrences.size());
        const Index held = stamped_support(occurrences);
        if (held == support || support - held >= min_delta) continue;
        support = held;
        if (support < min_delta) return false;
        for (const Occurrence& occurrence : occurrences) {
          if (stamps_[occurrence.row] == stamp_) stamps_[occurrence.row] = stamp_ + 1;
        }
        ++stamp_;
        witnesses_.push_back(occurrences);
      }
    }
    for (const Occurrences witness : witnesses_) add_column(witness);
    if (!witnesses_.empty()) tree_.keep_rows([&](Index row) { return stamps_[row] == stamp_; });
    return true;
  }

  Index stamped_support(Occurrences occurrences) const {
    Index support = 0;
    Index previous = kNone;
    for (const Occurrence& occurrence : occurrences) {
      const Index counts = static_cast<Index>(occurrence.row != previous) &
                           static_cast<Index>(stamps_[occurrence.row] == stamp_);
      support += counts * corpus_.weights[occurrence.row];
      previous = occurrence.row;
    }
    return support;
  }

  const Corpus& corpus_;
  Thresholds thresholds_;
  Limits limits_;
  Spending& spending_;
  // Not yet reported.
  std::size_t bytes_ = 0;
  std::size_t effort_ = 0;
  std::size_t frequent_count_ = 0;
  PatternTree tree_;
  Pacer pacer_;
  PatternNode child_;
  ColumnSet columns_;
  std::vector<bool> has_own_column_;
  std::vector<Index> rows_;
  // The rows that have the current stamp are those still in play.
  std::vector<std::uint64_t> stamps_;
  std::uint64_t stamp_ = 0;
  std::vector<Occurrences> witnesses_;
};

// The children of the empty pattern. They hold all of the text, so each miner splits a part.
std::vector<PatternNode> first_children(const Corpus& corpus, Indices rows,
                                        std::vector<ColumnMiner>& miners, Executor& executor) {
  if (rows.size() == 1) {
    if (!corpus.row_text(rows[0]).empty()) miners[0].add_own_column(rows[0]);
    return {};
  }
  const std::size_t parts = part_count(corpus.text.size(), executor);
  std::vector<Span<const Branch>> branches(parts);
  executor.for_each(parts, [&](std::size_t part, std::size_t) {
    const std::size_t begin = rows.size() * part / parts;
    const std::size_t end = rows.size() * (part + 1) / parts;
    branches[part] = miners[part].tree().first_branches({rows.data() + begin, end - begin});
  });
  std::vector<std::vector<Occurrences>> pieces(corpus.alphabet.feature_count());
  for (std::size_t part = 0; part < parts; ++part) {
    for (const Branch& branch : branches[part]) {
      pieces[branch.feature].push_back(miners[part].tree().occurrences(branch));
    }
  }
  std::vector<PatternNode> children(pieces.size());
  executor.for_each(pieces.size(), [&](std::size_t feature, std::size_t worker) {
    if (pieces[feature].empty()) return;
    children[feature] = miners[worker].first_child(static_cast<Index>(feature), pieces[feature]);
  });
  const auto is_void = [](const PatternNode& child) { return child.occurrences.empty(); };
  children.erase(std::remove_if(children.begin(), children.end(), is_void), children.end());
  return children;
}

Context merge_columns(std::vector<ColumnMiner>& miners, Executor& executor) {
  using Column = Context::Column;
  Context context;
  std::vector<Column>& columns = context.columns;
  for (ColumnMiner& miner : miners) {
    ColumnSet& own = miner.columns();
    for (Index column = 0; column < own.size(); ++column) {
      columns.push_back({own.rows(column), own.extent(column), own.is_excluded(column)});
    }
    for (Buffer<Index>& block : own.release_rows()) context.storage.push_back(std::move(block));
    executor.checkpoint();
  }
  sort_in_parallel(columns, std::less<>(), executor);
  Pacer pacer(executor);
  std::size_t kept = 0;
  for (const Column column : columns) {
    if (kept == 0 || columns[kept - 1] < column) columns[kept++] = column;
    if (column.is_excluded) columns[kept - 1].is_excluded = true;
    pacer.count(column.rows.size());
  }
  columns.resize(kept);
  return context;
}

}  // namespace

Context mine_context(const Corpus& corpus, Indices rows, Thresholds thresholds,
                     const Limits& limits, Executor& executor) {
  Spending spending{Budget(limits.effort), Room(limits.bytes)};
  std::vector<ColumnMiner> miners(executor.workers(),
                                  ColumnMiner(corpus, thresholds, limits, spending, executor));
  run_task_tree(executor, first_children(corpus, rows, miners, executor),
                [&](PatternNode& node, std::size_t worker, std::vector<PatternNode>& stack) {
                  miners[worker].visit(node, stack);
                });
  Context context = merge_columns(miners, executor);
  context.effort = spending.effort.spent();
  return context;
}

std::optional<Context> mine_briefly(const Corpus& corpus, Index min_support, Limits limits,
                                    Executor& executor) {
  limits.effort = std::min(limits.effort, 64 * corpus.mining_cost() * corpus.text.size());
  const std::vector<Index> rows = corpus.all_rows();
  try {
    return mine_context(corpus, rows, {min_support}, limits, executor);
  } catch (const TooManyPatterns&) {
    return std::nullopt;
  }
}

}  // namespace seqsift::lattice
