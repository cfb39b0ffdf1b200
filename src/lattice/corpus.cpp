#include "lattice/corpus.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "core/loops.h"
#include "core/random.h"
#include "lattice/errors.h"
#include "lattice/list_index.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {
namespace {

// Appends the pieces that are long enough, each followed by a gap, and returns their hash.
Key append_pieces(Span<const StateCode> codes, const Alphabet& alphabet, Index min_length,
                  Buffer<Index>& text) {
  if (codes.size() < min_length) return 0;
  const std::size_t before = text.size();
  text.resize(before + codes.size() + 1);
  Index* piece = text.data() + before;
  Index* end = piece;
  Key hash = 0;
  Key piece_hash = 0;
  const auto end_piece = [&] {
    if (static_cast<std::size_t>(end - piece) >= min_length) {
      *end = 0;
      piece = end + 1;
      hash = mix_bits(hash + piece_hash);
    }
    end = piece;
    piece_hash = 0;
  };
  for (const StateCode code : codes) {
    if (is_gap(code) || alphabet.features(static_cast<Index>(code)).empty()) {
      end_piece();
    } else {
      *end++ = static_cast<Index>(code);
      piece_hash = (piece_hash + static_cast<Key>(code)) * 0x9e3779b97f4a7c15ULL;
    }
  }
  end_piece();
  text.resize(static_cast<std::size_t>(end - text.data()));
  return hash;
}

// Nothing unless the mean element lies in a run long enough to repay the look-ups.
Buffer<Index> measure_runs(const Buffer<Index>& text, const std::vector<Index>& row_starts,
                           Executor& executor) {
  constexpr std::uint64_t kWorthwhileRun = 4;
  // Any sample will do, since runs decide only the speed.
  constexpr std::size_t kSamples = 4096;
  const std::size_t stride = 1 + text.size() / kSamples;
  std::uint64_t samples = 0;
  std::uint64_t total = 0;
  for (std::size_t at = 0; at < text.size(); at += stride, ++samples) {
    const std::size_t end = std::min(text.size(), at + stride + 256);
    for (std::size_t next = at; next < end && text[next] == text[at]; ++next) ++total;
  }
  if (total < kWorthwhileRun * samples) return {};
  Buffer<Index> run_left(text.size());
  run_left[0] = 1;
  const auto measure = [&](std::size_t begin, std::size_t end) {
    Index run = 0;
    Index later = 0;
    for (Index at = row_starts[end]; at-- > row_starts[begin]; later = text[at]) {
      run_left[at] = run = (text[at] == later ? run : 0) + 1;
    }
  };
  const std::size_t rows = row_starts.size() - 1;
  for_each_chunk(rows, 1 + (rows << 19U) / text.size(), executor, measure);
  return run_left;
}

// The distinct rows among some of the sequences.
struct alignas(kWorkerAlignment) Part {
  Indices row_text(Index row) const {
    return {text.data() + row_starts[row], row_starts[row + 1] - row_starts[row]};
  }

  Index find(Indices states, Key hash) const {
    return rows.find(states, hash, [&](Index at) { return row_text(at); });
  }

  // Makes a row of so much text after the last one.
  Index add_row(std::size_t size, Key hash, Index weight) {
    row_starts.push_back(row_starts.back() + static_cast<Index>(size));
    weights.push_back(weight);
    return rows.add(hash);
  }

  Index add_sequence(Span<const StateCode> codes, const Alphabet& alphabet, Index min_length) {
    const std::size_t start = text.size();
    const Key hash = append_pieces(codes, alphabet, min_length, text);
    const Index row = find({text.data() + start, text.size() - start}, hash);
    if (row == kNone) return add_row(text.size() - start, hash, 1);
    text.resize(start);
    ++weights[row];
    return row;
  }

