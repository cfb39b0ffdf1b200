#include "flow/best_paths.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "core/error.h"

namespace seqsift::flow {
namespace {

// Lists the best paths of one length, in the manner of Lawler: the open prefix with the best
// outlook is completed greedily, and the branches passed over on the way become open prefixes.
class BestPaths {
 public:
  BestPaths(const EpisodeQuery& query, const Outlook& outlook, std::size_t length)
      : query_(query), outlook_(outlook), length_(length), wanted_(query.top) {}

  void append_to(ScoredPaths& found, std::size_t& found_nodes, Executor& executor) {
    for (Node node = 0; node < query_.network.node_count(); ++node) {
      if (query_.may_end(node, length_ - 1)) open({}, 0, node, query_.norm.neutral());
    }
    while (!open_.empty()) {
      executor.checkpoint();
      check_episode_room(found.paths.size() + open_.size(), found_nodes + open_.size() * length_);
      Prefix prefix = std::move(open_.extract(open_.begin()).value());
      --wanted_;
      complete(prefix);
      found.paths.push_back(std::move(prefix.path));
      found.scores.push_back(prefix.score);
      found_nodes += length_;
    }
  }

 private:
  struct Prefix {
    Grade promise;
    Path path;
    double score;
    bool operator<(const Prefix& other) const {
      return promise != other.promise ? promise > other.promise : path < other.path;
    }
  };

  // The best that a prefix of `size` nodes can reach, plus 1; or 0 if it cannot be completed.
  Grade promise_of(std::size_t size, Node last, double score) const {
    const std::vector<double>& best = outlook_[last];
    const std::size_t steps = length_ - size;
    return steps < best.size() ? grade_of(query_.norm(score, best[steps])) + 1 : 0;
  }

  // Opens the first `size` nodes of `stem`, followed by `last`.
  void open(const Path& stem, std::size_t size, Node last, double score) {
    const Grade promise = promise_of(size + 1, last, score);
    if (promise == 0 || wanted_ == 0) return;
    if (open_.size() == wanted_ && promise < open_.rbegin()->promise) return;
    Path path(size + 1, last);
    std::copy_n(stem.begin(), size, path.begin());
    open_.insert({promise, std::move(path), score});
    if (open_.size() > wanted_) open_.erase(std::prev(open_.end()));
  }

  void complete(Prefix& prefix) {
    const Network& network = query_.network;
    Path& path = prefix.path;
    while (path.size() < length_) {
      const Node node = path.back();
      const auto score_of = [&](std::size_t branch) {
        return query_.norm(prefix.score, network.value(branch));
      };
      std::size_t chosen = 0;
      Grade highest = 0;
      for (std::size_t branch = network.begin(node); branch < network.end(node); ++branch) {
        const Grade promise = promise_of(path.size() + 1, network.to(branch), score_of(branch));
        if (promise > highest) {
          highest = promise;
          chosen = branch;
        }
      }
      for (std::size_t branch = network.begin(node); branch < network.end(node); ++branch) {
        if (branch != chosen) open(path, path.size(), network.to(branch), score_of(branch));
      }
      prefix.score = score_of(chosen);
      path.push_back(network.to(chosen));
    }
  }

  const EpisodeQuery& query_;
  const Outlook& outlook_;
  std::size_t length_;
  std::size_t wanted_;
  std::set<Prefix> open_;
};

}  // namespace

Outlook look_ahead(const EpisodeQuery& query, Executor& executor) {
  constexpr std::size_t kMaxCells = 100'000'000;
  const Network& network = query.network;
  Outlook outlook(network.node_count(), {query.norm.neutral()});
  std::size_t cells = 0;
  for (Node node = network.node_count(); node-- > 0;) {
    if (network.begin(node) == network.end(node)) continue;
    executor.checkpoint();
    std::vector<double>& best = outlook[node];
    for (std::size_t branch = network.begin(node); branch < network.end(node); ++branch) {
      const std::vector<double>& next = outlook[network.to(branch)];
      const std::size_t reach = std::min(next.size() + 1, query.max_length);
      if (best.size() < reach) best.resize(reach, 0);
      for (std::size_t steps = 1; steps < reach; ++steps) {
        best[steps] = std::max(best[steps], query.norm(network.value(branch), next[steps - 1]));
      }
    }
    cells += best.size();
    if (cells > kMaxCells) {
      throw Error("The graph has too many nodes and stages to search. Lower `max_length`.");
    }
  }
  return outlook;
}

ScoredPaths list_best_paths(const EpisodeQuery& query, const Outlook& outlook, Executor& executor) {
  ScoredPaths best;
  std::size_t nodes = 0;
  for (std::size_t length = query.min_length; length <= query.max_length; ++length) {
    BestPaths(query, outlook, length).append_to(best, nodes, executor);
  }
  return best;
}

}  // namespace seqsift::flow
