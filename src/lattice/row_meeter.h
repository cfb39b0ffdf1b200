#pragma once

#include <array>
#include <vector>

#include "lattice/elements.h"
#include "lattice/pattern_index.h"
#include "lattice/run_text.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {

// Works from the rows down to what they share, by meeting them one after another. Unlike the
// pattern tree, it never passes through the ways to generalise parts of a run. Each thread needs
// its own.
class alignas(kWorkerAlignment) RowMeeter {
 public:
  RowMeeter(const RunText& text, Elements& elements, Index min_length, Pacer pacer)
      : text_(text), elements_(elements), min_length_(min_length), pacer_(pacer) {}

  Pacer& pacer() { return pacer_; }

  // Rows that several extents share, and their intent. The first meetings cost the most.
  struct Core {
    std::vector<Index> rows;
    RunPatterns intent;
    RunPatterns dropped;
  };
  Core core_of(const Lists& extents);

  // The maximal patterns that all of one or more rows hold.
  const RunPatterns& intent(Indices rows, const Core& core);

  // Once after intent(): patterns that only some of its rows hold, and as many as may be. With
  // `all`, each lower cover is the rows with one of them; that can take the square of the rows.
  RunPatterns cover_patterns(Indices rows, bool all);

 private:
  struct Meeting {
    const Element* left = nullptr;
    const Element* right = nullptr;
    const Element* shared = nullptr;
  };
  // A pattern, and the rows that lack it.
  struct Miss {
    RunPattern pattern;
    std::vector<Index> rows;
  };

  Miss miss_of(RunPattern pattern, Indices rows);
  Miss generalised(Miss miss);
  void start(Indices rows);
  void narrow(Indices rows);
  RunPatterns take_added();
  void keep_added();
  void meet_row(Runs pattern, Runs row);
  void meet_at(Runs left, Index left_start, Runs right, Index right_start);
  const Element* meet(const Element* left, const Element* right);
  void end_piece();
  bool is_piece_known();

  const RunText& text_;
  Elements& elements_;
  Index min_length_;
  Pacer pacer_;
  // The latest results, which spare the threads a lock.
  std::array<Meeting, 256> meetings_;
  PatternIndex intent_;
  // The maximal patterns so far, outside the intent once that is known. Those that the current
  // rows lack are dropped, and what they share with those rows is added.
  PatternIndex kept_;
  RunPatterns dropped_;
  PatternIndex added_;
  RunPattern piece_;
  // Some of those patterns, which held the last pieces.
  std::array<RunPattern, 3> holders_;
};

}  // namespace seqsift::lattice
