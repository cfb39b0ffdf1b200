#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "core/loops.h"
#include "core/random.h"
#include "flow/branch_counts.h"
#include "flow/cohorts.h"
#include "flow/episode_search.h"
#include "flow/sparse_rows.h"
#include "glue.h"

namespace {

namespace flow = seqsift::flow;
using seqsift::doubles;
using seqsift::integers;

// Borrows from a flow graph, which must outlive the table.
flow::StageTable table_of(const Rcpp::List& graph) {
  flow::StageTable table{
      flow::Layers(integers(graph["widths"])), 0, doubles(graph["weight"]), {}, {}, {}};
  if (graph.containsElementNamed("left_out")) table.left_out = integers(graph["left_out"]);
  const Rcpp::List columns = graph["columns"];
  if (static_cast<std::size_t>(columns.size()) != table.layers.stage_count()) {
    flow::throw_damaged_graph();
  }
  for (R_xlen_t stage = 0; stage < columns.size(); ++stage) {
    SEXP column = columns[stage];
    if (Rf_isMatrix(column)) {
      table.memberships.push_back(doubles(column));
    } else {
      table.columns.emplace_back(integers(column), table.layers.width(stage));
    }
    table.rows = static_cast<std::size_t>(Rf_nrows(column));
  }
  table.validate();
  return table;
}

flow::Network network_of(const flow::Layers& layers, const Rcpp::List& branches) {
  return {layers, integers(branches["from"]), integers(branches["to"]), doubles(branches["value"])};
}

flow::Norm norm_of(const Rcpp::List& norm) {
  return {static_cast<flow::Family>(Rcpp::as<int>(norm["family"]) - 1),
          Rcpp::as<bool>(norm["conorm"])};
}

std::size_t stage_index(int stage, const flow::Layers& layers) {
  const auto index = static_cast<std::size_t>(stage) - 1;
  if (index >= layers.stage_count()) flow::throw_damaged_graph();
  return index;
}

std::vector<flow::Node> nodes_of(SEXP numbers) {
  std::vector<flow::Node> nodes;
  for (const std::int32_t number : integers(numbers)) {
    nodes.push_back(static_cast<flow::Node>(number) - 1);
  }
  return nodes;
}

struct Findings {
  std::vector<flow::Episode> episodes;
  // By episode, if the search has held-out rows.
  std::vector<double> held_out_support;
};

// A search that has been read from R, and so can run on any thread.
class Search {
 public:
  explicit Search(const Rcpp::List& search)
      : table_(table_of(search["graph"])),
        network_(network_of(table_.layers, search["branches"])),
        query_{table_,
               network_,
               norm_of(search),
               search["top"],
               search["min_length"],
               search["max_length"],
               search["min_support"],
               std::nullopt} {
    if (search.containsElementNamed("ending")) {
      query_.last_stage = stage_index(search["ending"], table_.layers);
    }
    if (search.containsElementNamed("seed")) {
      ants_ = {search["ants"], search["iterations"], seqsift::seed_of(search["seed"])};
    }
    if (search.containsElementNamed("held_out")) held_out_ = table_of(search["held_out"]);
  }

  Findings run(seqsift::Executor& executor) const {
    Findings found;
    found.episodes = ants_ ? flow::search_with_ants(query_, ants_->count, ants_->iterations,
                                                    ants_->seed, executor)
                           : flow::search_exactly(query_, executor);
    if (!held_out_) return found;
    std::vector<flow::Path> paths;
    paths.reserve(found.episodes.size());
    for (const flow::Episode& episode : found.episodes) paths.push_back(episode.path);
    found.held_out_support = flow::count_support(*held_out_, paths, executor);
    return found;
  }

 private:
  struct Ants {
    std::size_t count;
    std::size_t iterations;
    std::uint64_t seed;
  };

  flow::StageTable table_;
  flow::Network network_;
  flow::EpisodeQuery query_;
  std::optional<Ants> ants_;
  std::optional<flow::StageTable> held_out_;
};

Rcpp::List as_list(const Findings& found) {
  const std::vector<flow::Episode>& episodes = found.episodes;
  const auto count = static_cast<R_xlen_t>(episodes.size());
  Rcpp::List paths(count);
  Rcpp::NumericVector score(count);
  Rcpp::NumericVector support(count);
  for (R_xlen_t at = 0; at < count; ++at) {
    if (at % 4096 == 0) Rcpp::checkUserInterrupt();
    const flow::Episode& episode = episodes[static_cast<std::size_t>(at)];
    paths[at] = Rf_allocVector(INTSXP, static_cast<R_xlen_t>(episode.path.size()));
    std::transform(episode.path.begin(), episode.path.end(), INTEGER(paths[at]),
                   [](flow::Node node) { return static_cast<int>(node + 1); });
    score[at] = episode.score;
    support[at] = episode.support;
  }
  return Rcpp::List::create(Rcpp::Named("paths") = paths, Rcpp::Named("score") = score,
                            Rcpp::Named("support") = support,
                            Rcpp::Named("held_out_support") = found.held_out_support);
}

}  // namespace

