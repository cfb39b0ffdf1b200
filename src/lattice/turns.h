#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "lattice/corpus.h"
#include "lattice/errors.h"
#include "lattice/search_limits.h"

namespace seqsift::lattice {

// The effort of the first turn of meeting.
inline std::size_t first_meeting(const Corpus& corpus) {
  return (std::size_t{1} << 27U) + 128 * corpus.text.size();
}

// There are two ways to an answer, and either can be thousands of times the slower: mining all
// patterns, which serves many concepts at once, and meeting the rows of each concept. They take
// turns, each with twice the effort of the last, and one that runs out of memory drops out. With a
// patience of 1 the last turn has some billions of steps, and more for a large job. Then it throws
// OutOfEffort, except that plain states have few enough patterns to be mined to the end.
template <typename Mine, typename Meet>
auto take_turns(const Corpus& corpus, std::size_t first_mining, Mine mine, Meet meet) {
  constexpr double kEndless = 1e18;
  const auto usual = static_cast<double>(std::max(64 * first_meeting(corpus), 16 * first_mining));
  const auto most = static_cast<std::size_t>(std::min(corpus.patience * usual, kEndless));
  std::optional<decltype(mine(most))> answer;
  const auto succeeds = [&](auto way, std::size_t effort, bool& fits) {
    try {
      if (fits) answer = way(std::min(effort, most));
    } catch (const OutOfEffort&) {
      return false;
    } catch (const TooManyPatterns&) {
      fits = false;
    }
    return fits;
  };
  bool mining_fits = true;
  bool meeting_fits = true;
  // With several features to a state, mining takes so many passes just to begin.
  const bool can_begin = corpus.alphabet.is_flat() || first_mining >= 8 * corpus.text.size();
  if (can_begin && succeeds(mine, first_mining, mining_fits)) return std::move(*answer);
  for (std::size_t effort = first_meeting(corpus);; effort *= 4) {
    if (succeeds(meet, effort, meeting_fits)) return std::move(*answer);
    if (effort >= most) break;
    if (effort >= first_mining && succeeds(mine, 2 * effort, mining_fits)) {
      return std::move(*answer);
    }
  }
  if (!mining_fits) throw TooManyPatterns();
  if (!corpus.alphabet.is_flat()) throw OutOfEffort();
  return mine(kAnyEffort);
}

// The effort that mining is worth before the rows of so many concepts are met.
inline std::size_t first_mining_for(std::size_t concepts, const Corpus& corpus) {
  const std::size_t length = corpus.text.size() / std::max<Index>(corpus.row_count(), 1);
  std::size_t passes = 14;
  if (length >= 1024 && !corpus.generalises_runs()) {
    // Meeting two rows takes the product of their lengths.
    passes = 64;
  } else if (length >= 32 && !corpus.run_left.empty()) {
    // Rows of a few runs are cheap to meet.
    passes = 1;
  }
  // Each feature adds patterns that must be tried on all rows.
  passes += std::min<std::size_t>(corpus.alphabet.feature_count() / 8, 1024);
  return concepts * (4096 + 4 * std::size_t{corpus.row_count()}) +
         passes * corpus.mining_cost() * corpus.text.size();
}

}  // namespace seqsift::lattice
