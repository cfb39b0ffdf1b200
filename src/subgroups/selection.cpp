#include "subgroups/selection.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <queue>
#include <unordered_map>
#include <utility>

#include "core/loops.h"

namespace seqsift::subgroups {
namespace {

// What a row counts for after each subgroup that covers it.
constexpr double kCoverDiscount = 0.9;

// The candidates from `first` on that pass `keep`, handed out best first. Few are ever asked for,
// so a heap beats a sort.
class Ranking {
 public:
  template <typename Keep>
  Ranking(const CandidatePool& pool, CandidateId first, Keep keep) : follows_{&pool} {
    for (CandidateId id = first; id < pool.size(); ++id) {
      if (keep(id)) heap_.emplace_back(pool.quality(id), id);
    }
    std::make_heap(heap_.begin(), heap_.end(), follows_);
  }

  bool empty() const { return heap_.empty(); }
  CandidateId pop() {
    std::pop_heap(heap_.begin(), heap_.end(), follows_);
    const CandidateId id = heap_.back().second;
    heap_.pop_back();
    return id;
  }

 private:
  using Entry = std::pair<double, CandidateId>;
  struct Follows {
    const CandidatePool* pool;
    bool operator()(const Entry& a, const Entry& b) const {
      return a.first != b.first ? a.first < b.first : pool->precedes(b.second, a.second);
    }
  };

  Follows follows_;
  std::vector<Entry> heap_;
};

// Description-based selection: a candidate repeats a chosen one if it has the same quality and
// the same conditions but for one.
bool repeats(const CandidatePool& pool, CandidateId id, const std::vector<CandidateId>& chosen) {
  for (auto other = chosen.rbegin(); other != chosen.rend(); ++other) {
    if (pool.quality(*other) != pool.quality(id) || pool.quality(id) == kUndefined) break;
    const Description own = pool.description(id);
    const Description theirs = pool.description(*other);
    Description shared;
    std::set_intersection(own.begin(), own.end(), theirs.begin(), theirs.end(),
                          std::back_inserter(shared));
    if (std::max(own.size(), theirs.size()) - shared.size() <= 1) return true;
  }
  return false;
}

// What each row still counts for, after the subgroups that cover it.
class Worth {
 public:
  explicit Worth(const AttributeTable& table) : tiers_{{1, all_rows(table)}} {}

  void discount(const RowSet& rows, Executor& executor) {
    constexpr std::size_t kChunkWords = 1024;
    tiers_.push_back({tiers_.back().worth * kCoverDiscount, RowSet(rows.size(), 0)});
    for_each_chunk(rows.size(), kChunkWords, executor, [&](std::size_t begin, std::size_t end) {
      for (std::size_t tier = tiers_.size() - 1; tier > 0; --tier) {
        Word* const from = tiers_[tier - 1].rows.data();
        Word* const to = tiers_[tier].rows.data();
        for (std::size_t word = begin; word < end; ++word) {
          const Word moving = from[word] & rows[word];
          from[word] ^= moving;
          to[word] |= moving;
        }
      }
    });
    const auto is_empty = [](const Tier& tier) {
      return std::all_of(tier.rows.begin(), tier.rows.end(), std::logical_not<>());
    };
    if (is_empty(tiers_.back())) tiers_.pop_back();
    if (is_empty(tiers_.front())) tiers_.pop_front();
  }

  double sum(const RowSet& rows) const {
    double total = 0;
    for (const Tier& tier : tiers_) {
      total += tier.worth *
               static_cast<double>(count_common(tier.rows.data(), rows.data(), rows.size()));
    }
    return total;
  }

 private:
  // The rows that are covered equally often. Each tier is covered once more than the one before.
  struct Tier {
    double worth;
    RowSet rows;
  };