// For each position, the code of every sequence there: NA in a gap or past its end.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_states_at(const Rcpp::List& sequences, SEXP at) {
  const seqsift::SequenceStore store = seqsift::store_of(sequences);
  const auto positions = integers(at);
  Rcpp::List columns(positions.size());
  std::vector<int*> codes;
  for (R_xlen_t stage = 0; stage < columns.size(); ++stage) {
    columns[stage] = seqsift::new_integers(store.size());
    codes.push_back(INTEGER(columns[stage]));
  }
  // A block of sequences stays in the cache while each of its positions is read.
  constexpr std::size_t kBlock = 256;
  const int missing = NA_INTEGER;
  for (std::size_t begin = 0; begin < store.size(); begin += kBlock) {
    if (begin % (16 * kBlock) == 0) Rcpp::checkUserInterrupt();
    const std::size_t end = std::min(begin + kBlock, store.size());
    for (std::size_t stage = 0; stage < positions.size(); ++stage) {
      const auto position = static_cast<std::size_t>(positions[stage]) - 1;
      for (std::size_t row = begin; row < end; ++row) {
        const auto sequence = store[row];
        const bool known = position < sequence.size() && !seqsift::is_gap(sequence[position]);
        codes[stage][row] = known ? sequence[position] : missing;
      }
    }
  }
  return columns;
}

// The codes of some rows in each column of a crisp graph.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_take_stage_rows(const Rcpp::List& columns, SEXP rows, const Rcpp::List& control) {
  const auto numbers = integers(rows);
  const std::int32_t last = numbers.empty() ? 0 : *std::max_element(numbers.begin(), numbers.end());
  Rcpp::List taken(columns.size());
  std::vector<std::pair<const std::int32_t*, std::int32_t*>> jobs;
  for (R_xlen_t stage = 0; stage < columns.size(); ++stage) {
    if (Rf_length(columns[stage]) < last) flow::throw_damaged_graph();
    taken[stage] = seqsift::new_integers(numbers.size());
    jobs.emplace_back(integers(columns[stage]).data(), INTEGER(taken[stage]));
  }
  seqsift::Executor executor = seqsift::executor_of(control);
  executor.for_each(jobs.size(), [&, missing = NA_INTEGER](std::size_t stage, std::size_t) {
    seqsift::gather(jobs[stage].first, numbers, jobs[stage].second, missing, executor);
  });
  return taken;
}

// The numbers from 1 to `folds`, dealt evenly to `units` in random order.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_deal_folds(int units, int folds, double seed) {
  auto dealt = seqsift::new_integers(units);
  int* const fold = dealt.begin();
  for (int unit = 0; unit < units; ++unit)
    fold[unit] = unit < folds ? unit + 1 : fold[unit - folds];
  seqsift::RandomStream(seqsift::seed_of(seed), 0).shuffle(fold, units);
  return dealt;
}

// The branches of a crisp graph, and the count of each node.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_count_branches(const Rcpp::List& graph, const Rcpp::List& control) {
  const flow::StageTable table = table_of(graph);
  if (table.columns.empty()) flow::throw_damaged_graph();
  std::vector<std::vector<flow::BranchCount>> by_stage(table.columns.size() - 1);
  seqsift::Executor executor = seqsift::executor_of(control);
  executor.for_each(by_stage.size(), [&](std::size_t stage, std::size_t) {
    by_stage[stage] = flow::count_branches(table, stage);
  });

  std::vector<R_xlen_t> starts(by_stage.size() + 1);
  for (std::size_t stage = 0; stage < by_stage.size(); ++stage) {
    starts[stage + 1] = starts[stage] + static_cast<R_xlen_t>(by_stage[stage].size());
  }
  const R_xlen_t total = starts.back();
  auto from = seqsift::new_integers(total);
  auto to = seqsift::new_integers(total);
  auto count = seqsift::new_doubles(total);
  Rcpp::NumericVector node_count(table.layers.node_count());
  const auto copy_stage = [&, tails = from.begin(), heads = to.begin(), counts = count.begin(),
                           by_node = node_count.begin()](std::size_t stage, std::size_t) {
    R_xlen_t at = starts[stage];
    for (const flow::BranchCount& branch : std::exchange(by_stage[stage], {})) {
      const flow::Node tail = table.layers.first(stage) + branch.from;
      const flow::Node head = table.layers.first(stage + 1) + branch.to;
      tails[at] = static_cast<int>(tail + 1);
      heads[at] = static_cast<int>(head + 1);
      counts[at++] = branch.count;
      if (stage == 0) by_node[tail] += branch.count;
      by_node[head] += branch.count;
    }
  };
  executor.for_each(by_stage.size(), copy_stage);
  return Rcpp::List::create(Rcpp::Named("from") = from, Rcpp::Named("to") = to,
                            Rcpp::Named("count") = count, Rcpp::Named("node_count") = node_count);
}

