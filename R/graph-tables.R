# A result as a graph. write_dot(), as.igraph() and explore_graph() are written once, on this.

# Methods return new_graph_tables(), and get the `...` that users give to those three functions.
graph_tables <- function(x, ...) {
  UseMethod("graph_tables")
}

#' @export
graph_tables.default <- function(x, ...) {
  stop_seqsift(c(
    "{.arg x} must be a result that is a graph, not {describe_value(x)}.",
    i = "Markov chains, pattern lattices and flow graphs are."
  ), "argument")
}

# The graph for explore_graph(). A class whose whole graph can be too large to read has a method
# that gives the part which its plot draws.
drawn_graph_tables <- function(x, ...) {
  UseMethod("drawn_graph_tables")
}

#' @export
drawn_graph_tables.default <- function(x, ...) {
  graph <- graph_tables(x, ...)
  graph$nodes <- graph$describe(graph$nodes)
  graph
}

# `nodes` is a data frame of
#   id      unique numbers or strings; igraph's vertex names
#   label   plain text, not escaped; it may have line breaks
#   level   optional numbers: nodes of one level line up, and levels rise in `direction`
#   x, y    optional positions on any scale, with y upwards as in a plot
# `edges` is a data frame of
#   from, to   node ids
#   label      optional plain text
# Both may have `colour`, a `weight` of at least 0 (the width of an edge), and further atomic
# columns, which become attributes in igraph and DOT, and tooltips in the widget.
# `direction` is "down" or "right". `title` is plain text, and says what was left out.
# `describe` completes nodes that have only their `id`. It puts off millions of strings, among which
# each garbage collection is slow.
new_graph_tables <- function(nodes, edges, direction = "down", title = NULL, describe = identity) {
  list(nodes = nodes, edges = edges, direction = direction, title = title, describe = describe)
}

# The further columns of a node or edge table.
graph_attributes <- function(table) {
  drawn <- c("id", "from", "to", "label", "level", "x", "y", "colour", "weight")
  table[setdiff(names(table), drawn)]
}

# Line widths from 1 to 6, by weight.
edge_widths <- function(edges) {
  weight <- edges[["weight"]] %||% rep(0, nrow(edges))
  1 + 5 * weight / max(weight, .Machine$double.xmin, na.rm = TRUE)
}

# The rows of the nodes with these ids.
node_rows <- function(graph, id) {
  cpp_check_interrupt()
  if (identical(graph$nodes$id, seq_len(nrow(graph$nodes)))) id else match(id, graph$nodes$id)
}

# Ids as text, with 100000 as "100000".
graph_ids <- function(id) {
  if (is.double(id)) sprintf("%.15g", id) else as.character(id)
}

#' Export a graph to Graphviz or igraph
#'
#' `write_dot()` writes a Markov chain, pattern lattice or flow graph in the DOT language, which
#' Graphviz and Gephi read. `igraph::as.igraph()` gives the same graph as an igraph object. Nodes
#' and edges keep their figures, such as probabilities or support, as attributes.
#'
#' igraph cannot be interrupted while it indexes the edges, which takes about a second for every
#' five million.
#'
#' @param x A Markov chain, pattern lattice or flow graph.
#' @param path A string: the file to write, in UTF-8. An existing file is replaced.
#' @param ... Options that choose what the graph holds; see the help page of the result's plot.
#' @return `write_dot()` gives `path`, invisibly. `as.igraph()` gives a directed igraph graph.
#' @seealso [explore_graph()] for an interactive view.
#' @examples
#' x <- as_sequences(list(c("home", "ward", "home"), c("ward", "ward", "home")))
#' chain <- fit_markov(x, order = 1)
#' path <- write_dot(chain, tempfile(fileext = ".dot"))
#' writeLines(readLines(path))
#'
#' if (requireNamespace("igraph", quietly = TRUE)) igraph::as.igraph(chain)
#' @export
write_dot <- function(x, path, ...) {
  if (missing(path) || !rlang::is_string(path) || !nzchar(path)) {
    stop_seqsift("{.arg path} must be one file name, such as {.val graph.dot}.", "argument")
  }
  if (dir.exists(path) || !dir.exists(dirname(path))) {
    stop_seqsift("{.arg path} must be a file in an existing folder, not {.file {path}}.", "file")
  }
  blocks <- dot_blocks(graph_tables(x, ...))
  control <- core_control(1, "Writing")
  if (!run_core(cpp_write_dot(blocks, enc2native(path.expand(path)), control))) {
    stop_seqsift("{.arg path} cannot be written: {.file {path}}.", "file")
  }
  invisible(path)
}

