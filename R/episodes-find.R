# In the order of Family in the core.
norm_families <- c("min", "product", "lukasiewicz", "einstein", "hamacher", "fodor", "drastic")

#' Find the most certain routes through a flow graph
#'
#' An episode is a run of nodes in consecutive stages, such as `before=2 -> month3=1 -> cure=high`.
#' Its score combines a coefficient of its branches with a triangular norm. `find_episodes()` gives
#' the best episodes of each length, since scores of different lengths cannot be compared: a norm
#' only falls as an episode grows, and a conorm only rises.
#'
#' Under the defaults the score estimates the chance of following the whole episode from its first
#' node, and `observed` is the share that really did. No other norm gives a probability. Branches
#' can join into a route that nobody took, which is why `min_support` is not 0 by default.
#'
#' Ties go to the larger support and then to the earlier nodes. Scores that agree to 11 digits are
#' tied.
#'
#' @section Norms:
#' | `norm` | t-norm | t-conorm |
#' |---|---|---|
#' | `"min"` | `min(a, b)` | `max(a, b)` |
#' | `"product"` | `ab` | `a + b - ab` |
#' | `"lukasiewicz"` | `max(0, a + b - 1)` | `min(1, a + b)` |
#' | `"einstein"` | `ab / (2 - a - b + ab)` | `(a + b) / (1 + ab)` |
#' | `"hamacher"` | `ab / (a + b - ab)` | `(a + b - 2ab) / (1 - ab)` |
#' | `"fodor"` | `min(a, b)` if `a + b > 1`, else 0 | `max(a, b)` if `a + b < 1`, else 1 |
#' | `"drastic"` | `min(a, b)` if either is 1, else 0 | `max(a, b)` if either is 0, else 1 |
#'
#' @section The ant search:
#' Every node starts as an episode of its own. In each iteration, each ant carries a random episode
#' along a random branch to an episode that starts there, and joins the two with a probability equal
#' to their joint score. The result is the best of what was joined, so it can miss episodes, above
#' all long ones and those with low scores. It follows [set.seed()].
#'
#' @section Limits:
#' A search holds at most a million episodes, with 50 million nodes in all. With a `min_support` of
#' a few rows or less, time can grow with the rows times the square of the stages, above all with a
#' conorm; `max_length` bounds it. In a fuzzy graph nearly every path has some support, and a very
#' low `min_support` makes a long search.
#'
#' @param graph A result of [flow_graph()].
#' @param norm A string: one of the seven families below. `"max"` is short for the conorm of
#'   `"min"`.
#' @param coefficient A string: `"certainty"`, `"coverage"` or `"strength"`; see
#'   [tidy.seqsift_flow_graph()].
#' @param method A string: `"exact"` gives what ranking every path would give, and `"ants"` is the
#'   random search of the paper.
#' @param top A whole number, or `Inf`: how many episodes of each length to keep.
#' @param min_support A number: the least count of those who took the whole episode. `NULL` is 1% of
#'   the rows and at least 2. With weights it is 1% of their total, and at least 2 or twice the mean
#'   weight, whichever is less.
#' @param ... Must be empty.
#' @param conorm A flag: use the family's t-conorm in place of its t-norm?
#' @param ending `NULL`, or the name or position of the stage at which every episode must end, such
#'   as the decision.
#' @param max_length A whole number, or `Inf`: the most nodes in an episode.
#' @param missing A flag: may episodes pass through the node for missing values? Those who drop out
#'   stay out, so such episodes tend to lead with a certainty of 1.
#' @param ants,iterations Whole numbers, for `method = "ants"`. Their product is the number of
#'   tries.
#' @param threads A whole number: the most threads to use. Results do not depend on it.
#' @return A `seqsift_episodes` object. `tidy()` gives a data frame, by length and then by rank, of
#'
#'   * `episode`: its nodes, as text;
#'   * `length`: its number of nodes, from 2;
#'   * `score`;
#'   * `support`: the count of those who took all of it;
#'   * `observed`: `support` over the count of its first node.
#'
#'   [members()] and [profile_members()] take a row of that table. `glance()` gives one row with the
#'   number of episodes and the settings.
#' @seealso [validate_episodes()] tests scores on held-out rows, and [autoplot.seqsift_flow_graph()]
#'   draws an episode in its graph.
#' @inherit myoma_clusters references
#' @examples
#' graph <- flow_graph(myoma_clusters)
#' episodes <- find_episodes(graph, top = 5)
#' episodes
#' members(episodes, 6)
#'
#' set.seed(1)
#' find_episodes(graph, norm = "min", method = "ants", top = 3)
#' @export
find_episodes <- function(graph, norm = "product", coefficient = "certainty", method = "exact",
                          top = 20, min_support = NULL, ..., conorm = FALSE, ending = NULL,
                          max_length = Inf, missing = FALSE, ants = 400, iterations = 1000,
                          threads = getOption("seqsift.threads", 2)) {
  check_no_dots(...)
  check_flow_graph(graph)
  if (is.character(norm)) norm <- tolower(norm)
  norm <- check_choice(norm, c(norm_families, "max"))
  settings <- list(
    norm = if (norm == "max") "min" else norm, conorm = check_flag(conorm) || norm == "max",
    coefficient = check_choice(coefficient, c("certainty", "coverage", "strength")),
    method = check_choice(method, c("exact", "ants")), top = check_number(top, 1, whole = TRUE),
    min_support = if (!is.null(min_support)) check_number(min_support, 0, .Machine$double.xmax),
    ending = if (!is.null(ending)) check_stage(ending, graph),
    max_length = check_number(max_length, 2, whole = TRUE), missing = check_flag(missing),
    ants = check_count(ants), iterations = check_count(iterations)
  )
  if (identical(settings$ending, 1L)) {
    stop_seqsift("{.arg ending} must be a later stage than the first.", "argument")
  }
  search <- episode_search(graph, settings)
  found <- run_searches(list(search), threads)[[1]]
  first <- graph$node_count[path_ends(found$paths)$first]
  table <- data.frame(
    episode = describe_paths(graph, found$paths), length = lengths(found$paths),
    score = found$score, support = found$support, observed = pmin(found$support / first, 1)
  )
  new_result(
    "episodes",
    table = table, paths = found$paths, graph = graph, settings = settings,
    min_support = episode_min_support(graph, settings)
  )
}

