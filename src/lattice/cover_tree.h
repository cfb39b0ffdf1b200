#pragma once

#include <memory>
#include <vector>

#include "core/executor.h"
#include "lattice/bit_builder.h"
#include "lattice/list_builder.h"
#include "lattice/table.h"

namespace seqsift::lattice {

// A concept, as an open cover of the one above it. This tree has each concept once.
struct CoverTask {
  std::shared_ptr<const Table> table;
  Index cover;
  Index depth;
};

// For a builder that has found its covers.
template <typename Builder>
void push_open_covers(Builder& builder, Index depth, std::vector<CoverTask>& stack) {
  if (!builder.has_open_cover()) return;
  const auto table = std::make_shared<const Table>(builder.finish());
  for (Index cover = table->cover_count(); cover-- > table->first_open_cover;) {
    stack.push_back({table, cover, depth});
  }
}

// Steps down that tree. Holds scratch space, so each thread needs its own.
class CoverTree {
 public:
  CoverTree(Index min_support, Executor& executor)
      : min_support_(min_support), lists_(executor), bits_(executor) {}

  // Calls note(extent, covers), and pushes the children.
  template <typename Note>
  void visit(const CoverTask& task, std::vector<CoverTask>& stack, Note note) {
    const auto visit_with = [&](auto& builder) {
      builder.select(*task.table, task.table->visit_in_turn(task.cover));
      const std::vector<Extent>& covers = builder.find_covers(min_support_);
      note(builder.extent(), covers);
      push_open_covers(builder, task.depth + 1, stack);
    };
    task.table->is_dense() ? visit_with(bits_) : visit_with(lists_);
  }

 private:
  Index min_support_;
  ListBuilder lists_;
  BitBuilder bits_;
};

}  // namespace seqsift::lattice
