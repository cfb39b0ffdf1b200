#include "lattice/full_search.h"

#include <utility>
#include <vector>

#include "lattice/concept_log.h"
#include "lattice/cover_tree.h"
#include "lattice/numbering.h"
#include "lattice/size_sample.h"
#include "lattice/tasks.h"
#include "lattice/word_search.h"

namespace seqsift::lattice {
namespace {

// A word search stays on one thread, so the first levels are always split into tasks.
constexpr Index kSharedDepth = 2;

struct alignas(kWorkerAlignment) Searcher {
  void visit(const CoverTask& task, std::vector<CoverTask>& stack) {
    const Table& table = *task.table;
    if (table.row_count(task.cover) <= kWordBits && task.depth >= kSharedDepth) {
      return words.run(table, task.cover, log);
    }
    tree.visit(task, stack, [&](Extent extent, const std::vector<Extent>& covers) {
      log.add(extent, table.extent.key, table.columns[task.cover].origin, covers);
    });
  }

  CoverTree tree;
  WordSearch words;
  ConceptLog log;
};

// Adds the concepts of a context to `blocks`, and says whether the top concept has a pattern.
bool log_all_concepts(const Corpus& corpus, const Context& context, Index min_support,
                      const Limits& limits, std::vector<ConceptBlock>& blocks, Executor& executor) {
  LatticeSize size;
  executor.start_progress(0);
  std::vector<Searcher> searchers(
      executor.workers(), {CoverTree(min_support, executor), WordSearch(min_support, executor),
                           ConceptLog(min_support, limits, size, executor)});
  std::vector<CoverTask> tasks;
  bool top_has_pattern = false;
  {
    ListBuilder builder(executor);
    top_has_pattern = builder.load(corpus, context);
    searchers[0].log.add(builder.extent(), 0, kNone, builder.find_covers(min_support));
    push_open_covers(builder, 0, tasks);
  }
  size.look_ahead = [&, tasks] { estimate_below(tasks, min_support, limits, executor); };
  run_task_tree(executor, std::move(tasks),
                [&](const CoverTask& task, std::size_t worker, std::vector<CoverTask>& stack) {
                  searchers[worker].visit(task, stack);
                });
  for (Searcher& searcher : searchers) searcher.log.move_blocks_to(blocks);
  return top_has_pattern;
}

}  // namespace

double estimate_concepts(const Corpus& corpus, const Context& context, Index min_support,
                         const Limits& limits, Executor& executor) {
  ListBuilder builder(executor);
  builder.load(corpus, context);
  builder.find_covers(min_support);
  std::vector<CoverTask> tasks;
  push_open_covers(builder, 0, tasks);
  return estimate_below(tasks, min_support, limits, executor);
}

std::optional<Concepts> concepts_of(const Corpus& corpus, const Context& context, Index min_support,
                                    const Limits& limits, Executor& executor) {
  std::vector<ConceptBlock> blocks;
  const bool top_has_pattern =
      log_all_concepts(corpus, context, min_support, limits, blocks, executor);
  std::optional<Concepts> concepts = number_concepts(blocks, context, min_support, executor);
  if (concepts) concepts->top_has_pattern = top_has_pattern;
  return concepts;
}

}  // namespace seqsift::lattice
