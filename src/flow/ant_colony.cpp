#include "flow/ant_colony.h"

#include <algorithm>
#include <numeric>

namespace seqsift::ants {
namespace {

// The 3 x 3 window's area stays the divisor as the radius grows, so that large heaps hold together.
constexpr float kDivisor = 9;
constexpr int kMovesPerAdaptation = 100;
constexpr float kAlphaStep = 0.01F;

// An item's dissimilarities to the items in a window.
struct Surroundings {
  std::int32_t count = 0;
  std::int32_t sum = 0;
  std::int32_t largest = 0;

  void add(Level level) {
    ++count;
    sum += level;
    largest = std::max<std::int32_t>(largest, level);
  }
};

struct Ant {
  Item load = kNoItem;
  float alpha = 0;

  // The lowest level that is too dissimilar for this ant.
  std::int32_t intolerable() const { return static_cast<std::int32_t>(alpha * kTopLevel) + 1; }

  // ATTA's f, were no neighbour too dissimilar.
  float fit(const Surroundings& near) const {
    const float per_level = 1 / (alpha * kTopLevel);
    return (static_cast<float>(near.count) - static_cast<float>(near.sum) * per_level) *
           (1 / kDivisor);
  }
};

class Colony {
 public:
  Colony(Square<const Level> view, const ColonySettings& settings, RandomStream random)
      : view_(view),
        random_(random),
        grid_(settings.side, settings.radius),
        cells_(view.size),
        surroundings_(view.size),
        lying_(view.size),
        ants_(settings.ants) {
    std::iota(lying_.begin(), lying_.end(), 0);
    random_.shuffle(lying_.data(), lying_.size());
    for (Cell& cell : cells_) cell = grid_.random_cell(random_);
    for (Ant& ant : ants_) {
      ant = {lying_.back(), std::max(kAlphaStep, static_cast<float>(random_.uniform()))};
      lying_.pop_back();
    }
    for (const Item item : lying_) {
      cells_[item] = grid_.free_cell_near(cells_[item], random_);
      grid_.set(cells_[item], item);
    }
  }

  void set_radius(std::int32_t radius) {
    grid_.set_radius(radius);
    for (const Item item : lying_) survey(item);
  }

  // The ants take turns. Each makes its moves, then grows more tolerant if it dropped nothing.
  void take_turn() {
    Ant& ant = ants_[turn_++ % ants_.size()];
    int drops = 0;
    for (int move = 0; move < kMovesPerAdaptation; ++move) {
      // ATTA's step, sqrt(20 N), is longer than the torus is wide, so any cell may come next.
      const Cell cell = grid_.random_cell(random_);
      if (!drops_at(ant, cell)) continue;
      put(ant.load, cell);
      ant.load = pick(ant);
      ++drops;
    }
    ant.alpha = std::clamp(ant.alpha + (drops == 0 ? kAlphaStep : -kAlphaStep), kAlphaStep, 1.0F);
  }

  // What the ants still carry goes beside the most similar item.
  std::vector<Cell> finish() {
    for (const Ant& ant : ants_) {
      const Level* levels = view_[ant.load];
      const auto closer = [levels](Item a, Item b) { return levels[a] < levels[b]; };
      put(ant.load, cells_[*std::min_element(lying_.begin(), lying_.end(), closer)]);
    }
    return cells_;
  }

 private:
  bool drops_at(const Ant& ant, Cell cell) {
    const Level* levels = view_[ant.load];
    const std::int32_t intolerable = ant.intolerable();
    Surroundings near;
    const bool tolerable = grid_.all_near(cell, [&](Item other) {
      near.add(levels[other]);
      return levels[other] < intolerable;
    });
    if (!tolerable || near.count == 0) return false;
    const float fit = ant.fit(near);
    return fit >= 1 || random_.uniform() < fit * fit * fit * fit;
  }

  // Tries random items until it lifts one. Most tries fail, hence the stored surroundings.
  Item pick(const Ant ant) {
    const std::int32_t intolerable = ant.intolerable();
    for (;;) {
      const std::uint32_t at = random_.below(static_cast<std::uint32_t>(lying_.size()));
      const Item item = lying_[at];
      const Surroundings& near = surroundings_[item];
      const float fit = ant.fit(near);
      if (fit > 1 && random_.uniform() * fit * fit >= 1) {
        // `largest` may be that of a neighbour that has gone since.
        if (near.largest >= intolerable) survey(item);
        if (near.largest < intolerable) continue;
      }
      lying_[at] = lying_.back();
      lying_.pop_back();
      lift(item);
      return item;
    }
  }

  void survey(Item item) {
    const Level* levels = view_[item];
    Surroundings near;
    grid_.all_near(cells_[item], [&](Item other) {
      near.add(levels[other]);
      return true;
    });
    surroundings_[item] = near;
  }

  void put(Item item, Cell cell) {
    cells_[item] = grid_.free_cell_near(cell, random_);
    grid_.set(cells_[item], item);
    lying_.push_back(item);
    const Level* levels = view_[item];
    Surroundings near;
    grid_.all_near(cells_[item], [&](Item other) {
      near.add(levels[other]);
      surroundings_[other].add(levels[other]);
      return true;
    });
    surroundings_[item] = near;
  }

  void lift(Item item) {
    // Its dissimilarities are about to be read in no order, at each place that the ant tries.
    const Level* levels = view_[item];
    for (std::size_t at = 0; at < view_.size; at += 64) __builtin_prefetch(levels + at);
    grid_.set(cells_[item], kNoItem);
    grid_.all_near(cells_[item], [&](Item other) {
      --surroundings_[other].count;
      surroundings_[other].sum -= levels[other];
      return true;
    });
  }

  Square<const Level> view_;
  RandomStream random_;
  Grid grid_;
  std::vector<Cell> cells_;
  std::vector<Surroundings> surroundings_;
  std::vector<Item> lying_;
  std::vector<Ant> ants_;
  std::size_t turn_ = 0;
};

}  // namespace

std::vector<Cell> run_colony(Square<const Level> view, const ColonySettings& settings,
                             RandomStream random, Executor& executor) {
  constexpr std::uint64_t kTurnsPerCheckpoint = 256;
  Colony colony(view, settings, random);
  const std::uint64_t turns = settings.moves / kMovesPerAdaptation / settings.radius;
  for (std::int32_t radius = 1; radius <= settings.radius; ++radius) {
    colony.set_radius(radius);
    for (std::uint64_t turn = 0; turn < turns; ++turn) {
      if (turn % kTurnsPerCheckpoint == 0) executor.checkpoint();
      colony.take_turn();
    }
    executor.advance();
  }
  return colony.finish();
}

}  // namespace seqsift::ants
