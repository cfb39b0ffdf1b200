# Questions about single concepts: their members, patterns and stability.

#' @export
membership.seqsift_lattice <- function(x, i, ...) {
  inside <- concept_members(x, i, ...)
  list(
    inside = inside, id = x$sequences$id, attributes = x$sequences$attributes,
    weight = x$sequences$weight, label = concept_labels(x, as.integer(i))
  )
}

# Unlike membership(), this does not need the patterns.
#' @export
members.seqsift_lattice <- function(x, i, ...) {
  inside <- concept_members(x, i, ...)
  take_cells(x$sequences$id, which(inside))
}

concept_members <- function(x, i, ...) {
  check_no_dots(...)
  ask_lattice(cpp_concept_members, x, check_concept(i, x))
}

# One concept of a lattice that has not been checked yet.
check_concept <- function(i, x, arg = "x") {
  check_lattice(x, arg)
  if (missing(i)) stop_seqsift("{.arg i} is missing. Give the number of a concept.", "argument")
  check_row(i, length(x$support))
}

# Intents as text. With `brief`, runs are counted and the text ends after about that many bytes.
concept_text <- function(x, concepts, brief = 0L) {
  names <- quoted_feature_names(x$alphabet)
  text <- ask_lattice(cpp_concept_text, x, concepts, names, isTRUE(x$alphabet$is_sets), brief)
  text[x$support[concepts] == 0] <- "(bottom)"
  text
}

# Intents for people to read.
concept_labels <- function(x, concepts, bytes = 160L) {
  text <- concept_text(x, concepts, bytes)
  replace(text, text == "", "(no pattern)")
}

#' The patterns of a concept
#'
#' The `pattern` column of a lattice's table is text. `intent()` gives the same patterns as data.
#'
#' @param lattice A result of [pattern_lattice()] or [stable_patterns()].
#' @param i A whole number: the concept.
#' @return A list of patterns, longest first. Each is a list of its elements, and each element is a
#'   character vector of its state or items, without the ancestors that those imply. The list is
#'   empty for the bottom, and for a top that has no pattern.
#' @seealso [members()] gives the extent, and [find_concepts()] takes a pattern in this form.
#' @examples
#' x <- as_sequences(list(c("a", "b", "c", "d"), c("c", "d", "a", "b")))
#' lattice <- pattern_lattice(x)
#' tidy(lattice, 1)
#' str(intent(lattice, 1))
#' @export
intent <- function(lattice, i) {
  concept_intents(lattice, check_concept(i, lattice, "lattice"))[[1]]
}

concept_intents <- function(x, concepts) {
  force(concepts)
  intents <- ask_lattice(cpp_concept_intents, x, concepts)
  elements <- unpack_core_lists(intents$elements, feature_names(x$alphabet))
  unpack_core_lists(intents$patterns_of, unpack_core_lists(intents$patterns, elements))
}

#' Exact stability of concepts
#'
#' The share of the subsets of a concept's sequences that have exactly its patterns in common. It is
#' the chance that the concept's patterns would still be found if each sequence were dropped on the
#' toss of a coin. The empty subset counts for the bottom, whose stability is 1.
#'
#' Stability rounds to 1 for most concepts that matter, so compare them with `log = TRUE`, which
#' keeps its precision. The result does not depend on `min_support`.
#'
#' This is quick for stable concepts and small ones. For a large concept with a small `delta`, the
#' time can grow with the number of concepts below it in the whole lattice. It stops with an error
#' after about a billion steps for one concept, which long sequences can need; the bounds in the
#' table still hold.
#'
#' @inheritParams intent
#' @param i Whole numbers: the concepts. `NULL` is all of them.
#' @param log `TRUE` for log stability, `-log2(1 - stability)`, which lies between the table's
#'   `log_stability_lower` and `delta`.
#' @return A numeric vector with a value for each of `i`.
#' @examples
#' x <- as_sequences(list(c("a", "b"), c("a", "b"), c("a", "b", "c"), c("b", "c")))
#' lattice <- pattern_lattice(x)
#' cbind(tidy(lattice), stability = stability(lattice))
#' stability(lattice, 1, log = TRUE)
#' @export
stability <- function(lattice, i = NULL, log = FALSE) {
  check_lattice(lattice)
  check_flag(log)
  log_stability <- ask_lattice(cpp_log_stability, lattice, check_concepts(i, lattice))
  log_stability <- pmax(log_stability, 0)
  if (log) log_stability else 1 - 2^-log_stability
}

#' Which concepts new sequences fall under
#'
#' A sequence falls under a concept if it has all of the concept's patterns. So every sequence falls
#' under a top that has no pattern, and none under the bottom. States and items that the lattice has
#' not seen match nothing, though their ancestors in its taxonomy do.
#'
#' @param object A result of [pattern_lattice()] or [stable_patterns()].
#' @param newdata A sequences object from [as_sequences()], made from the same `state` or `items`
#'   columns. `NULL` is the sequences of the lattice.
#' @inheritParams stability
#' @param ... Must be empty.
#' @return A logical matrix with a row for each sequence, named by id, and a column for each
#'   concept, named by number. It may have at most 500 million cells.
#' @examples
#' x <- as_sequences(list(c("a", "b", "c"), c("a", "b"), c("b", "c")))
#' lattice <- pattern_lattice(x)
#' predict(lattice, as_sequences(list(first = c("c", "a", "b"), second = c("b", "d"))))
#' @export
predict.seqsift_lattice <- function(object, newdata = NULL, i = NULL, ...) {
  check_no_dots(...)
  check_lattice(object)
  concepts <- check_concepts(i, object)
  newdata <- newdata %||% object$sequences
  check_sequences(newdata)
  if (as.double(length(newdata)) * length(concepts) > 5e8) {
    stop_seqsift(c(
      "{format_count(length(newdata))} sequences by {format_count(length(concepts))} concepts is
       more than the limit of 500 million cells.",
      i = "Choose concepts with {.arg i}, such as {.code i = 1:100}."
    ), "limit")
  }
  model <- list(
    sequences = newdata, alphabet = carry_alphabet(object$alphabet, newdata),
    min_length = object$min_length
  )
  inside <- ask_lattice(cpp_predict_concepts, object, concepts, model)
  dimnames(inside) <- list(value_text(newdata$id), concepts)
  inside
}
