#' The lattice of sequential patterns
#'
#' `pattern_lattice()` finds every group of sequences that is defined by what its members have in
#' common, and orders these groups by inclusion. `stable_patterns()` gives only the most stable of
#' them. It is exact, needs no support threshold, and works where the lattice is far too large to
#' build.
#'
#' @section Concepts:
#' A *pattern* is a run of consecutive elements. A sequence has it if, at some place and without a
#' gap, its elements hold those of the pattern: all of their items, or nodes below them in the
#' taxonomy. A *concept* is a set of sequences, its *extent*, together with the maximal patterns
#' that they share, its *intent*, such that no other sequence has all those patterns. Its *support*
#' is the number of sequences; weights are not used.
#'
#' The *top* concept holds all sequences and may have no pattern. A sequence with no run of
#' `min_length` elements is in the top concept only. The *bottom* concept holds none.
#'
#' @section Stability:
#' A concept is stable if its patterns do not depend on a few of its sequences: [stability()] is the
#' share of the subsets of its extent that have the same intent. `delta` is the least number of
#' sequences that must leave before the rest share something more. Log stability,
#' `-log2(1 - stability)`, lies between `log_stability_lower` and `delta`.
#'
#' @section Limits:
#' The number of concepts can grow exponentially with the number of sequences. By default
#' `pattern_lattice()` stops with an error past about 2 GB, which is some 10 million concepts, and
#' it never returns part of a lattice. A test on random samples shows early when a lattice is far
#' past the limit; the chance that it refuses one within the limit is one in a billion at most. Both
#' functions stop if the shared patterns alone need more than 2 GB, which long sequences of itemsets
#' can. The data may have 2 billion elements, and its distinct elements 50 million items and
#' ancestors in all.
#'
#' Long runs of one state, or of a short cycle, are cheap for plain states. With itemsets or a
#' taxonomy, any part of a run may be generalised, so the patterns grow exponentially with the
#' length of the runs; `collapse = TRUE` in [as_sequences()] avoids that. They also do with the size
#' of the itemsets. `stable_patterns()` finds only those that it needs, and copes with years of
#' monthly states, or with days of dozens of hospital activities. A lattice of such data needs a
#' high `min_support`. With itemsets or a taxonomy, a search for patterns stops with an error after
#' some 20 billion steps, or more for large data or many concepts. Small data reaches that in about
#' a minute on two cores, or sooner. The limit also holds for the methods that find intents or
#' stability. The option `seqsift.patience` multiplies it, and `Inf` lifts it.
#'
#' Sequences of hundreds of elements or more share so many patterns that nearly any few of them are
#' a concept. Their lattice can then be built only with a `min_support` close to all sequences, and
#' even their most stable concepts have a small `delta`. With more of them, those concepts lie
#' deeper, so the time of `stable_patterns()` grows faster than their number.
#'
#' @param x A sequences object from [as_sequences()], of states or of itemsets.
#' @param min_length A whole number: shorter patterns do not count. This is the minimal length
#'   projection, and it makes the lattice much smaller.
#' @param min_support A count, or below 1 a share of the sequences: concepts with less support are
#'   left out, and the figures of the others do not change. The bottom stays, below the smallest
#'   concepts that remain.
#' @param taxonomy `NULL`, or a data frame with the columns `node` and `parent`, which lets patterns
#'   generalise from states or items to their groups. A node with no parent is a root, and says
#'   nothing: it never appears in a pattern. A node may have several parents. If the taxonomy has
#'   one value of a column, it must have them all; other `items` columns stay as they are.
#' @param max_concepts `NULL` for what fits in about 2 GB, or a number: a larger lattice is an
#'   error.
#' @param threads A whole number. Results do not depend on it.
#' @param top A whole number: how many concepts to find.
#' @param ... Must be empty.
#' @return An object of class `seqsift_lattice`; that of `stable_patterns()` also has the class
#'   `seqsift_stable_patterns`. Its table, from [tidy()][tidy.seqsift_lattice], has a row for each
#'   concept, by falling `delta` and then falling support. `stable_patterns()` gives the first `top`
#'   rows of the lattice's table, without the bottom and without a top that has no pattern.
#' @seealso [members()] and [profile_members()] for who is in a concept, [covers()] and
#'   [find_concepts()] to move around, [intent()], [stability()],
#'   [predict()][predict.seqsift_lattice] and [plot()][autoplot.seqsift_lattice].
#'   `vignette("lattices", package = "seqsift")` has a whole analysis.
#' @references Buzmakov A, Egho E, Jay N, Kuznetsov SO, Napoli A, Raissi C (2016). On mining complex
#'   sequential data by means of FCA and pattern structures. *International Journal of General
#'   Systems*, 45(2), 135-159.
#' @examples
#' stays <- as_sequences(list(
#'   ann = c("emergency", "surgery", "ward", "home"),
#'   bob = c("emergency", "surgery", "intensive care", "ward", "home"),
#'   cy = c("clinic", "surgery", "ward", "home"),
#'   di = c("emergency", "ward", "home")
#' ))
#' lattice <- pattern_lattice(stays, min_length = 2)
#' lattice
#' members(lattice, 2)
#' plot(lattice)
#'
#' units <- data.frame(
#'   node = c("emergency", "clinic", "ward", "intensive care", "entry", "bed", "surgery", "home"),
#'   parent = c("entry", "entry", "bed", "bed", "any", "any", "any", "any")
#' )
#' stable_patterns(stays, top = 3, min_length = 2, taxonomy = units)
#' @export
pattern_lattice <- function(x, min_length = 1, min_support = 1, taxonomy = NULL,
                            max_concepts = NULL, threads = getOption("seqsift.threads", 2), ...) {
  check_no_dots(...)
  model <- lattice_model(x, min_length, taxonomy)
  control <- lattice_control(threads, "Finding concepts")
  min_support <- lattice_min_support(min_support, length(x))
  limits <- lattice_limits(max_concepts)
  fields <- run_lattice_core(
    cpp_pattern_lattice(model, min_support, limits, control),
    advice = "Use {.fn stable_patterns} for the most stable concepts, or raise {.arg min_support}
              or {.arg min_length}.",
    max_concepts = max_concepts
  )
  rlang::inject(new_result("lattice", !!!model, min_support = min_support, !!!fields))
}

