#include "flow/episode_ranking.h"

#include <algorithm>
#include <iterator>

#include "core/error.h"

namespace seqsift::flow {
namespace {

std::pair<Grade, Grade> grades_of(const Episode& episode) {
  return {grade_of(episode.score), grade_of(episode.support)};
}

}  // namespace

bool RanksBefore::operator()(const Episode& left, const Episode& right) const {
  const auto first = grades_of(left);
  const auto second = grades_of(right);
  return first != second ? first > second : left.path < right.path;
}

void check_episode_room(std::size_t episodes, std::size_t nodes) {
  if (episodes > 1'000'000 || nodes > 50'000'000) {
    throw Error(
        "There are more than a million paths to keep, or more than 50 million nodes in them. "
        "Ask for fewer or shorter ones, or raise `min_support`.");
  }
}

Ranking::Ranking(std::size_t top, std::size_t min_length, std::size_t max_length)
    : top_(top), by_length_(max_length + 1), bar_(max_length + 1) {
  std::fill_n(bar_.begin(), std::min(min_length, bar_.size()), kClosed);
}

void Ranking::offer(const Path& path, double score, double support) {
  if (admits(path.size(), score, support)) insert({path, score, support});
}

void Ranking::insert(Episode episode) {
  const std::size_t length = episode.path.size();
  Episodes& best = by_length_[length];
  if (!best.insert(std::move(episode)).second) return;
  if (best.size() > top_) {
    best.erase(std::prev(best.end()));
  } else {
    check_episode_room(++episodes_, nodes_ += length);
  }
  if (best.size() < top_) return;
  bar_[length] = grades_of(*best.rbegin());
  if (in_node_order_) ++bar_[length].second;
  ++version_;
}

void Ranking::follow(const Ranking& whole, Node first) {
  bar_ = whole.bar_;
  for (std::size_t length = 0; length < bar_.size(); ++length) {
    const Episodes& best = whole.by_length_[length];
    if (best.size() == top_ && best.rbegin()->path.front() < first) ++bar_[length].second;
  }
  in_node_order_ = true;
  ++version_;
}

void Ranking::absorb(Ranking& part) {
  for (Episodes& best : part.by_length_) {
    while (!best.empty()) insert(std::move(best.extract(best.begin()).value()));
  }
  part.episodes_ = part.nodes_ = 0;
}

std::vector<Episode> Ranking::take() {
  std::vector<Episode> episodes;
  episodes.reserve(episodes_);
  for (auto& best : by_length_) {
    // Tied scores can differ in their last bits, and should never be seen to rise.
    double ceiling = 1;
    while (!best.empty()) {
      episodes.push_back(std::move(best.extract(best.begin()).value()));
      episodes.back().score = ceiling = std::min(ceiling, episodes.back().score);
    }
  }
  return episodes;
}

}  // namespace seqsift::flow