  std::deque<Tier> tiers_;
};

// Cover-based selection: takes `count` candidates in turn, each by its quality discounted for the
// rows that earlier picks cover. Discounts only grow, so a stale value is an upper bound, and only
// the leader needs updating.
std::vector<CandidateId> select_by_cover(const CandidatePool& pool,
                                         const std::vector<CandidateId>& ranked, std::size_t count,
                                         Executor& executor) {
  std::vector<RowSet> members(ranked.size());
  executor.for_each(ranked.size(),
                    [&](std::size_t at, std::size_t) { members[at] = pool.members(ranked[at]); });
  // Negated positions put the better-ranked candidate first on a tie.
  using Entry = std::pair<double, std::ptrdiff_t>;
  std::priority_queue<Entry> queue;
  const auto leader = [&] { return static_cast<std::size_t>(-queue.top().second); };
  for (std::size_t at = 0; at < ranked.size(); ++at) {
    queue.emplace(pool.quality(ranked[at]), -static_cast<std::ptrdiff_t>(at));
  }
  Worth worth(pool.table());
  std::vector<std::size_t> updated_after(ranked.size(), 0);
  std::vector<CandidateId> picks;
  // Updating more than the leader changes no pick, and in a large table it gives all threads work.
  const std::size_t per_round = pool.table().rows > 100000 ? executor.workers() : 1;
  std::vector<Entry> stale;
  while (picks.size() < count && !queue.empty()) {
    executor.checkpoint();
    stale.clear();
    while (stale.size() < per_round && !queue.empty() && updated_after[leader()] < picks.size()) {
      stale.push_back(queue.top());
      updated_after[leader()] = picks.size();
      queue.pop();
    }
    if (stale.empty()) {
      picks.push_back(ranked[leader()]);
      worth.discount(members[leader()], executor);
      queue.pop();
    }
    executor.for_each(stale.size(), [&](std::size_t task, std::size_t) {
      const auto at = static_cast<std::size_t>(-stale[task].second);
      const double weight =
          worth.sum(members[at]) / static_cast<double>(pool.member_count(ranked[at]));
      const double quality = pool.quality(ranked[at]);
      stale[task].first = quality >= 0 ? quality * weight : quality / weight;
    });
    for (const Entry& entry : stale) queue.push(entry);
  }
  return picks;
}

// Of two twins the smaller is reported.
bool is_reportable(const CandidatePool& pool, CandidateId id) {
  if (pool.quality(id) == kUndefined) return false;
  if (2 * pool.member_count(id) < pool.table().rows) return true;
  const CandidateId twin = pool.twin(id);
  return twin == kNoCandidate ||
         (pool.member_count(twin) == pool.member_count(id) && pool.precedes(id, twin));
}

// Builds the list that cover-based selection draws the results from: the best findings that no
// more general description matches, and that overlap no better one too much.
class Shortlist {
 public:
  Shortlist(CandidatePool& pool, double max_overlap) : pool_(pool), max_overlap_(max_overlap) {}

  // The list is final once it has added nothing to the pool that needs scoring.
  const std::vector<CandidateId>& build(std::size_t count, Executor& executor) {
    for (auto& [id, notes] : notes_) notes.was_chosen = false;
    for (const CandidateId id : std::exchange(chosen_, {})) notes_[id].was_chosen = true;
    Ranking ranking(pool_, 0, [&](CandidateId id) {
      return !is_matched_by(id, pool_.parent(id)) && is_reportable(pool_, id);
    });
    while (chosen_.size() < count && !ranking.empty()) {
      executor.checkpoint();
      const CandidateId id = ranking.pop();
      if (!repeats(pool_, id, chosen_) && !overlaps(id) && !is_dominated(id)) chosen_.push_back(id);
    }
    return chosen_;
  }

 private:
  struct Notes {
    RowSet members;
    CandidateId overlapped_by = kNoCandidate;
    // In the list before this one, and so apart from all others that were.
    bool was_chosen = false;
    bool is_generalised = false;
    std::vector<CandidateId> generalisations;
  };

  bool is_matched_by(CandidateId id, CandidateId general) const {
    return general != kNoCandidate && general != id && pool_.quality(general) >= pool_.quality(id);
  }

  const RowSet& members(CandidateId id) {
    RowSet& rows = notes_[id].members;
    if (rows.empty()) rows = pool_.members(id);
    return rows;
  }

