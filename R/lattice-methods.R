#' Tables of a pattern lattice
#'
#' `tidy()` and `as.data.frame()` list the concepts, `glance()` counts them, and `summary()` shows
#' how their stability is spread. Patterns are worked out when they are asked for, so on a large
#' lattice choose rows with `i`.
#'
#' In `pattern`, `a > b` is a followed at once by b, `{a, b}` is one element with both, and ` | `
#' separates patterns that all the concept's sequences have. A top with no pattern has `""`. Names
#' that could be taken for this punctuation are in double quotes. Printing and plots also write a
#' run of five as `a (x5)`, and cut long text short.
#'
#' @param x,object A result of [pattern_lattice()] or [stable_patterns()].
#' @param i Whole numbers: the concepts to list. `NULL` is all of them.
#' @param n A whole number: how many concepts to print.
#' @param ... Must be empty.
#' @return `tidy()` gives a data frame of `concept` (integer), `support` (integer), `pattern`
#'   (character), `delta` (integer) and `log_stability_lower` (double). The last two are `NA` for
#'   the bottom, which is the last row of a lattice.
#'
#'   `glance()` gives one row of `concepts` and `edges` (both with the bottom's), `sequences`,
#'   `min_length`, `min_support` and `max_delta`, the `delta` of the best concept with a pattern.
#' @examples
#' x <- as_sequences(list(c("a", "b", "c"), c("a", "b"), c("b", "c"), c("c", "a", "b")))
#' lattice <- pattern_lattice(x)
#' tidy(lattice)
#' glance(lattice)
#' summary(lattice)
#' @export
tidy.seqsift_lattice <- function(x, i = NULL, ...) {
  check_no_dots(...)
  check_lattice(x)
  concepts <- check_concepts(i, x)
  concept_table(x, concepts, concept_text(x, concepts))
}

concept_table <- function(x, concepts, pattern = concept_labels(x, concepts)) {
  list2DF(list(
    concept = concepts, support = x$support[concepts], pattern = pattern,
    delta = x$delta[concepts], log_stability_lower = x$log_stability_lower[concepts]
  ))
}

#' @rdname tidy.seqsift_lattice
#' @export
glance.seqsift_lattice <- function(x, ...) {
  check_no_dots(...)
  check_lattice(x)
  first_is_blank <- !isTRUE(x$top_has_pattern) && isTRUE(x$support[1] == length(x$sequences))
  data.frame(
    concepts = length(x$support), edges = length(lower_cover_lists(x)$values),
    sequences = length(x$sequences), min_length = x$min_length, min_support = x$min_support,
    max_delta = x$delta[1 + first_is_blank]
  )
}

#' @rdname tidy.seqsift_lattice
#' @export
print.seqsift_lattice <- function(x, n = 10, ...) {
  check_lattice(x)
  count <- length(x$support)
  shown <- seq_len(min(check_number(n, 0, whole = TRUE), count))
  print_text(lattice_title(x))
  print_text(lattice_settings(x))
  if (count == 0) print_text("No sequence has a pattern of that length.")
  table <- concept_table(x, shown)
  names(table)[5] <- "lower"
  print_table(table, n = length(shown), wrap = "pattern", total = count)
  if (any(grepl(" | ", table$pattern, fixed = TRUE))) {
    print_text("Members have all the patterns that `|` separates.")
  }
  if (length(shown) > 0) print_text("Log stability lies between `lower` and `delta`.")
  invisible(x)
}

#' @rdname tidy.seqsift_lattice
#' @export
summary.seqsift_lattice <- function(object, ...) {
  check_no_dots(...)
  check_lattice(object)
  best <- concept_table(object, seq_len(min(5, length(object$support))))
  new_summary(
    lattice_title(object),
    facts = list(Settings = lattice_settings(object)),
    tables = list(`Concepts by delta` = delta_bands(object), `Most stable` = best[1:4])
  )
}

lattice_title <- function(x) {
  concepts <- count_of(length(x$support), "concept")
  sequences <- count_of(length(x$sequences), "sequence")
  if (is_stable_patterns(x)) {
    return(paste0("Stable patterns of ", sequences, ": the top ", concepts))
  }
  edges <- count_of(length(x$lower_covers$values), "edge")
  paste0("Pattern lattice of ", sequences, ": ", concepts, ", ", edges)
}

lattice_settings <- function(x) {
  toString(c(
    paste("Minimal length", format_count(x$min_length)),
    if (x$min_support > 1) paste("minimal support", format_count(x$min_support)),
    if (length(x$alphabet$covered) > 0) "with a taxonomy"
  ))
}

# Concepts come by falling delta, so each band is a run of rows.
delta_bands <- function(x) {
  starts <- c(outer(c(1, 2, 5), 10^(0:9)))
  counts <- tabulate(findInterval(x$delta, starts), length(starts))
  bands <- rev(which(counts > 0))
  ends <- cumsum(counts[bands])
  rows <- Map(seq.int, ends - counts[bands] + 1L, ends)
  labels <- sprintf("%s to %s", format_count(starts[bands]), format_count(starts[bands + 1] - 1))
  list2DF(list(
    delta = replace(labels, bands == 1, "1"), concepts = counts[bands],
    median_support = vapply(rows, function(band) as.double(stats::median(x$support[band])), 0),
    max_support = vapply(rows, function(band) max(x$support[band]), 0L)
  ))
}

#' @export
graph_tables.seqsift_lattice <- function(x, i = NULL, ...) {
  check_no_dots(...)
  check_lattice(x)
  concepts <- unique(check_concepts(i, x))
  edges <- if (is.null(i)) covers(x) else covers_among(x, concepts)
  new_graph_tables(list2DF(list(id = concepts)), edges, describe = function(nodes) {
    table <- tidy(x, concepts)
    label <- replace(table$pattern, !nzchar(table$pattern), "(no pattern)")
    list2DF(c(nodes, list(label = label), table[-1]))
  })
}

#' @export
drawn_graph_tables.seqsift_lattice <- function(x, i = NULL, n = NULL, ...) {
  check_no_dots(...)
  diagram <- hasse_diagram(x, i, n)
  boxes <- diagram$boxes
  nodes <- c(
    list(id = boxes$concept, label = boxes$pattern, x = boxes$x, y = boxes$y),
    boxes[c("concept", "support", "delta", "log_stability_lower")]
  )
  new_graph_tables(list2DF(nodes), diagram$edges, title = diagram$note)
}
