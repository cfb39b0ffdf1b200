#include "markov/cells.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/loops.h"

namespace seqsift::markov {
namespace {

constexpr std::size_t kBlock = std::size_t{1} << 17U;
// With many states the tables outgrow the cache, so reads are announced this many steps ahead.
constexpr std::size_t kAhead = 24;

// A window is a cell as a number, with `state_bits` for each state and the oldest state highest.
// States count from 1, so windows sort as cells do.
struct Windows {
  Windows(const SequenceStore& store, int max_order) {
    while ((std::int64_t{1} << state_bits) <= store.state_count()) ++state_bits;
    const std::size_t most =
        std::clamp<std::size_t>(4 * store.codes().size(), 1U << 12U, 1U << 26U);
    while (order < max_order && count(order + 1) <= most) ++order;
  }

  // Of this order and all lower ones.
  std::size_t count(int order) const { return std::size_t{1} << (state_bits * (order + 1)); }

  unsigned state_bits = 1;
  // The highest at which a table of all windows stays in proportion to the data.
  int order = 0;
};

void write_windows(const SequenceStore& store, const Windows& windows, std::size_t begin,
                   std::size_t end, CellId* leaves, std::atomic<CellId>* is_seen) {
  const StateCode* const codes = store.codes().data();
  const unsigned bits = windows.state_bits;
  const auto mask = static_cast<CellId>(windows.count(windows.order) - 1);
  const auto moved = [=](CellId window, StateCode state) {
    return is_gap(state) ? kRoot : (window << bits) | static_cast<CellId>(state);
  };
  std::size_t sequence = store.sequence_at(begin);
  CellId window = kRoot;
  const std::size_t earlier = std::min<std::size_t>(begin - store.offset(sequence), windows.order);
  for (std::size_t at = begin - earlier; at < begin; ++at) window = moved(window, codes[at]);
  for (std::size_t at = begin; at < end; window = kRoot) {
    for (const std::size_t stop = std::min(end, store.offset(++sequence)); at < stop; ++at) {
      window = moved(window, codes[at]);
      std::atomic<CellId>& mark = is_seen[leaves[at] = window & mask];
      // Writing only once keeps the threads from fighting over cache lines.
      if (mark.load(std::memory_order_relaxed) == 0) mark.store(1, std::memory_order_relaxed);
    }
  }
}

struct Follower {
  std::uint64_t position : 40;
  std::uint64_t state : 24;
};

// The observations that follow the cells first .. last - 1, grouped by that cell.
class Followers {
 public:
  Followers(const SequenceStore& store, const CellId* leaves, CellId first, CellId last,
            Executor& executor)
      : leaves_(leaves) {
    const std::size_t size = store.codes().size();
    const std::size_t parts = std::min({executor.workers(), size / kBlock + 1, std::size_t{4}});
    std::vector<Buffer<std::size_t>> cursors(parts);
    const auto for_each_follower = [&](std::size_t part, auto visit) {
      const std::size_t end = size * (part + 1) / parts;
      std::size_t* const own = cursors[part].data();
      const auto cursor_after = [=](std::size_t at) {
        return own + (std::max(leaves[std::min(at, size - 1)], first) - first);
      };
      std::size_t at = size * part / parts;
      for (std::size_t sequence = store.sequence_at(at); at < end; ++sequence) {
        at = std::max(at, store.offset(sequence) + 1);
        for (const std::size_t stop = std::min(end, store.offset(sequence + 1)); at < stop; ++at) {
          if (at % kBlock == 0) executor.checkpoint();
          __builtin_prefetch(cursor_after(at + kAhead));
          if (leaves[at - 1] >= first && leaves[at] != kRoot) {
            visit(*cursor_after(at - 1), *cursor_after(at + kAhead / 2), at);
          }
        }
      }
    };
    executor.for_each(parts, [&](std::size_t part, std::size_t) {
      cursors[part].assign(last - first + 1, 0);
      for_each_follower(part, [](std::size_t& count, std::size_t, std::size_t) { ++count; });
    });
    for (CellId group = 0; group < last - first; ++group) {
      for (auto& own : cursors) {
        const std::size_t count = std::exchange(own[group], size_);
        size_ += count;
      }
    }
    entries_.resize(size_);
    executor.for_each(parts, [&](std::size_t part, std::size_t) {
      for_each_follower(part, [&](std::size_t& cursor, std::size_t later, std::size_t at) {
        __builtin_prefetch(entries_.data() + later);
        entries_[cursor++] = {at, static_cast<std::uint64_t>(store.codes()[at])};
      });
    });
    ends_ = std::move(cursors.back());
    ends_.pop_back();
  }

  std::size_t size() const { return size_; }

  // Calls visit(group, its followers) for the groups that end in one block of the followers.
  template <typename Visit>
  void for_each_group(std::size_t block, Visit visit) const {
    auto end = std::upper_bound(ends_.begin(), ends_.end(), block * kBlock);
    for (; end != ends_.end() && *end <= (block + 1) * kBlock; ++end) {
      const std::size_t begin = end == ends_.begin() ? 0 : *(end - 1);
      for (std::size_t at = begin + kAhead;
           at < std::min({*end + kAhead, begin + 2 * kAhead, size_}); ++at) {
        __builtin_prefetch(leaves_ + entries_[at].position);
      }
      visit(static_cast<CellId>(end - ends_.begin()),
            Span<const Follower>(entries_.data() + begin, *end - begin));
    }
  }

