# The flow graph object. Nodes are numbered through all stages. The last node of each stage stands
# for a missing value; it and unused nodes have a count of 0 and are never shown.
#
#   stages      character: the names of the stages, in order
#   widths      integer, by stage: its number of nodes
#   labels      character, by node
#   node_count  double, by node
#   branches    list of `from` and `to` (nodes, in order) and `count`, which is positive
#   total       the count of any whole stage
#   columns     list, by stage: integer codes within the stage, with NA for missing, or in a fuzzy
#               graph a matrix of rows by nodes
#   weight      NULL, or double by row
#   chosen      only within a validation: the rows that count, if not all do
#   size        the number of rows in the data
#   row_weight  the mean weight of those whose weight is positive
#   id, attributes, cluster   by row, as in a sequences object
#   origin      list: the `at` of sequences, the `colours` of states, the `clusters` that
#               cluster_stages() made, and `database`, TRUE when rows are distinct paths with counts

max_flow_stages <- 2000

# `labels` is a list by stage, named, without the missing nodes.
new_flow_graph <- function(columns, labels, weight = NULL, id = NULL, attributes = NULL,
                           cluster = NULL, origin = list(), threads = 1) {
  size <- NROW(columns[[1]])
  missing_label <- unused_label("(missing)", unlist(labels, use.names = FALSE))
  graph <- new_result(
    "flow_graph",
    stages = names(labels), widths = lengths(labels, use.names = FALSE) + 1L,
    labels = unlist(lapply(labels, c, missing_label), use.names = FALSE),
    id = id %||% seq_len(size), attributes = attributes %||% list2DF(nrow = size),
    cluster = cluster, origin = origin
  )
  count_flow(graph, columns, weight, threads)
}

unused_label <- function(label, used) {
  while (label %in% used) label <- paste0("(", label, ")")
  label
}

# The graph that these rows give on the nodes of `graph`.
count_flow <- function(graph, columns, weight, threads) {
  graph[c("columns", "weight", "size")] <- list(unname(columns), weight, NROW(columns[[1]]))
  counted <- if (is_fuzzy(graph)) {
    count_fuzzy_branches(graph)
  } else {
    run_core(cpp_count_branches(graph, core_control(threads, "Counting branches")))
  }
  graph$node_count <- counted$node_count
  graph$branches <- counted[c("from", "to", "count")]
  graph$total <- sum(counted$node_count[stage_nodes(graph, 1)])
  if (!is.null(graph$left_out)) weight <- weight[-graph$left_out]
  graph$row_weight <- if (is.null(weight)) 1 else graph$total / max(sum(weight > 0), 1)
  graph
}

is_fuzzy <- function(graph) {
  is.matrix(graph$columns[[1]])
}

check_flow_graph <- function(x, arg = rlang::caller_arg(x)) {
  fields <- c(
    "stages", "widths", "labels", "node_count", "branches", "total", "columns", "size",
    "row_weight", "id", "attributes", "origin"
  )
  check_result(x, "flow_graph", "flow_graph", fields, arg)
  stages <- length(x$stages)
  check_intact(
    "flow_graph", arg,
    are_names(x$stages), stages >= 2, !anyDuplicated(x$stages),
    are_names(x$labels), are_positions(x$widths, Inf, stages), sum(x$widths) == length(x$labels),
    are_amounts(x$node_count, length(x$labels)),
    vapply(x[c("total", "size", "row_weight")], are_amounts, NA, 1),
    abs(sum(x$node_count) / stages - x$total) <= 1e-6 * x$total,
    identical(names(x$branches), c("from", "to", "count")),
    vapply(x$branches, is_plain_vector, NA, c("integer", "double")),
    cpp_are_branches_intact(x$widths, x$branches, x$node_count),
    has_flow_rows(x), has_flow_origin(x)
  )
  invisible(x)
}

# The core reads any code safely, so the rows themselves are not scanned here.
has_flow_rows <- function(x) {
  rows <- length(x$id)
  is_column <- if (is_fuzzy(x)) {
    function(column, width) is.double(column) && identical(dim(column), c(rows, width))
  } else {
    function(column, width) typeof(column) == "integer" && length(column) == rows
  }
  length(x$columns) == length(x$widths) && all(
    mapply(is_column, x$columns, x$widths),
    is_table(x$attributes, rows), is.null(x[["chosen"]]), is.atomic(x$id),
    is.null(x$cluster) || (is.atomic(x$cluster) && length(x$cluster) == rows),
    is.null(x$weight) || are_amounts(x$weight, rows)
  )
}

