#include "lattice/numbering.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "core/loops.h"
#include "lattice/sorting.h"

namespace seqsift::lattice {
namespace {

struct Entry {
  Rank rank;
  // Block times capacity, plus record.
  Index place;
  Index cover_count;
};

// The tables here outgrow the cache, so reads are announced this many steps ahead.
constexpr std::size_t kLookAhead = 16;
constexpr std::size_t kChunk = 2048;

Buffer<Entry> rank_concepts(const std::vector<ConceptBlock>& blocks, Executor& executor) {
  Buffer<Entry> entries;
  entries.reserve(blocks.size() * ConceptBlock::kCapacity);
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    executor.checkpoint();
    for (std::size_t at = 0; at < blocks[block].records.size(); ++at) {
      entries.push_back({blocks[block].records[at].rank,
                         static_cast<Index>(block * ConceptBlock::kCapacity + at),
                         static_cast<Index>(blocks[block].covers_of(at).size())});
    }
  }
  const auto less = [](const Entry& left, const Entry& right) {
    return left.rank.is_before(right.rank);
  };
  sort_in_parallel(entries, less, executor);
  return entries;
}

// Finds the number of a concept from its key. The high half of a key picks the slot, and the low
// half is stored. A look-up passes the same slots as the insertion did, which notes any match.
class ConceptNumbers {
 public:
  ConceptNumbers(const Buffer<Entry>& entries, Executor& executor)
      : slots_(entries.size() + entries.size() / 2 + 1) {
    for_each_chunk(entries.size(), kChunk, executor, [&](std::size_t begin, std::size_t end) {
      for (std::size_t number = begin; number < end; ++number) {
        if (number + kLookAhead < end) prefetch(entries[number + kLookAhead].rank.key);
        const Key key = entries[number].rank.key;
        for (std::size_t slot = first_slot(key);; slot = next_slot(slot)) {
          std::uint64_t held = 0;
          if (slots_[slot].compare_exchange_strong(held, (key << 32U) | (number + 1))) break;
          if (matches(held, key)) has_collision_ = true;
        }
      }
    });
  }

  bool has_collision() const { return has_collision_; }
  void prefetch(Key key) const { __builtin_prefetch(&slots_[first_slot(key)]); }

  // The key must be there.
  Index operator[](Key key) const {
    for (std::size_t slot = first_slot(key);; slot = next_slot(slot)) {
      const std::uint64_t held = slots_[slot].load(std::memory_order_relaxed);
      if (matches(held, key)) return static_cast<Index>(held) - 1;
    }
  }

 private:
  static bool matches(std::uint64_t held, Key key) {
    return held >> 32U == static_cast<Index>(key);
  }
  std::size_t first_slot(Key key) const { return ((key >> 32U) * slots_.size()) >> 32U; }
  std::size_t next_slot(std::size_t slot) const { return slot + 1 == slots_.size() ? 0 : slot + 1; }

  // Half a key, then the concept's number plus 1; or 0.
  std::vector<std::atomic<std::uint64_t>> slots_;
  std::atomic<bool> has_collision_{false};
};

// Fills in the concepts ranked from `begin` to `end`.
void fill_concepts(const std::vector<ConceptBlock>& blocks, const Buffer<Entry>& entries,
                   const ConceptNumbers& numbers, std::size_t begin, std::size_t end,
                   Concepts& concepts) {
  const auto block_of = [&](std::size_t at) -> const ConceptBlock& {
    return blocks[entries[at].place / ConceptBlock::kCapacity];
  };
  const auto record_of = [&](std::size_t at) -> const ConceptBlock::Record& {
    return block_of(at).records[entries[at].place % ConceptBlock::kCapacity];
  };
  const auto covers_of = [&](std::size_t at) {
    const Index count = entries[at].cover_count;
    return Span<const Key>(block_of(at).covers.data() + record_of(at).covers_end - count, count);
  };
  for (std::size_t at = begin; at < end; ++at) {
    if (at + kLookAhead < end) {
      __builtin_prefetch(&record_of(at + kLookAhead).lower_bound);
      __builtin_prefetch(&record_of(at + kLookAhead).covers_end);
      __builtin_prefetch(covers_of(at + kLookAhead / 2).begin());
      __builtin_prefetch(covers_of(at + kLookAhead / 2).end());
      numbers.prefetch(record_of(at + kLookAhead / 4).parent);
      for (const Key cover : covers_of(at + kLookAhead / 4)) numbers.prefetch(cover);
    }
    const ConceptBlock::Record& record = record_of(at);
    concepts.support[at] = entries[at].rank.support;
    concepts.delta[at] = entries[at].rank.delta;
    concepts.lower_bound[at] = record.lower_bound;
    concepts.parent[at] = record.origin == kNone ? kNone : numbers[record.parent];
    concepts.column[at] = record.origin;
    Index* const first = concepts.lower_covers.values.data() + concepts.lower_covers.starts[at];
    Index* last = first;
    for (const Key cover : covers_of(at)) *last++ = numbers[cover];
    if (last == first) *first = static_cast<Index>(entries.size());
  }
}

// Keeps only the columns that some concept names.
void copy_used_columns(const Context& context, Concepts& concepts) {
  std::vector<Index> renumbered(context.columns.size(), kNone);
  for (Index& column : concepts.column) {
    if (column == kNone) continue;
    if (renumbered[column] == kNone) {
      renumbered[column] = concepts.columns.size();
      concepts.columns.add(context.columns[column].rows);
    }
    column = renumbered[column];
  }
}

}  // namespace

std::optional<Concepts> number_concepts(const std::vector<ConceptBlock>& blocks,
                                        const Context& context, Index min_support,
                                        Executor& executor) {
  const Buffer<Entry> entries = rank_concepts(blocks, executor);
  const ConceptNumbers numbers(entries, executor);
  if (numbers.has_collision()) return std::nullopt;

  const auto count = static_cast<Index>(entries.size());
  Concepts concepts;
  Lists& covers = concepts.lower_covers;
  // With room for the bottom.
  covers.starts.reserve(std::size_t{count} + 2);
  covers.starts.resize(std::size_t{count} + 1);
  for (Index at = 0; at < count; ++at) {
    covers.starts[at + 1] = covers.starts[at] + std::max<Index>(entries[at].cover_count, 1);
  }
  const std::vector<std::vector<Index>*> fields{&concepts.support, &concepts.delta,
                                                &concepts.parent, &concepts.column};
  executor.for_each(fields.size() + 2, [&](std::size_t task, std::size_t) {
    if (task == 0) return covers.values.resize(covers.starts.back());
    if (task == 1) return concepts.lower_bound.resize(count);
    fields[task - 2]->resize(count);
  });

  for_each_chunk(count, kChunk, executor, [&](std::size_t begin, std::size_t end) {
    fill_concepts(blocks, entries, numbers, begin, end, concepts);
  });
  copy_used_columns(context, concepts);
  for (const Context::Column& column : context.columns) {
    if (column.extent.support < min_support) continue;
    concepts.introducers.push_back(numbers[column.extent.key]);
  }
  sort_in_parallel(concepts.introducers, std::less<>(), executor);
  return concepts;
}

}  // namespace seqsift::lattice
