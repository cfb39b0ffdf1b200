#include "lattice/lazy_context.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "lattice/errors.h"

namespace seqsift::lattice {

LazyContext::LazyContext(const Corpus& corpus, const Limits& limits, Executor& executor)
    : corpus_(corpus),
      executor_(executor),
      bytes_left_(limits.bytes),
      budget_(limits.effort),
      text_(corpus, elements_, executor),
      meeters_(executor.workers(),
               RowMeeter(text_, elements_, corpus.min_length, Pacer(executor, &budget_))),
      traits_(find_traits(corpus.alphabet, elements_, meeters_[0].pacer())),
      all_rows_(corpus.all_rows()),
      columns_(corpus),
      refined_(corpus) {
  add_general_patterns();
}

// Those that have no generalisation: the shortest ones with one root in each element.
void LazyContext::add_general_patterns() {
  std::vector<std::pair<RunPattern, std::vector<Index>>> stack{{{}, all_rows_}};
  while (!stack.empty()) {
    const auto [prefix, holders] = std::move(stack.back());
    stack.pop_back();
    for (const Trait& trait : traits_) {
      if (!trait.is_root()) continue;
      RunPattern pattern = prefix;
      extend(pattern, trait.element, 1);
      std::vector<Index> rows = text_.rows_with(pattern, holders, meeters_[0].pacer());
      if (length_of(pattern) == corpus_.min_length) {
        add_column(rows);
      } else if (!rows.empty()) {
        stack.emplace_back(std::move(pattern), std::move(rows));
      }
    }
  }
}

bool LazyContext::refine(const Lists& extents) {
  const Index known = column_count();
  std::vector<Index> numbers;
  Lists unseen;
  for (Index at = 0; at < extents.size(); ++at) {
    numbers.push_back(refined_.insert(extents[at], corpus_.extent_of(extents[at])));
    if (numbers.back() >= is_complete_.size()) unseen.add(extents[at]);
  }
  for (const std::uint8_t is_complete : add_covers(unseen, false)) {
    is_complete_.push_back(is_complete);
  }
  if (column_count() > known) return true;
  Lists hard;
  for (const Index number : numbers) {
    if (std::exchange(is_complete_[number], 1) == 0) hard.add(refined_.rows(number));
  }
  complete(hard);
  return column_count() > known;
}

// Unless it insists, a concept whose border is too large gets only a few near columns. Says which
// are complete.
std::vector<std::uint8_t> LazyContext::add_covers(const Lists& extents, bool insists) {
  std::vector<RunPatterns> found(extents.size());
  std::vector<std::uint8_t> is_complete(extents.size());
  executor_.for_each(extents.size(), [&](std::size_t at, std::size_t worker) {
    const Indices rows = extents[at];
    if (rows.empty()) return;
    RowMeeter& meeter = meeters_[worker];
    const RunPatterns& intent = meeter.intent(rows);
    // The more rows, the dearer the other way.
    const std::size_t most_steps = (std::size_t{1} << 17U) + 256 * rows.size();
    std::optional<RunPatterns> border = find_border(intent, traits_, text_, elements_,
                                                    corpus_.min_length, most_steps, meeter.pacer());
    found[at] = border ? std::move(*border) : meeter.cover_patterns(rows, insists);
    found[at].insert(found[at].end(), intent.begin(), intent.end());
    is_complete[at] = border || insists ? 1 : 0;
  });
  add_patterns(std::move(found));
  return is_complete;
}

void LazyContext::add_patterns(std::vector<RunPatterns> groups) {
  // A run that is needed at one length is mostly needed at the next, and each request costs a
  // search.
  constexpr Index kLengthsAtOnce = 16;
  std::vector<Runs> unseen;
  for (RunPatterns& patterns : groups) {
    for (RunPattern& pattern : patterns) {
      for (Index count = pattern.size() == 1 ? kLengthsAtOnce : 1; count > 0; --count) {
        const auto [entry, is_new] = patterns_.insert(pattern);
        if (!is_new) break;
        unseen.emplace_back(*entry);
        ++pattern.back().end;
      }
    }
  }
  // In batches, since most lists of rows are repeats.
  const std::size_t batch = executor_.workers() + (std::size_t{1} << 24U) / all_rows_.size();
  for (std::size_t first = 0; first < unseen.size(); first += batch) {
    std::vector<std::vector<Index>> rows(std::min(batch, unseen.size() - first));
    executor_.for_each(rows.size(), [&](std::size_t at, std::size_t worker) {
      rows[at] = text_.rows_with(unseen[first + at], all_rows_, meeters_[worker].pacer());
    });
    for (const std::vector<Index>& own : rows) add_column(own);
  }
}

void LazyContext::add_column(Indices rows) {
  const Index known = columns_.size();
  if (rows.empty() || columns_.insert(rows, corpus_.extent_of(rows)) < known) return;
  if (Context::bytes_for(rows) > bytes_left_) throw TooManyPatterns();
  bytes_left_ -= Context::bytes_for(rows);
}

Context LazyContext::context() const {
  Context context;
  for (Index column = 0; column < columns_.size(); ++column) {
    context.columns.push_back({columns_.rows(column), columns_.extent(column), false});
  }
  std::sort(context.columns.begin(), context.columns.end());
  return context;
}

}  // namespace seqsift::lattice