# The clusters are checked where they are used, and so are the colours, which take longer.
has_flow_origin <- function(x) {
  at <- x$origin[["at"]]
  is.list(x$origin) && (is.null(at) || are_positions(at, Inf, length(x$stages)))
}

# By stage, the number of nodes before it.
stage_offsets <- function(graph) {
  cumsum(graph$widths) - graph$widths
}

stage_nodes <- function(graph, stage) {
  stage_offsets(graph)[stage] + seq_len(graph$widths[stage])
}

# By node, its stage.
node_stages <- function(graph) {
  rep.int(seq_along(graph$widths), graph$widths)
}

missing_nodes <- function(graph) {
  cumsum(graph$widths)
}

# By node, text such as "month3=2".
node_names <- function(graph) {
  paste0(graph$stages[node_stages(graph)], "=", graph$labels)
}

describe_paths <- function(graph, paths) {
  run_core(cpp_describe_paths(paths, enc2utf8(node_names(graph))))
}

path_ends <- function(paths) {
  nodes <- as.integer(unlist(paths))
  last <- cumsum(lengths(paths))
  list(first = nodes[last - lengths(paths) + 1], last = nodes[last])
}

# The position of the stage that a user gave by name or by number.
check_stage <- function(stage, graph, arg = rlang::caller_arg(stage)) {
  if (is.numeric(stage)) {
    return(check_count(stage, max = length(graph$stages), arg = arg))
  }
  match(check_choice(stage, graph$stages, arg), graph$stages)
}

# A count of those who went from node `from` to node `to`, as one of Pawlak's coefficients.
flow_coefficient <- function(graph, flows, coefficient) {
  base <- switch(coefficient,
    certainty = graph$node_count[flows$from],
    coverage = graph$node_count[flows$to],
    strength = graph$total
  )
  # Sums of weights in another order can differ in their last bit.
  pmin(flows$count / base, 1)
}

# As match(), for pairs of nodes `from` and `to`. Those of `table` are in order.
find_flows <- function(flows, table, graph) {
  key <- function(flows) as.double(flows$from) * length(graph$labels) + flows$to
  keys <- key(table)
  row <- findInterval(key(flows), keys)
  replace(row, c(-1, keys)[row + 1] != key(flows), NA)
}

# The branches with a coefficient as their `value`, which is how the core takes them.
valued_branches <- function(graph, coefficient, kept = NULL) {
  branches <- if (is.null(kept)) graph$branches else lapply(graph$branches, `[`, kept)
  branches$value <- flow_coefficient(graph, branches, coefficient)
  branches
}

# By row of the data, whether it took the path.
took_path <- function(graph, path) {
  stages <- node_stages(graph)[path]
  within <- path - stage_offsets(graph)[stages]
  rows <- seq_along(graph$id)
  for (step in seq_along(path)) {
    column <- graph$columns[[stages[step]]]
    rows <- rows[which(if (is.matrix(column)) {
      column[rows, within[step]] > 0
    } else if (within[step] == graph$widths[stages[step]]) {
      is.na(.subset(column, rows))
    } else {
      .subset(column, rows) == within[step]
    })]
  }
  replace(logical(length(graph$id)), rows, TRUE)
}

check_has_rows <- function(graph, purpose) {
  if (isTRUE(graph$origin$database)) {
    stop_seqsift(c(
      "This graph was counted inside a database, so it has no rows {purpose}.",
      i = "Load the table with {.fn as_sequences} or {.fn dplyr::collect}, and make the graph
           from that."
    ), "database")
  }
}

path_membership <- function(graph, path) {
  check_has_rows(graph, "to list as members")
  list(
    inside = took_path(graph, path), id = graph$id, attributes = graph$attributes,
    weight = graph$weight, label = describe_paths(graph, list(path))
  )
}

#' @export
membership.seqsift_flow_graph <- function(x, i, ...) {
  check_no_dots(...)
  check_flow_graph(x)
  i <- check_row(i, length(x$branches$count))
  path_membership(x, c(x$branches$from[i], x$branches$to[i]))
}
