#include "lattice/lazy_context.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "lattice/general_patterns.h"

namespace seqsift::lattice {

LazyContext::LazyContext(const Corpus& corpus, const Limits& limits, Executor& executor)
    : corpus_(corpus),
      executor_(executor),
      room_(limits.bytes),
      budget_(limits.effort),
      elements_(room_),
      text_(corpus, elements_, executor),
      meeters_(executor.workers(),
               RowMeeter(text_, elements_, corpus.min_length, Pacer(executor, &budget_))),
      traits_(find_traits(corpus.alphabet, elements_, meeters_[0].pacer())),
      all_rows_(corpus.all_rows()),
      columns_(corpus),
      refined_(corpus) {
  for_each_general_column(corpus, traits_, meeters_[0].pacer(), [this](Indices rows) {
    const Index known = column_count();
    if (columns_.insert(rows, corpus_.extent_of(rows)) == known) {
      room_.spend(Context::bytes_for(rows));
    }
  });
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
  const RowMeeter::Core core = meeters_[0].core_of(extents);
  executor_.for_each(extents.size(), [&](std::size_t at, std::size_t worker) {
    const Indices rows = extents[at];
    if (rows.empty()) return;
    RowMeeter& meeter = meeters_[worker];
    const RunPatterns& intent = meeter.intent(rows, core);
    // The more text, the dearer the other way.
    std::size_t runs = 0;
    for (const Index row : rows) runs += text_[row].size();
    const std::size_t most_steps = ((std::size_t{1} << 17U) + 64 * runs) * (insists ? 16 : 1);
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
  // Most lists of rows are repeats, and need not all be held at once.
  constexpr std::size_t kMostListed = std::size_t{1} << 24U;
  constexpr std::size_t kBytesPerPattern = 80;
  std::vector<Request> requests;
  for (RunPatterns& patterns : groups) {
    for (RunPattern& pattern : patterns) {
      for (Index extra = 0; extra < (pattern.size() == 1 ? kLengthsAtOnce : 1); ++extra) {
        const auto [entry, is_new] = patterns_.insert(pattern);
        if (!is_new) break;
        room_.spend(kBytesPerPattern + sizeof(Run) * pattern.size());
        requests.push_back({*entry, extra > 0});
        ++pattern.back().end;
      }
      if (requests.size() * all_rows_.size() > kMostListed) match(std::exchange(requests, {}));
    }
  }
  match(requests);
}

// A chunk of rows stays in the cache for all the patterns.
void LazyContext::match(const std::vector<Request>& requests) {
  if (requests.empty()) return;
  const std::size_t chunk = std::clamp<std::size_t>(all_rows_.size() / 16, 64, 2048);
  std::vector<Lists> holders((all_rows_.size() + chunk - 1) / chunk);
  executor_.for_each(holders.size(), [&](std::size_t at, std::size_t worker) {
    const Indices all(&all_rows_[at * chunk], std::min(chunk, all_rows_.size() - at * chunk));
    std::vector<Index> rows;
    for (const Request& request : requests) {
      rows = text_.rows_with(request.pattern, request.holds_previous ? Indices(rows) : all,
                             meeters_[worker].pacer());
      holders[at].add(rows);
    }
  });
  std::vector<Buffer<Index>> rows(requests.size());
  std::vector<Extent> extents(requests.size());
  executor_.for_each(requests.size(), [&](std::size_t request, std::size_t) {
    std::size_t count = 0;
    for (const Lists& part : holders) count += part[request].size();
    rows[request].reserve(count);
    for (const Lists& part : holders) append(rows[request], part[request]);
    extents[request] = corpus_.extent_of(rows[request]);
  });
  for (std::size_t at = 0; at < rows.size(); ++at) add_column(std::move(rows[at]), extents[at]);
}

void LazyContext::add_column(Buffer<Index> rows, Extent extent) {
  const std::size_t bytes = Context::bytes_for(rows);
  if (!rows.empty() && columns_.adopt(std::move(rows), extent)) room_.spend(bytes);
}

Context LazyContext::context() {
  Context context;
  for (Index column = 0; column < columns_.size(); ++column) {
    context.columns.push_back({columns_.rows(column), columns_.extent(column), false});
    meeters_[0].pacer().count(columns_.rows(column).size());
  }
  std::sort(context.columns.begin(), context.columns.end());
  return context;
}

}  // namespace seqsift::lattice