#' @rdname pattern_lattice
#' @export
stable_patterns <- function(x, top = 50, min_length = 1, taxonomy = NULL,
                            threads = getOption("seqsift.threads", 2), ...) {
  check_no_dots(...)
  model <- lattice_model(x, min_length, taxonomy)
  control <- lattice_control(threads, "Finding concepts")
  top <- as.integer(min(check_number(top, 1, whole = TRUE), .Machine$integer.max))
  limits <- lattice_limits()
  fields <- run_lattice_core(
    cpp_stable_patterns(model, top, limits, control),
    advice = "Lower {.arg top}, or use shorter sequences or fewer items."
  )
  rlang::inject(
    new_result(c("stable_patterns", "lattice"), !!!model, min_support = 1L, !!!fields)
  )
}

# What the core needs to see patterns in sequences. A lattice has these fields, and
#   support, delta, log_stability_lower   by concept
#   parent, column, columns   extents, as an earlier extent within a list of rows; see concepts.h
#   lower_covers              core lists by concept, or NULL for stable patterns
#   introducers               the concepts that have a pattern which no upper cover has
# Intents are not stored: the core finds them again from the sequences.
lattice_model <- function(x, min_length, taxonomy) {
  if (missing(x)) stop_seqsift("{.arg x} is missing. Pass your sequences first.", "argument")
  check_sequences(x)
  if (length(x) == 0) stop_seqsift("{.arg x} has no sequences.", "input")
  min_length <- check_count(min_length)
  list(sequences = x, alphabet = new_lattice_alphabet(x, taxonomy), min_length = min_length)
}

lattice_min_support <- function(min_support, count) {
  min_support <- check_number(min_support, 0)
  if (min_support > count) {
    stop_seqsift(c(
      "{.arg min_support} is {format_count(min_support)}, but there are only {format_count(count)}
       sequences.",
      i = "Give a smaller count, or a share below 1."
    ), "argument")
  }
  # Rounding first keeps 0.07 of 100 at 7.
  as.integer(max(1, ceiling(if (min_support < 1) round(min_support * count, 6) else min_support)))
}

