#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <set>
#include <utility>
#include <vector>

#include "flow/stage_table.h"

namespace seqsift::flow {

// A number that is not negative, rounded to about 11 digits and keeping its order, so that 1/2 x
// 1/3 ties with 1/6 whichever way it was computed.
using Grade = std::uint64_t;
inline Grade grade_of(double value) {
  constexpr unsigned kDroppedBits = 14;
  std::uint64_t bits = 0;
  if (value > 0) std::memcpy(&bits, &value, sizeof bits);
  return (bits + (std::uint64_t{1} << (kDroppedBits - 1))) >> kDroppedBits;
}

struct Episode {
  Path path;
  double score;
  double support;
};

// Higher score first, then higher support, then node order.
struct RanksBefore {
  bool operator()(const Episode& left, const Episode& right) const;
};

// Throws Error when a search would hold more episodes, or more nodes in them, than is allowed.
void check_episode_room(std::size_t episodes, std::size_t nodes);

// The best `top` distinct episodes of each length.
class Ranking {
 public:
  Ranking(std::size_t top, std::size_t min_length, std::size_t max_length);

  // The grades of score and support that an episode must reach.
  using Bar = std::pair<Grade, Grade>;
  static constexpr Bar kClosed{UINT64_MAX, 0};
  Bar bar(std::size_t length) const { return length < bar_.size() ? bar_[length] : kClosed; }
  // Rises whenever a bar does.
  std::size_t version() const { return version_; }

  // Whether an episode with at most this score and support could enter.
  bool admits(std::size_t length, double score, double support) const {
    return Bar{grade_of(score), grade_of(support)} >= bar(length);
  }
  void offer(const Path& path, double score, double support);

  // Makes this an empty ranking for what could enter `whole`. Its episodes must be offered in node
  // order and start at `first` or later, so that each loses any tie with those before it.
  void follow(const Ranking& whole, Node first);
  // Moves the episodes of such a ranking into this one.
  void absorb(Ranking& part);

  // By length, then by rank.
  std::vector<Episode> take();

 private:
  using Episodes = std::set<Episode, RanksBefore>;

  void insert(Episode episode);

  std::size_t top_;
  std::vector<Episodes> by_length_;
  std::vector<Bar> bar_;
  bool in_node_order_ = false;
  std::size_t version_ = 0;
  std::size_t episodes_ = 0;
  std::size_t nodes_ = 0;
};

}  // namespace seqsift::flow
