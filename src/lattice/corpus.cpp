#include "lattice/corpus.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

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
    if (is_gap(code) || alphabet.mask(static_cast<Index>(code)) == 0) {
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
Buffer<Index> measure_runs(const Buffer<Index>& text) {
  constexpr std::uint64_t kWorthwhileRun = 4;
  // Any sample will do, since runs decide only the speed.
  constexpr std::size_t kSamples = 4096;
  constexpr std::size_t kLongestSampled = 256;
  std::uint64_t samples = 0;
  std::uint64_t total = 0;
  for (std::size_t at = 0; at < text.size(); at += 1 + text.size() / kSamples, ++samples) {
    const std::size_t end = std::min(text.size(), at + kLongestSampled);
    for (std::size_t next = at; next < end && text[next] == text[at]; ++next) ++total;
  }
  if (total < kWorthwhileRun * samples) return {};
  Buffer<Index> run_left(text.size());
  Index run = run_left.back() = 1;
  for (std::size_t at = text.size() - 1; at > 0; --at) {
    run_left[at - 1] = run = (text[at] == text[at - 1] ? run : 0) + 1;
  }
  return run_left;
}

// The distinct rows among some of the sequences.
struct alignas(kWorkerAlignment) Part {
  Indices row_text(Index row) const {
    return {text.data() + row_starts[row], row_starts[row + 1] - row_starts[row]};
  }

  // Makes a row of the text after the last one, or takes that text back if a row has it.
  Index close_row(Key hash, Index weight) {
    const Indices own(text.data() + row_starts.back(), text.size() - row_starts.back());
    const Index row = rows.insert(own, hash, [&](Index at) { return row_text(at); });
    if (row == weights.size()) {
      row_starts.push_back(static_cast<Index>(text.size()));
      weights.push_back(0);
    }
    text.resize(row_starts.back());
    weights[row] += weight;
    return row;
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
      const Key hash = append_pieces(sequences[sequence], alphabet, min_length, parts[part].text);
      row_of[sequence] = parts[part].close_row(hash, 1);
      pacer.count(sequences[sequence].size());
    }
  });

  // Merging in order numbers the rows as one part would.
  Pacer pacer(executor);
  for (std::size_t part = 1; part < parts.size(); ++part) {
    const Part own = std::move(parts[part]);
    std::vector<Index> merged(own.weights.size());
    for (Index row = 0; row < merged.size(); ++row) {
      const Indices states = own.row_text(row);
      append(parts[0].text, states);
      merged[row] = parts[0].close_row(own.rows.key(row), own.weights[row]);
      pacer.count(states.size());
    }
    const std::size_t end = part_start(part + 1);
    for (std::size_t at = part_start(part); at < end; ++at) row_of[at] = merged[row_of[at]];
  }
  text = std::move(parts[0].text);
  row_starts = std::move(parts[0].row_starts);
  weights = std::move(parts[0].weights);
  run_left = measure_runs(text);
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
