#pragma once

#include <string>

#include "core/error.h"

namespace seqsift::lattice {

// R words these itself, since the advice depends on the function that the user called.
struct TooManyConcepts : Error {
  TooManyConcepts() : Error("The lattice has too many concepts.") {}
};
struct TooManyPatterns : Error {
  explicit TooManyPatterns(const char* aim = "hold in memory")
      : Error(std::string("The sequences share too many patterns to ") + aim + ".") {}
};
// Mining has used up the effort that it was allowed.
struct OutOfEffort : TooManyPatterns {
  OutOfEffort() : TooManyPatterns("search") {}
};
struct Damaged : Error {
  Damaged() : Error("The object was edited or is damaged.") {}
};

inline void require_intact(bool condition) {
  if (!condition) throw Damaged();
}

}  // namespace seqsift::lattice