lattice_limits <- function(max_concepts = NULL) {
  most <- 2^31 - 2
  concepts <- if (is.null(max_concepts)) most else min(check_number(max_concepts, 1), most)
  # Generous enough that a given count decides, while patterns still cannot fill all memory.
  bytes <- max(2^31, if (!is.null(max_concepts)) 1024 * concepts)
  list(concepts = concepts, bytes = bytes)
}

lattice_control <- function(threads, label, frame = rlang::caller_env()) {
  patience <- check_number(getOption("seqsift.patience", 1), 0, arg = "seqsift.patience")
  c(core_control(threads, label, frame), patience = patience)
}

# run_core(), with the faults that only lattices have.
run_lattice_core <- function(expr, advice = "Choose fewer concepts with {.arg i}.",
                             max_concepts = NULL) {
  causes <- "Large itemsets multiply the patterns, and so do long runs of itemsets or taxonomy
             nodes: see {.arg collapse} in {.fn as_sequences}."
  run_core(withCallingHandlers(
    expr,
    `seqsift::lattice::TooManyConcepts` = function(error) {
      fault <- if (is.null(max_concepts)) {
        "The lattice has more concepts than fit in 2 GB, the default for {.arg max_concepts}."
      } else {
        "The lattice has more than {.arg max_concepts} = {format_count(max_concepts)} concepts."
      }
      stop_seqsift(c(fault, i = advice), "limit")
    },
    `seqsift::lattice::TooManyPatterns` = function(error) {
      stop_seqsift(c(conditionMessage(error), i = advice), "limit")
    },
    `seqsift::lattice::OutOfEffort` = function(error) {
      longer <- "To search without this limit, set {.code options(seqsift.patience = Inf)}."
      stop_seqsift(c(conditionMessage(error), i = advice, i = causes, i = longer), "limit")
    },
    `seqsift::lattice::Damaged` = function(error) stop_damaged("pattern_lattice"),
    `Rcpp::index_out_of_bounds` = function(error) stop_damaged("pattern_lattice")
  ))
}

# Checks what R itself relies on. The core checks whatever it indexes by.
check_lattice <- function(x, arg = rlang::caller_arg(x)) {
  figures <- c(
    support = "integer", delta = "integer", log_stability_lower = "double", parent = "integer",
    column = "integer"
  )
  settings <- c("min_length", "min_support")
  others <- c("sequences", "alphabet", "columns", "lower_covers", "introducers")
  check_result(x, "lattice", "pattern_lattice", c(names(figures), settings, others), arg)
  check_sequences(x$sequences, arg)
  check_intact(
    "pattern_lattice", arg,
    mapply(is_plain_vector, x[names(figures)], figures, length(x$support)),
    min(x$support, 0L) == 0, min(x$delta, 1L, na.rm = TRUE) == 1,
    vapply(x[settings], are_positions, NA, Inf, 1), is_intact_alphabet(x$alphabet),
    is_core_lists(x$columns),
    if (is_stable_patterns(x)) {
      is.null(x$lower_covers)
    } else {
      is_core_lists(x$lower_covers) && length(x$lower_covers$starts) == length(x$support) + 1
    }
  )
  invisible(x)
}

is_stable_patterns <- function(x) {
  inherits(x, "seqsift_stable_patterns")
}

# Concept numbers as integers; NULL is all of them.
check_concepts <- function(i, x) {
  count <- length(x$support)
  if (is.null(i)) {
    return(seq_len(count))
  }
  if (!is.numeric(i) || anyNA(i) || any(i < 1 | i > count | i != trunc(i))) {
    stop_seqsift(
      "{.arg i} must be concept numbers from 1 to {format_count(count)}, not {describe_value(i)}.",
      "argument"
    )
  }
  as.integer(i)
}

# Calls a cpp_ function that takes a lattice, some of its concepts, `...` and a control.
ask_lattice <- function(question, x, concepts, ...) {
  control <- reading_control()
  run_lattice_core(question(x, concepts - 1L, ..., control))
}

reading_control <- function(frame = rlang::caller_env()) {
  lattice_control(getOption("seqsift.threads", 2), "Reading concepts", frame)
}