  bool overlaps(CandidateId id) {
    Notes& notes = notes_[id];
    if (std::find(chosen_.begin(), chosen_.end(), notes.overlapped_by) != chosen_.end())
      return true;
    const auto size = static_cast<double>(pool_.member_count(id));
    const auto too_close = [&](double common, double other_size) {
      return common / (size + other_size - common) > max_overlap_;
    };
    const auto could_be_close = [&](double other_size) {
      return too_close(std::min(size, other_size), other_size);
    };
    for (const CandidateId other : chosen_) {
      const auto other_size = static_cast<double>(pool_.member_count(other));
      // A symmetric measure rates a split, which the other side describes as well.
      const double other_rest = static_cast<double>(pool_.table().rows) - other_size;
      const bool has_twin = pool_.is_symmetric();
      if (!could_be_close(other_size) && !(has_twin && could_be_close(other_rest))) continue;
      if (notes.was_chosen && notes_[other].was_chosen) continue;
      const RowSet& own = members(id);
      const auto common =
          static_cast<double>(count_common(own.data(), members(other).data(), own.size()));
      if (too_close(common, other_size) || (has_twin && too_close(size - common, other_rest))) {
        notes.overlapped_by = other;
        notes.members = RowSet();
        return true;
      }
    }
    return false;
  }

  bool is_dominated(CandidateId id) {
    Notes& notes = notes_[id];
    if (!std::exchange(notes.is_generalised, true)) {
      const Description description = pool_.description(id);
      for (Word subset = 1; subset + 1 < Word{1} << description.size(); ++subset) {
        Description general;
        for_each_bit(&subset, 1, [&](std::size_t at) { general.push_back(description[at]); });
        const auto [known, is_new] = added_.try_emplace(general);
        if (is_new) known->second = pool_.add(std::move(general));
        notes.generalisations.push_back(known->second);
      }
    }
    return std::any_of(notes.generalisations.begin(), notes.generalisations.end(),
                       [&](CandidateId general) { return is_matched_by(id, general); });
  }

  CandidatePool& pool_;
  double max_overlap_;
  std::vector<CandidateId> chosen_;
  std::unordered_map<CandidateId, Notes> notes_;
  std::map<Description, CandidateId> added_;
};

}  // namespace

std::vector<CandidateId> select_beam(const CandidatePool& pool, CandidateId first,
                                     std::size_t width, const Diversity& diversity,
                                     Executor& executor) {
  const auto new_twin = [&](CandidateId id) {
    const CandidateId twin = pool.twin(id);
    return twin >= first ? twin : kNoCandidate;
  };
  Ranking ranking(pool, first, [&](CandidateId id) { return id < new_twin(id); });
  const bool diversify = diversity.enabled && pool.size() - first > width;
  std::vector<CandidateId> ranked;
  while (ranked.size() < (diversify ? 2 * width : width) && !ranking.empty()) {
    const CandidateId id = ranking.pop();
    if (!diversify || !repeats(pool, id, ranked)) ranked.push_back(id);
  }
  if (diversify) ranked = select_by_cover(pool, ranked, width, executor);
  std::vector<CandidateId> beam;
  for (const CandidateId id : ranked) {
    if (beam.size() >= width) break;
    beam.push_back(id);
    if (new_twin(id) != kNoCandidate) beam.push_back(new_twin(id));
  }
  return beam;
}

std::vector<CandidateId> select_results(CandidatePool& pool, std::size_t top,
                                        const Diversity& diversity, Executor& executor) {
  std::vector<CandidateId> results;
  if (!diversity.enabled) {
    Ranking ranking(pool, 0, [&](CandidateId id) { return is_reportable(pool, id); });
    while (results.size() < top && !ranking.empty()) results.push_back(ranking.pop());
    return results;
  }
  Shortlist shortlist(pool, diversity.max_overlap);
  do {
    results = shortlist.build(2 * top, executor);
  } while (pool.score_added(executor));
  if (results.size() > top) results = select_by_cover(pool, results, top, executor);
  std::sort(results.begin(), results.end(),
            [&](CandidateId a, CandidateId b) { return pool.precedes(a, b); });
  return results;
}

}  // namespace seqsift::subgroups
