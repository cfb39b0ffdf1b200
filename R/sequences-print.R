# The printed forms of sequences.

count_of <- function(count, noun) {
  paste(format_count(count), if (count == 1) noun else paste0(noun, "s"))
}

sequences_title <- function(x, facts) {
  paste0(
    count_of(facts$sequences, "sequence"),
    if (facts$sequences > 0) {
      paste0(" of length ", paste(
        format_count(unique(c(facts$min_length, facts$max_length))),
        collapse = " to "
      ))
    },
    ", with ", count_of(facts$states, if (is.null(x$itemsets)) "state" else "itemset"),
    if (facts$gaps > 0) paste(" and", count_of(facts$gaps, "gap"))
  )
}

# Prints as many of `values` as fit on one line after `lead`, out of `total`.
print_fitting <- function(lead, values, total = length(values), separator = ", ") {
  force(total)
  lead <- escape_controls(lead)
  room <- getOption("width") - text_width(enc2native(lead))
  values <- escape_controls(utils::head(values, max(room, 1)))
  ends <- cumsum(text_width(enc2native(values)) + nchar(separator)) - nchar(separator)
  more <- NULL
  if (length(values) < total || any(ends > room)) {
    if (total > 1) room <- room - nchar(format_count(total)) - 10
    values <- values[seq_len(max(1, sum(ends <= room)))]
    values[1] <- shorten_label(values[1], max(room, 8))
    if (length(values) < total) more <- paste(" ...", format_count(total - length(values)), "more")
  }
  print_text(lead, if (total == 0) "<empty>", paste(values, collapse = separator), more)
}

#' @rdname sequences-methods
#' @export
print.seqsift_sequences <- function(x, n = 6, ...) {
  shown <- seq_len(min(check_number(n, min = 0, whole = TRUE), length(x)))
  print_text(sequences_title(x, glance(x)))
  searched <- default_attributes(x)
  lines <- list(
    States = if (is.null(x$itemsets)) x$states, Items = x$itemsets$items$label,
    Attributes = searched, `Not searched` = setdiff(names(x$attributes), searched),
    Weight = if (!is.null(x$weight)) x$columns$weight %||% "yes",
    Cluster = if (!is.null(x$cluster)) x$columns$cluster %||% "yes"
  )
  for (name in names(lines)[lengths(lines) > 0]) print_fitting(paste0(name, ": "), lines[[name]])
  if (length(shown) > 0) cat("\n")
  ids <- format(shorten_label(value_text(x$id[shown]), 20), justify = "right")
  starts <- cumsum(c(0, x$lengths[shown]))
  for (i in shown) {
    states <- state_names(x, x$codes[starts[i] + seq_len(min(x$lengths[i], getOption("width")))])
    states[is.na(states)] <- "<gap>"
    print_fitting(paste0(ids[i], ": "), states, x$lengths[i], " > ")
  }
  if (length(x) > length(shown)) {
    print_text("... and ", count_of(length(x) - length(shown), "more sequence"))
  }
  invisible(x)
}

#' @rdname sequences-methods
#' @export
summary.seqsift_sequences <- function(object, ...) {
  check_no_dots(...)
  facts <- glance(object)
  count <- tabulate(object$codes, length(object$states))
  states <- data.frame(state = object$states, count = count, share = count / sum(count))
  # Only the first rows are printed, so in a large alphabet they should be the common states.
  if (nrow(states) > 20) states <- states[order(-count), ]
  tables <- list(States = states, Attributes = describe_attributes(object))
  new_summary(
    sequences_title(object, facts),
    Filter(Negate(is.null), list(
      Elements = format_count(facts$elements), `Median length` = facts$median_length,
      `Sum of weights` = if (!is.null(object$weight)) sum(object$weight),
      Clusters = if (!is.null(object$cluster)) format_count(length(unique(object$cluster)))
    )),
    Filter(nrow, tables)
  )
}

describe_attributes <- function(x) {
  describe <- function(column) {
    if (is_text(column) || is.logical(column)) {
      known <- take_cells(column, run_core(cpp_distinct_positions(column, length(column))))
      known <- known[!is.na(known)]
      return(list_few(if (is.factor(known)) levels(droplevels(known)) else known, 2, quote = ""))
    }
    ends <- take_cells(column, c(which.min(column), which.max(column)))
    paste(if (is.object(ends)) format(ends) else format_count(signif(ends, 6)), collapse = " to ")
  }
  count_missing <- function(column) if (anyNA(unclass(column))) sum(is.na(column)) else 0L
  columns <- unname(as.list(x$attributes))
  data.frame(
    attribute = names(x$attributes), type = vapply(columns, function(column) class(column)[1], ""),
    missing = vapply(columns, count_missing, 0L),
    searched = names(x$attributes) %in% default_attributes(x),
    values = vapply(columns, describe, "")
  )
}