episode_min_support <- function(graph, settings) {
  settings$min_support %||% max(graph$total / 100, 2 * min(graph$row_weight, 1))
}

episode_search <- function(graph, settings) {
  search <- settings
  search$min_support <- episode_min_support(graph, settings)
  search$min_length <- 2
  if (search$method == "ants") search$seed <- draw_seed()
  kept <- episode_branches(graph, search)
  if (lists_every_path(search)) check_path_count(graph, kept)
  path_search(graph, kept, search)
}

lists_every_path <- function(search) {
  search$method == "exact" && search$min_support == 0 && search$top > 1e6 &&
    is.infinite(search$max_length)
}

# Sums of weights that should reach a bound may fall short of it by rounding.
least_support <- function(min_support) {
  min_support * (1 - 1e-12)
}

# The branches that episodes may use. No path has more support than any of its branches.
episode_branches <- function(graph, search) {
  open <- node_stages(graph) <= (search$ending %||% Inf)
  if (!search$missing) open[missing_nodes(graph)] <- FALSE
  kept <- which(graph$branches$count >= least_support(search$min_support))
  kept[open[graph$branches$from[kept]] & open[graph$branches$to[kept]]]
}

core_norm <- function(settings) {
  list(family = match(settings$norm, norm_families), conorm = settings$conorm)
}

# A search for the best paths over the branches `kept`, as the core takes it.
path_search <- function(graph, kept, search) {
  search <- Filter(Negate(is.null), utils::modifyList(search, core_norm(search)))
  search$top <- min(search$top, .Machine$integer.max)
  search$max_length <- min(search$max_length, length(graph$stages))
  search$min_support <- least_support(search$min_support)
  c(search, list(graph = graph, branches = valued_branches(graph, search$coefficient, kept)))
}

# For each search, a list of `paths`, `score`, `support` and, if it has a `held_out` graph, the
# `held_out_support` there.
run_searches <- function(searches, threads = getOption("seqsift.threads", 2)) {
  run_core(cpp_find_episodes(searches, core_control(threads, "Searching for episodes")))
}

path_support <- function(graph, paths, threads = getOption("seqsift.threads", 2)) {
  run_core(cpp_path_support(graph, paths, core_control(threads, "Counting support")))
}

# The row in the branch table of each step of the paths, or NA where nobody took that step.
path_steps <- function(graph, paths) {
  nodes <- as.integer(unlist(paths))
  starts <- seq_along(nodes)[-cumsum(lengths(paths))]
  steps <- list(from = nodes[starts], to = nodes[starts + 1])
  steps$row <- find_flows(steps, graph$branches, graph)
  steps
}

# The scores that paths have in a graph: NA where a coefficient divides by an empty node.
score_paths <- function(graph, paths, settings) {
  steps <- path_steps(graph, paths)
  steps$count <- ifelse(is.na(steps$row), 0, graph$branches$count[steps$row])
  values <- as.double(flow_coefficient(graph, steps, settings$coefficient))
  run_core(cpp_fold_norm(values, lengths(paths) - 1L, core_norm(settings)))
}
