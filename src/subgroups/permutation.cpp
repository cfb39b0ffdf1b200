#include "subgroups/permutation.h"

#include <algorithm>
#include <numeric>

namespace seqsift::subgroups {
namespace {

// One draw. The attributes move to the sequences, so that counting reads those in order.
class Shuffle {
 public:
  Shuffle(const PermutationDesign& design, std::uint64_t seed, std::int32_t draw)
      : design_(design),
        random_(seed, static_cast<std::uint64_t>(draw)),
        sequence_of_(design.matched.draw(random_)) {}

  // Calls place(sequence, its new code). Take the columns in order.
  template <typename Place>
  void move(const AttributeTable& table, std::int32_t column, Place place) {
    const std::int32_t* const codes = table.columns[column].codes();
    const Span<const std::int32_t> loose = design_.loose_columns;
    if (std::find(loose.begin(), loose.end(), column) == loose.end()) {
      for (std::size_t row = 0; row < table.rows; ++row) place(sequence_of_[row], codes[row]);
      return;
    }
    const std::vector<std::uint32_t> source = design_.loose.draw(random_);
    for (std::size_t row = 0; row < table.rows; ++row) place(sequence_of_[row], codes[source[row]]);
  }

 private:
  const PermutationDesign& design_;
  RandomStream random_;
  std::vector<std::uint32_t> sequence_of_;
};

class Permuter {
 public:
  Permuter(const Model& model, const AttributeTable& table, const PermutationDesign& design,
           std::uint64_t seed)
      : table_(table), design_(design), seed_(seed), scorer_(model) {}

  double best_of_search(const SearchSettings& settings, std::int32_t draw, Executor& executor) {
    Shuffle shuffle(design_, seed_, draw);
    AttributeTable shuffled{table_.rows, {}};
    codes_.resize(table_.rows * table_.columns.size());
    for (const Attribute& attribute : table_.columns) {
      executor.checkpoint();
      const std::size_t column = shuffled.columns.size();
      const Span<std::int32_t> codes(&codes_[column * table_.rows], table_.rows);
      shuffle.move(table_, static_cast<std::int32_t>(column),
                   [codes](std::size_t sequence, std::int32_t code) { codes[sequence] = code; });
      shuffled.columns.emplace_back(codes, attribute.levels(), attribute.is_ordered());
    }
    const SearchResult result = search(shuffled, settings, scorer_, executor);
    if (result.findings.empty()) return kUndefined;
    return result.findings.front().quality;
  }

  // A given group takes one lane, so many draws share a pass over the sequences.
  void score_given(const Condition& equality, Span<const std::int32_t> draws, double* qualities,
                   Executor& executor) {
    std::vector<RowSet> groups(draws.size(), RowSet(words_for(table_.rows), 0));
    Family family{all_rows(table_), {}};
    for (std::size_t at = 0; at < draws.size(); ++at) {
      executor.checkpoint();
      const auto place = [words = groups[at].data(), wanted = equality.code](std::size_t sequence,
                                                                             std::int32_t code) {
        words[sequence / kWordBits] |= Word{code == wanted} << (sequence % kWordBits);
      };
      Shuffle(design_, seed_, draws[at]).move(table_, 0, place);
      family.splits.push_back({{}, qualities + at, nullptr, &groups[at]});
    }
    scorer_.score(table_, {std::move(family)}, executor);
  }

 private:
  const AttributeTable& table_;
  const PermutationDesign& design_;
  std::uint64_t seed_;
  Scorer scorer_;
  std::vector<std::int32_t> codes_;
};

}  // namespace

std::vector<std::uint32_t> Exchange::draw(RandomStream& random) const {
  std::vector<std::uint32_t> sequence_of(sequences_.size());
  std::vector<std::uint32_t> partners;
  std::vector<std::uint32_t> taken;
  const std::int32_t* stratum_sequences = sequences_.data();
  for (std::size_t stratum = 0; stratum < people_.size(); ++stratum) {
    const auto each = static_cast<std::size_t>(each_[stratum]);
    partners.resize(static_cast<std::size_t>(people_[stratum]));
    std::iota(partners.begin(), partners.end(), 0);
    random.shuffle(partners.data(), partners.size());
    const std::int32_t* row = stratum_sequences;
    for (const std::uint32_t partner : partners) {
      if (each == 1) {
        sequence_of[*row++] = stratum_sequences[partner];
        continue;
      }
      taken.assign(stratum_sequences + partner * each, stratum_sequences + (partner + 1) * each);
      random.shuffle(taken.data(), each);
      for (const std::uint32_t sequence : taken) sequence_of[*row++] = sequence;
    }
    stratum_sequences = row;
  }
  return sequence_of;
}

std::vector<double> permuted_best(const Model& model, const AttributeTable& table,
                                  const SearchSettings& settings, const PermutationDesign& design,
                                  std::uint64_t seed, Span<const std::int32_t> draws,
                                  Executor& executor) {
  std::vector<double> best(draws.size(), kUndefined);
  std::vector<Permuter> permuters;
  while (permuters.size() < executor.workers()) permuters.emplace_back(model, table, design, seed);
  // Each thread gets equally many passes, with as many draws as fit in the lanes.
  const std::size_t workers = executor.workers();
  const std::size_t passes = (draws.size() + kLanes * workers - 1) / (kLanes * workers) * workers;
  const std::size_t tasks = settings.only.empty() ? draws.size() : std::min(draws.size(), passes);
  executor.start_progress(draws.size());
  executor.for_each(tasks, [&](std::size_t task, std::size_t worker) {
    const std::size_t first = draws.size() * task / tasks;
    const Span<const std::int32_t> own(&draws[first], draws.size() * (task + 1) / tasks - first);
    if (settings.only.empty()) {
      best[first] = permuters[worker].best_of_search(settings, own[0], executor);
    } else {
      permuters[worker].score_given(settings.only[0], own, &best[first], executor);
    }
    executor.advance(own.size());
  });
  return best;
}

}  // namespace seqsift::subgroups