// Whether the branches are in order, join adjacent stages, and add up to the counts of the nodes.
// [[Rcpp::export(rng = false)]]
bool cpp_are_branches_intact(SEXP widths, const Rcpp::List& branches, SEXP node_count) {
  const flow::Layers layers(integers(widths));
  const flow::Network network(layers, integers(branches["from"]), integers(branches["to"]),
                              doubles(branches["count"]));
  return flow::is_conserved(layers, network, doubles(node_count));
}

// The connections from `sources` to stage `target`: the `sizes` of each source's run in `to` and
// `value`, which is a sum over paths of products of values.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_sum_over_paths(SEXP widths, const Rcpp::List& branches, SEXP sources, int target,
                              const Rcpp::List& control) {
  const flow::Layers layers(integers(widths));
  seqsift::Executor executor = seqsift::executor_of(control);
  const auto by_source =
      flow::sum_over_paths(layers, network_of(layers, branches), nodes_of(sources),
                           stage_index(target, layers), executor);
  std::vector<int> sizes;
  sizes.reserve(by_source.size());
  for (const auto& connections : by_source) sizes.push_back(static_cast<int>(connections.size()));
  const R_xlen_t total = std::accumulate(sizes.begin(), sizes.end(), R_xlen_t{0});
  auto to = seqsift::new_integers(total);
  auto value = seqsift::new_doubles(total);
  R_xlen_t at = 0;
  for (const auto& connections : by_source) {
    executor.checkpoint();
    for (const flow::Connection& connection : connections) {
      to[at] = static_cast<int>(connection.to + 1);
      value[at++] = connection.value;
    }
  }
  return Rcpp::List::create(Rcpp::Named("sizes") = sizes, Rcpp::Named("to") = to,
                            Rcpp::Named("value") = value);
}

// Runs searches from path_search() in R side by side, or a lone one on all threads.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_episodes(const Rcpp::List& searches, const Rcpp::List& control) {
  std::deque<Search> jobs;
  for (SEXP search : searches) jobs.emplace_back(search);
  std::vector<Findings> found(jobs.size());
  seqsift::Executor executor = seqsift::executor_of(control);
  executor.for_each(jobs.size(),
                    [&](std::size_t at, std::size_t) { found[at] = jobs[at].run(executor); });
  Rcpp::List results;
  for (const Findings& each : found) results.push_back(as_list(each));
  return results;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_path_support(const Rcpp::List& graph, const Rcpp::List& paths,
                                     const Rcpp::List& control) {
  std::vector<flow::Path> nodes;
  for (SEXP path : paths) nodes.push_back(nodes_of(path));
  seqsift::Executor executor = seqsift::executor_of(control);
  return flow::count_support(table_of(graph), nodes, executor);
}

// Folds a norm over each run of `values`, whose sizes are `steps`. An undefined value gives NA.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_fold_norm(SEXP values, SEXP steps, const Rcpp::List& norm) {
  const flow::Norm join = norm_of(norm);
  const auto terms = doubles(values);
  Rcpp::NumericVector scores(Rf_xlength(steps), join.neutral());
  double* score = scores.begin();
  std::size_t at = 0;
  for (const std::int32_t count : integers(steps)) {
    if (static_cast<std::size_t>(count) > terms.size() - at) flow::throw_damaged_graph();
    for (std::int32_t step = 0; step < count; ++step, ++at) {
      *score = std::isnan(*score + terms[at]) ? NA_REAL : join(*score, terms[at]);
    }
    ++score;
  }
  return scores;
}

// See expand_rows() in R.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_expand_rows(const Rcpp::List& rows, SEXP picks, const Rcpp::List& names,
                                    const Rcpp::List& control) {
  const int width = Rf_length(names[1]);
  auto matrix = seqsift::new_unset<Rcpp::NumericMatrix>(Rf_length(picks), width);
  seqsift::Executor executor = seqsift::executor_of(control);
  flow::expand_rows({integers(rows["sizes"]), integers(rows["column"]), doubles(rows["value"])},
                    integers(picks), static_cast<std::size_t>(width), NA_REAL, matrix.begin(),
                    executor);
  matrix.attr("dimnames") = names;
  return matrix;
}
