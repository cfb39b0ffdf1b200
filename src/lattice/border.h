#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "lattice/alphabet.h"
#include "lattice/elements.h"
#include "lattice/run_text.h"
#include "lattice/tasks.h"

namespace seqsift::lattice {

// A feature, with all those that every state which has it has too. Features that always come
// together are one trait.
struct Trait {
  const Element* element;
  // What is left when it is generalised by one step; empty for a root.
  const Element* parents;

  bool is_root() const { return parents->features.empty(); }
};

std::vector<Trait> find_traits(const Alphabet& alphabet, Elements& elements, Pacer& pacer);

// The border of an intent: the patterns that it lacks, though it has all their generalisations.
// Each lower cover of the concept is the rows with one of them. Those with no generalisation may be
// left out, since they do not depend on the intent. Nothing if it takes more than `most_steps`, as
// it can where the intent has a general stretch inside a run.
std::optional<RunPatterns> find_border(const RunPatterns& intent, const std::vector<Trait>& traits,
                                       const RunText& text, Elements& elements, Index min_length,
                                       std::size_t most_steps, Pacer& pacer);

}  // namespace seqsift::lattice
