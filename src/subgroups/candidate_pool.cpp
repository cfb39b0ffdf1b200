#include "subgroups/candidate_pool.h"

#include <algorithm>
#include <utility>

namespace seqsift::subgroups {
namespace {

// Bounds the member sets that an exhaustive search holds at once.
constexpr std::size_t kParentsPerBatch = 64;

}  // namespace

CandidatePool::CandidatePool(const AttributeTable& table, Scorer& scorer, std::size_t bins,
                             std::size_t min_size)
    : table_(table),
      scorer_(scorer),
      bins_(bins),
      min_size_(min_size),
      everyone_(signature_of(all_rows(table_))) {}

Description CandidatePool::description(CandidateId id) const {
  return refined(stems_[candidates_[id].stem].description, candidates_[id].last);
}

CandidateId CandidatePool::twin(CandidateId id) const {
  if (!is_symmetric()) return kNoCandidate;
  return by_members_.find((everyone_ - candidates_[id].members).key);
}

bool CandidatePool::precedes(CandidateId left, CandidateId right) const {
  const Candidate& a = candidates_[left];
  const Candidate& b = candidates_[right];
  if (a.quality != b.quality) return a.quality > b.quality;
  return a.length != b.length ? a.length < b.length : left < right;
}

double* CandidatePool::offer(const Refinement& refinement) {
  const auto stem = static_cast<std::uint32_t>(stems_.size() - 1);
  const std::size_t length = refined_size(stems_[stem].description, refinement.condition);
  Candidate offered{refinement.members, kUndefined, refinement.condition, stem,
                    static_cast<std::uint32_t>(length)};
  const CandidateId known = by_members_.find(refinement.members.key);
  if (known != kNoCandidate) {
    offered.quality = quality(known);
    if (length < candidates_[known].length) candidates_[known] = offered;
    return nullptr;
  }
  const CandidateId id = size();
  by_members_.insert(refinement.members.key, id);
  candidates_.push_back(offered);
  if (is_symmetric() && everyone_.size - refinement.members.size < min_size_) return nullptr;
  if (twin(id) == kNoCandidate) return &candidates_.back().quality;
  waiting_for_twin_.push_back(id);
  return nullptr;
}

void CandidatePool::add_cut(const Cut& cut, std::size_t parent_size, std::vector<Split>& splits) {
  double* qualities[2] = {nullptr, nullptr};
  for (std::size_t side = 0; side < 2; ++side) {
    const std::size_t size = cut[side].members.size;
    if (size >= min_size_ && size < parent_size) qualities[side] = offer(cut[side]);
  }
  if (qualities[0] == nullptr && qualities[1] == nullptr) return;
  if (cut[0].members.size + cut[1].members.size == parent_size) {
    const std::size_t smaller = cut[1].members.size < cut[0].members.size ? 1 : 0;
    splits.push_back({{cut[smaller].condition}, qualities[smaller], qualities[1 - smaller]});
    return;
  }
  // Missing values fall on neither side, so each side is counted for itself.
  for (std::size_t side = 0; side < 2; ++side) {
    if (qualities[side] != nullptr) {
      splits.push_back({{cut[side].condition}, qualities[side], nullptr});
    }
  }
}

void CandidatePool::refine(const std::vector<CandidateId>& parents, Executor& executor) {
  for (std::size_t at = 0; at < parents.size(); at += kParentsPerBatch) {
    refine_batch({&parents[at], std::min(kParentsPerBatch, parents.size() - at)}, executor);
  }
}

void CandidatePool::refine_batch(Span<const CandidateId> parents, Executor& executor) {
  std::vector<Family> families(parents.size());
  std::vector<Description> descriptions(parents.size());
  executor.for_each(parents.size(), [&](std::size_t at, std::size_t) {
    if (parents[at] != kNoCandidate) descriptions[at] = description(parents[at]);
    families[at].parent = rows_matching(table(), descriptions[at]);
  });

  const std::size_t attributes = table().columns.size();
  std::vector<std::vector<Cut>> cuts(parents.size() * attributes);
  std::vector<Refiner> refiners(executor.workers(), Refiner(bins_));
  constexpr std::size_t kPerPass = Refiner::kAttributesPerPass;
  const std::size_t passes = (attributes + kPerPass - 1) / kPerPass;
  executor.for_each(passes * parents.size(), [&](std::size_t task, std::size_t worker) {
    // By attribute first, so that the columns stay in cache from one parent to the next.
    const auto first = static_cast<std::uint32_t>(task / parents.size() * kPerPass);
    const std::size_t at = task % parents.size();
    refiners[worker].list(table_, first, families[at].parent,
                          {&cuts[at * attributes + first], std::min(kPerPass, attributes - first)});
  });

  for (std::size_t at = 0; at < parents.size(); ++at) {
    const Signature parent =
        parents[at] == kNoCandidate ? everyone_ : candidates_[parents[at]].members;
    stems_.push_back({std::move(descriptions[at]), parents[at]});
    for (std::size_t attribute = 0; attribute < attributes; ++attribute) {
      for (const Cut& cut : cuts[at * attributes + attribute]) {
        add_cut(cut, parent.size, families[at].splits);
      }
    }
  }
  score(std::move(families), executor);
}

CandidateId CandidatePool::add(Description description) {
  const Signature members = signature_of(rows_matching(table(), description));
  stems_.push_back({{description.begin(), description.end() - 1}, kNoCandidate});
  if (double* quality = offer({description.back(), members})) {
    added_.push_back({std::move(description), quality, nullptr});
  }
  return by_members_.find(members.key);
}

bool CandidatePool::score_added(Executor& executor) {
  if (added_.empty() && waiting_for_twin_.empty()) return false;
  score({{all_rows(table_), std::exchange(added_, {})}}, executor);
  return true;
}

void CandidatePool::score(std::vector<Family> families, Executor& executor) {
  scorer_.score(table_, std::move(families), executor);
  for (const CandidateId id : waiting_for_twin_) candidates_[id].quality = quality(twin(id));
  waiting_for_twin_.clear();
}

}  // namespace seqsift::subgroups
