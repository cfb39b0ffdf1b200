#include "lattice/row_meeter.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>

namespace seqsift::lattice {
namespace {

// The patterns that an intent lost last are in most of its rows, so they are tried as covers.
constexpr std::size_t kGuesses = 64;
// Finding an element takes a lock and a search.
constexpr std::size_t kStepsPerLookup = 64;

}  // namespace

RowMeeter::Core RowMeeter::core_of(const Lists& extents) {
  // This is on one thread, and after so many rows the intent changes little.
  constexpr std::size_t kMostRows = 512;
  constexpr std::size_t kFewestRows = 8;
  if (extents.size() < 2) return {};
  Core core{{extents[0].begin(), extents[0].end()}, {}, {}};
  for (Index at = 1; at < extents.size(); ++at) {
    std::vector<Index> shared = core.rows;
    keep_shared(shared, extents[at]);
    pacer_.count(extents[at].size());
    if (shared.size() >= kFewestRows) core.rows = std::move(shared);
  }
  if (core.rows.size() > kMostRows) core.rows.resize(kMostRows);
  if (core.rows.empty()) return core;
  core.intent = intent(core.rows, {});
  core.dropped.assign(
      dropped_.end() - static_cast<std::ptrdiff_t>(std::min(dropped_.size(), kGuesses)),
      dropped_.end());
  return core;
}

const RunPatterns& RowMeeter::intent(Indices rows, const Core& core) {
  intent_.replace();
  dropped_.clear();
  std::vector<Index> others;
  std::set_difference(rows.begin(), rows.end(), core.rows.begin(), core.rows.end(),
                      std::back_inserter(others));
  if (!core.rows.empty() && others.size() + core.rows.size() == rows.size()) {
    kept_.replace(core.intent);
    dropped_ = core.dropped;
    rows = others;
  } else {
    start({rows.data(), 1});
  }
  for (const Index& row : rows) narrow({&row, 1});
  intent_.replace(kept_.replace());
  return intent_.patterns();
}

// A pattern lies outside a known cover only if one of the rows that this cover lacks holds it. So
// narrowing by each such set of rows leaves the patterns of the unknown covers.
RunPatterns RowMeeter::cover_patterns(Indices rows, bool all) {
  std::vector<Miss> guesses;
  for (; !dropped_.empty() && guesses.size() < kGuesses; dropped_.pop_back()) {
    guesses.push_back(miss_of(std::move(dropped_.back()), rows));
  }
  std::stable_sort(guesses.begin(), guesses.end(), [](const Miss& left, const Miss& right) {
    return left.rows.size() < right.rows.size();
  });
  std::vector<Miss> found;
  for (Miss& guess : guesses) {
    const auto is_inside = [&](const Miss& other) { return includes(guess.rows, other.rows); };
    if (std::any_of(found.begin(), found.end(), is_inside)) continue;
    found.push_back(all ? generalised(std::move(guess)) : std::move(guess));
  }
  if (all) {
    start(found.empty() ? rows : found[0].rows);
    for (std::size_t next = 1; !kept_.patterns().empty(); ++next) {
      while (next >= found.size()) {
        found.push_back(generalised(miss_of(kept_.patterns().back(), rows)));
      }
      dropped_.clear();
      narrow(found[next].rows);
    }
  }
  RunPatterns patterns;
  for (Miss& miss : found) patterns.push_back(std::move(miss.pattern));
  return patterns;
}

RowMeeter::Miss RowMeeter::miss_of(RunPattern pattern, Indices rows) {
  Miss miss{std::move(pattern), {}};
  const std::vector<Index> holders = text_.rows_with(miss.pattern, rows, pacer_);
  std::set_difference(rows.begin(), rows.end(), holders.begin(), holders.end(),
                      std::back_inserter(miss.rows));
  return miss;
}

// Until no more of the rows can have it, short of all.
RowMeeter::Miss RowMeeter::generalised(Miss miss) {
  RunPatterns kept = kept_.replace();
  for (std::size_t at = 0; at < miss.rows.size() && miss.rows.size() > 1;) {
    meet_row(miss.pattern, text_[miss.rows[at]]);
    if (added_.patterns().empty()) {
      ++at;
    } else {
      miss = miss_of(take_added().back(), miss.rows);
    }
  }
  kept_.replace(std::move(kept));
  return miss;
}

// From the patterns that any of the rows holds.
void RowMeeter::start(Indices rows) {
  kept_.replace();
  for (const Index row : rows) meet_at(text_[row], 0, text_[row], 0);
  keep_added();
}

// To the patterns that any of these rows holds too.
void RowMeeter::narrow(Indices rows) {
  const auto is_held = [&](const RunPattern& pattern) {
    return std::any_of(rows.begin(), rows.end(),
                       [&](Index row) { return text_.holds(text_[row], pattern, pacer_); });
  };
  RunPatterns kept = kept_.replace();
  const auto first_lacking = std::partition(kept.begin(), kept.end(), is_held);
  const std::size_t first = dropped_.size();
  std::move(first_lacking, kept.end(), std::back_inserter(dropped_));
  kept.erase(first_lacking, kept.end());
  kept_.replace(std::move(kept));
  for (std::size_t at = first; at < dropped_.size(); ++at) {
    for (const Index row : rows) meet_row(dropped_[at], text_[row]);
  }
  keep_added();
}

RunPatterns RowMeeter::take_added() {
  for (RunPattern& holder : holders_) holder.clear();
  return added_.replace();
}

// Each was held by none before it, but may be by a later one.
void RowMeeter::keep_added() {
  for (const RunPattern& pattern : added_.patterns()) {
    if (added_.last_holder(pattern, text_, pacer_) == &pattern) kept_.add(pattern);
  }
  take_added();
}

// Adds what they share under each alignment.
void RowMeeter::meet_row(Runs pattern, Runs row) {
  for (Index start = 0; start + min_length_ < length_of(row); ++start) {
    meet_at(pattern, 0, row, start);
  }
  for (Index start = 1; start + min_length_ <= length_of(pattern); ++start) {
    meet_at(pattern, start, row, 0);
  }
}

void RowMeeter::meet_at(Runs left, Index left_start, Runs right, Index right_start) {
  const auto is_before = [](Index start, const Run& run) { return start < run.end; };
  const Run* one = std::upper_bound(left.begin(), left.end(), left_start, is_before);
  const Run* other = std::upper_bound(right.begin(), right.end(), right_start, is_before);
  for (Index done = 0; one != left.end() && other != right.end();) {
    const Index end = std::min(one->end - left_start, other->end - right_start);
    if (const Element* const shared = meet(one->element, other->element)) {
      extend(piece_, shared, end - done);
    } else {
      end_piece();
    }
    done = end;
    if (one->end - left_start == end) ++one;
    if (other->end - right_start == end) ++other;
    pacer_.count(2);
  }
  end_piece();
}

// Nothing if they share no feature.
const Element* RowMeeter::meet(const Element* left, const Element* right) {
  if ((left->mask & right->mask) == 0) return nullptr;
  if (left == right) return left;
  Meeting& meeting = meetings_[(left->number * 37 + right->number) % meetings_.size()];
  if (meeting.left != left || meeting.right != right) {
    pacer_.count(kStepsPerLookup + left->features.size() + right->features.size());
    const Element* const shared = elements_.meet(left, right);
    meeting = {left, right, shared->features.empty() ? nullptr : shared};
  }
  return meeting.shared;
}

void RowMeeter::end_piece() {
  if (length_of(piece_) >= min_length_ && !is_piece_known()) added_.add(piece_);
  piece_.clear();
}

// The next alignment gives much the same as the last, so the latest patterns are tried first.
bool RowMeeter::is_piece_known() {
  const auto holds_piece = [&](const RunPattern& one) { return text_.holds(one, piece_, pacer_); };
  if (std::any_of(holders_.begin(), holders_.end(), holds_piece)) return true;
  for (PatternIndex* const known : {&intent_, &added_, &kept_}) {
    const RunPattern* const holder = known->last_holder(piece_, text_, pacer_);
    if (holder == nullptr) continue;
    std::rotate(holders_.begin(), holders_.end() - 1, holders_.end());
    holders_[0] = *holder;
    return true;
  }
  return false;
}

}  // namespace seqsift::lattice