  // Says where each row of the other part went.
  Buffer<Index> absorb(const Part& other, Executor& executor) {
    constexpr Index kAhead = 8;
    Buffer<Index> merged(other.weights.size());
    const auto look_up = [&](std::size_t begin, std::size_t end) {
      for (auto row = static_cast<Index>(begin); row < end; ++row) {
        merged[row] = find(other.row_text(row), other.rows.key(row));
      }
    };
    for_each_chunk(merged.size(), 1024, executor, look_up);
    Pacer pacer(executor);
    const Index known = rows.size();
    for (Index row = 0; row < merged.size(); ++row) {
      if (merged[row] != kNone) {
        weights[merged[row]] += other.weights[row];
        continue;
      }
      if (row + kAhead < merged.size()) rows.prefetch(other.rows.key(row + kAhead));
      merged[row] = add_row(other.row_text(row).size(), other.rows.key(row), other.weights[row]);
      pacer.count(0);
    }
    text.resize(row_starts.back());
    const auto copy = [&](std::size_t begin, std::size_t end) {
      for (auto row = static_cast<Index>(begin); row < end; ++row) {
        if (merged[row] < known) continue;
        const Indices states = other.row_text(row);
        std::copy(states.begin(), states.end(), text.data() + row_starts[merged[row]]);
      }
    };
    for_each_chunk(merged.size(), 1 + (merged.size() << 19U) / other.text.size(), executor, copy);
    return merged;
  }

  Buffer<Index> text{0};
  std::vector<Index> row_starts{1};
  std::vector<Index> weights;
  ListIndex rows;
};

}  // namespace

Corpus::Corpus(const SequenceStore& sequences, Alphabet features, Index min_pattern_length,
               Executor& executor)
    : alphabet(std::move(features)), min_length(min_pattern_length), row_of(sequences.size()) {
  require_intact(min_length > 0 &&
                 alphabet.state_count() == static_cast<Index>(sequences.state_count()) + 1);
  const std::size_t most_text = sequences.codes().size() + sequences.size() + 1;
  if (most_text > static_cast<std::size_t>(std::numeric_limits<std::int32_t>::max())) {
    throw Error("Patterns can be mined in at most 2 billion elements. Use fewer sequences.");
  }
  std::vector<Part> parts(std::min(part_count(most_text, executor), 1 + sequences.size() / 2));
  const auto part_start = [&](std::size_t part) { return sequences.size() * part / parts.size(); };
  executor.for_each(parts.size(), [&](std::size_t part, std::size_t) {
    const std::size_t begin = part_start(part);
    const std::size_t end = part_start(part + 1);
    parts[part].text.reserve(
        part == 0 ? most_text : sequences.offset(end) - sequences.offset(begin) + end - begin + 1);
    Pacer pacer(executor);
    for (std::size_t sequence = begin; sequence < end; ++sequence) {
      row_of[sequence] = parts[part].add_sequence(sequences[sequence], alphabet, min_length);
      pacer.count(sequences[sequence].size());
    }
  });

  // Merging in order numbers the rows as one part would.
  for (std::size_t part = 1; part < parts.size(); ++part) {
    const Buffer<Index> merged = parts[0].absorb(std::exchange(parts[part], {}), executor);
    Index* const rows = row_of.data() + part_start(part);
    for_each_chunk(part_start(part + 1) - part_start(part), kCheckEvery, executor,
                   [&](std::size_t begin, std::size_t end) {
                     for (std::size_t at = begin; at < end; ++at) rows[at] = merged[rows[at]];
                   });
  }
  text = std::move(parts[0].text);
  row_starts = std::move(parts[0].row_starts);
  weights = std::move(parts[0].weights);
  run_left = measure_runs(text, row_starts, executor);
  draw_keys(0);
}

std::vector<Index> Corpus::all_rows() const {
  std::vector<Index> rows(row_count());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

void Corpus::draw_keys(std::uint64_t salt) {
  RandomStream stream(salt, 0);
  keys.resize(row_count());
  for (Key& key : keys) key = stream.bits();
}

}  // namespace seqsift::lattice
