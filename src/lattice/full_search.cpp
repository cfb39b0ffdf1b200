#include "lattice/full_search.h"

#include <memory>
#include <utility>
#include <vector>

#include "lattice/bit_builder.h"
#include "lattice/list_builder.h"
#include "lattice/numbering.h"
#include "lattice/tasks.h"
#include "lattice/word_search.h"

namespace seqsift::lattice {
namespace {

// A word search stays on one thread, so the first levels are always split into tasks.
constexpr Index kSharedDepth = 2;

struct CoverTask {
  std::shared_ptr<const Table> table;
  Index cover;
  Index depth;
};

struct alignas(kWorkerAlignment) Searcher {
  void visit(const CoverTask& task, std::vector<CoverTask>& stack) {
    const Table& table = *task.table;
    if (table.row_count(task.cover) <= kWordBits && task.depth >= kSharedDepth) {
      return words.run(table, task.cover, log);
    }
    if (table.is_dense()) return visit_with(bits, task, stack);
    visit_with(lists, task, stack);
  }

  template <typename Builder>
  void visit_with(Builder& builder, const CoverTask& task, std::vector<CoverTask>& stack) {
    const Table& table = *task.table;
    builder.select(table, table.visit_in_turn(task.cover));
    const std::vector<Extent>& covers = builder.find_covers(min_support);
    log.add(builder.extent(), table.extent.key, table.columns[task.cover].origin, covers);
    push_covers(builder, task.depth + 1, stack);
  }

  template <typename Builder>
  static void push_covers(Builder& builder, Index depth, std::vector<CoverTask>& stack) {
    if (!builder.has_open_cover()) return;
    const auto table = std::make_shared<const Table>(builder.finish());
    for (Index cover = table->cover_count(); cover-- > table->first_open_cover;) {
      stack.push_back({table, cover, depth});
    }
  }

  Index min_support;
  ListBuilder lists;
  BitBuilder bits;
  WordSearch words;
  ConceptLog log;
};

}  // namespace

bool log_all_concepts(const Corpus& corpus, const Context& context, Index min_support,
                      const Limits& limits, std::vector<ConceptBlock>& blocks, Executor& executor) {
  LatticeSize size;
  executor.start_progress(0);
  std::vector<Searcher> searchers(
      executor.workers(),
      {min_support, ListBuilder(executor), BitBuilder(executor), WordSearch(min_support, executor),
       ConceptLog(min_support, limits, size, executor)});
  ListBuilder& builder = searchers[0].lists;
  const bool top_has_pattern = builder.load(corpus, context);
  searchers[0].log.add(builder.extent(), 0, kNone, builder.find_covers(min_support));
  std::vector<CoverTask> tasks;
  Searcher::push_covers(builder, 0, tasks);
  run_task_tree(executor, std::move(tasks),
                [&](const CoverTask& task, std::size_t worker, std::vector<CoverTask>& stack) {
                  searchers[worker].visit(task, stack);
                });
  for (Searcher& searcher : searchers) searcher.log.move_blocks_to(blocks);
  return top_has_pattern;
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