 private:
  const CellId* leaves_;
  std::size_t size_ = 0;
  Buffer<Follower> entries_;
  Buffer<std::size_t> ends_;
};

}  // namespace

CellIndex::CellIndex(const SequenceStore& store, int max_order, Executor& executor)
    : store_(store), cells_{{kRoot, kRoot, 0}}, begins_{1}, leaves_(store.codes().size()) {
  add_low_orders(max_order, executor);
  while (this->max_order() < max_order) add_order(executor);
}

CellIndex::CellIndex(const CellIndex& deeper, int max_order, Executor& executor)
    : store_(deeper.store_),
      cells_(deeper.cells_.begin(), deeper.cells_.begin() + deeper.end(max_order)),
      begins_(deeper.begins_.begin(), deeper.begins_.begin() + max_order + 2),
      leaves_(store_.codes().size()) {
  for_each_chunk(leaves_.size(), kBlock, executor, [&](std::size_t begin, std::size_t end) {
    std::copy(&deeper.leaves_[begin], deeper.leaves_.data() + end, &leaves_[begin]);
    // An order at a time, so that the scattered reads overlap.
    for (int order = deeper.max_order() - 1; order >= max_order; --order) {
      for (std::size_t at = begin; at < end; ++at) leaves_[at] = deeper.shorten(leaves_[at], order);
    }
  });
}

// All at once, from a table of every possible window.
void CellIndex::add_low_orders(int max_order, Executor& executor) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  const Windows windows(store_, max_order);
  std::vector<std::atomic<CellId>> table(windows.count(windows.order));
  for_each_chunk(leaves_.size(), kBlock, executor, [&](std::size_t begin, std::size_t end) {
    write_windows(store_, windows, begin, end, leaves_.data(), table.data());
  });
  const auto for_each_seen = [&](int order, auto visit) {
    const std::size_t shorter_mask = windows.count(order - 1) - 1;
    for (std::size_t window = shorter_mask + 1, end = windows.count(order); window < end;
         ++window) {
      if (table[window].load(kRelaxed) != 0) visit(window, table[window & shorter_mask]);
    }
    executor.checkpoint();
  };
  for (int order = windows.order; order > 0; --order) {
    for_each_seen(order, [](std::size_t, auto& shorter) { shorter.store(1, kRelaxed); });
  }
  table[kRoot] = kRoot;
  for (int order = 0; order <= windows.order; ++order) {
    for_each_seen(order, [&](std::size_t window, const auto& shorter) {
      if (cells_.size() % kBlock == 0) executor.checkpoint();
      table[window].store(static_cast<CellId>(cells_.size()), kRelaxed);
      cells_.push_back({table[window >> windows.state_bits].load(kRelaxed), shorter.load(kRelaxed),
                        static_cast<StateCode>(window & (windows.count(0) - 1))});
    });
    begins_.push_back(static_cast<CellId>(cells_.size()));
  }
  for_each_chunk(leaves_.size(), kBlock, executor,
                 [&, cell_of = table.data()](std::size_t begin, std::size_t end) {
                   for (CellId& leaf : Span<CellId>(leaves_.data() + begin, end - begin)) {
                     leaf = cell_of[leaf].load(std::memory_order_relaxed);
                   }
                 });
}

// Makes a cell of each state that follows a context. Threads take stretches of contexts, and number
// their cells once it is known how many the others have.
void CellIndex::add_order(Executor& executor) {
  const CellId first_context = begin(max_order());
  const Followers followers(store_, leaves_.data(), first_context, end(max_order()), executor);
  const std::size_t tasks = followers.size() / kBlock + 1;
  const auto state_slots = static_cast<std::size_t>(store_.state_count()) + 1;

  std::vector<std::vector<Cell>> found(tasks);
  executor.for_each(tasks, [&](std::size_t task, std::size_t) {
    std::vector<Cell>& cells = found[task];
    std::vector<CellId> last_context(state_slots, kRoot);
    followers.for_each_group(task, [&](CellId group, Span<const Follower> entries) {
      const CellId context = first_context + group;
      const auto first = static_cast<std::ptrdiff_t>(cells.size());
      for (const Follower entry : entries) {
        if (std::exchange(last_context[entry.state], context) == context) continue;
        cells.push_back({context, leaves_[entry.position], static_cast<StateCode>(entry.state)});
      }
      std::sort(cells.begin() + first, cells.end(),
                [](const Cell& left, const Cell& right) { return left.state < right.state; });
    });
  });

  std::vector<CellId> firsts{end(max_order())};
  for (const auto& cells : found)
    firsts.push_back(firsts.back() + static_cast<CellId>(cells.size()));
  cells_.reserve(firsts.back());
  for (auto& cells : found) {
    executor.checkpoint();
    append(cells_, cells);
    cells = std::vector<Cell>();
  }
  begins_.push_back(firsts.back());

  executor.for_each(tasks, [&](std::size_t task, std::size_t) {
    std::vector<CellId> cell_of_state(state_slots);
    CellId cell = firsts[task];
    followers.for_each_group(task, [&](CellId group, Span<const Follower> entries) {
      for (; cell < firsts[task + 1] && cells_[cell].context == first_context + group; ++cell) {
        cell_of_state[cells_[cell].state] = cell;
      }
      for (const Follower entry : entries) leaves_[entry.position] = cell_of_state[entry.state];
    });
  });
}

StateCode CellIndex::first_state(std::size_t sequence) const {
  const auto codes = store_[sequence];
  const StateCode* first = std::find_if_not(codes.begin(), codes.end(), is_gap);
  return first == codes.end() ? 0 : *first;
}

}  // namespace seqsift::markov