# A block has a line for each of its rows, in which the quoted `values` stand between the pieces of
# `syntax`. Each of either has one element, or one for each row.
dot_block <- function(syntax, values = list(), rows = max(lengths(values))) {
  values <- lapply(values, function(column) {
    if (is.numeric(column) && !is.object(column)) column else enc2utf8(as.character(column))
  })
  list(syntax = as.list(syntax), values = values, rows = rows)
}

dot_blocks <- function(graph) {
  nodes <- graph$describe(graph$nodes)
  edges <- graph$edges
  node_style <- list(label = nodes$label)
  if (!is.null(nodes[["colour"]])) {
    node_style$fillcolor <- hex_colours(nodes$colour)
    node_style$fontcolor <- text_colour_on(nodes$colour)
  }
  edge_style <- list(penwidth = if (is.null(edges[["weight"]])) 1 else round(edge_widths(edges), 2))
  edge_style$label <- edges[["label"]]
  if (!is.null(edges[["colour"]])) edge_style$color <- hex_colours(edges$colour)
  direction <- c(down = "TB", right = "LR")[[graph$direction]]
  defaults <- paste0(
    "  node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=Helvetica];\n",
    "  edge [fontname=Helvetica];\n"
  )
  list(
    dot_block(sprintf("digraph seqsift {\n  rankdir=%s;\n", direction), rows = 1),
    dot_block(c("  label=", ";\n"), list(graph$title)),
    dot_block(defaults, rows = 1),
    dot_statements(list(nodes$id), c(node_style, graph_attributes(nodes))),
    dot_ranks(nodes$id, nodes[["level"]] %||% integer()),
    dot_statements(list(edges$from, edges$to), c(edge_style, graph_attributes(edges))),
    dot_block("}\n", rows = 1)
  )
}

# `subject` is the ids of nodes, or those of both ends of edges.
dot_statements <- function(subject, columns) {
  keys <- names(columns)
  plain <- grepl("^[A-Za-z_]+$", keys) &
    !tolower(keys) %in% c("node", "edge", "graph", "digraph", "subgraph", "strict")
  openings <- c(" [", rep(", ", length(keys) - 1))
  # A key that needs quotes is one more value.
  syntax <- Map(function(opening, key, plain) {
    if (plain) paste0(opening, key, "=") else c(opening, "=")
  }, openings, keys, plain)
  values <- Map(function(key, column, plain) c(if (!plain) key, list(column)), keys, columns, plain)
  dot_block(
    c("  ", rep(" -> ", length(subject) - 1), unlist(syntax), "];\n"),
    c(subject, unlist(values, recursive = FALSE)), length(subject[[1]])
  )
}

dot_ranks <- function(id, level) {
  ranked <- order(level, na.last = NA)
  level <- level[ranked]
  dot_block(list(
    c("", "  {rank=same; ")[1 + !duplicated(level)],
    c("; ", "}\n")[1 + !duplicated(level, fromLast = TRUE)]
  ), list(id[ranked]))
}

#' @rdname write_dot
#' @exportS3Method igraph::as.igraph
as.igraph.seqsift_result <- function(x, ...) {
  graph <- graph_tables(x, ...)
  igraph_attributes <- function(table, ends) {
    names(table)[names(table) == "colour"] <- "color"
    as.list(table[setdiff(names(table), ends)])
  }
  ends <- rbind(node_rows(graph, graph$edges$from), node_rows(graph, graph$edges$to))
  dim(ends) <- NULL
  # igraph cannot be interrupted while it indexes the edges. Its add_vertices() and add_edges()
  # would also copy each attribute several times.
  cpp_check_interrupt()
  result <- igraph::make_graph(ends, n = nrow(graph$nodes))
  cpp_check_interrupt()
  igraph::edge_attr(result) <- igraph_attributes(graph$edges, c("from", "to"))
  names <- list(name = graph_ids(graph$nodes$id))
  igraph::vertex_attr(result) <- c(names, igraph_attributes(graph$describe(graph$nodes), "id"))
  result
}
