#pragma once

#include <cstdint>
#include <vector>

#include "markov/tally.h"

namespace seqsift::markov {

// A group's own chain, at every order of its tally.
struct Chain {
  Chain(const Tally& tally, Executor& executor);

  // By cell: the probability of its state after its context, and by how much the log of that
  // exceeds the log for the cell without its oldest state. Both are 0 for a count of 0.
  Buffer<double> probability;
  Buffer<double> log_step;
  // By order. An observation with fewer predecessors than the order is scored by the highest order
  // that it has, so every order scores every observation once.
  std::vector<double> log_likelihood;
};

enum class Criterion : std::uint8_t { kAic, kBic, kAicc, kNone };

// What a criterion takes from twice the log-likelihood; NaN where AICc is undefined.
double penalty(Criterion criterion, double parameters, double observations);

// Whether the data can carry an order with this many free parameters.
inline bool is_candidate(int order, double parameters, double observations) {
  return order <= 1 || (parameters > 0 && parameters < observations - 1);
}

// The highest order that so many observations can carry. `parameters` is by order.
int deepest_candidate(const std::vector<double>& parameters, double observations);

// By order, S - 1 for every context that occurs: one that was never seen estimates nothing.
std::vector<double> seen_parameters(const Tally& tally);

}  // namespace seqsift::markov
