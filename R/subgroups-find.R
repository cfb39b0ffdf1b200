#' Find subgroups with exceptional transitions
#'
#' Searches descriptions such as `age >= 43 & gender == "F"` for groups of sequences whose Markov
#' chain, of any order up to `max_order`, differs from the others'. A search finds something even in
#' noise, so every subgroup gets a p-value that allows for the search.
#'
#' @param x A sequences object, from [as_sequences()].
#' @param by The attributes to search, in tidyselect syntax. The default is all but those that
#'   [as_sequences()] reported, such as free text. `.length`, the number of observations, is
#'   searched only when named.
#' @param measure A string: `"contrast"`, `"aic"`, `"bic"`, `"aicc"`, `"wd"`, `"wrl"` or `"tv"`.
#' @param max_order A whole number from 1 to 30: the highest order tried.
#' @param start `TRUE` to also try a first-order chain with its own distribution of first states. It
#'   has no effect on `"wrl"` and `"tv"`.
#' @param width A whole number: how many subgroups of each level are refined. `Inf` tries all.
#' @param depth A whole number from 1 to 10: the most refinements in a description. An interval
#'   takes two.
#' @param top A whole number, or `Inf`: the most subgroups to report.
#' @param min_size A number: the smallest subgroup, as a share of the sequences if below 1, else as
#'   a count. Under `"contrast"` the rest must be as large too.
#' @param bins A whole number from 2 to 10,000. Numbers, dates and ordered factors are cut between
#'   the neighbouring values nearest to the `bins` quantiles of the group being refined.
#' @param diverse `TRUE` to keep variants of one finding out of the beam and the results.
#' @param permutations A whole number of shuffles, 0 for no p-values, or `NULL` to go by the size of
#'   the data; see Significance.
#' @param threads A whole number. Results do not depend on it.
#' @param max_overlap A number from 0 to 1: with `diverse`, the largest Jaccard index between the
#'   members of two reported subgroups.
#' @param ... Must be empty.
#'
#' @section Measures:
#' * `"contrast"` is the AIC gain of one chain for the subgroup and one for the rest over a single
#'   chain of the same order, at the order where that gain is largest. A subgroup and its complement
#'   are one finding; where the search meets both, it reports the smaller.
#' * `"aic"`, `"bic"` and `"aicc"` compare the subgroup's best chain with the best chain of the
#'   whole data, which may have another order. They favour small groups when that order is high.
#'   `"aicc"` is undefined, and the group is skipped, unless its observations exceed the whole
#'   data's parameters by more than one; just above that point the quality explodes.
#' * `"wd"` (weighted divergence) is the same log-likelihood gain with no penalty.
#' * `"wrl"` (weighted relative likelihood) is how much better or worse than average the whole
#'   data's chain fits the subgroup.
#' * `"tv"` (total variation) sums the absolute differences from the whole data's probabilities,
#'   each weighted by the subgroup's count of its context.
#'
#' A positive quality is not evidence under any measure; only the p-value is. `vignette("methods")`
#' has the formulas.
#'
#' @section Significance:
#' The attribute rows are shuffled among sequences of similar length and weight, and the whole
#' search is run again. The p-value is the share of shuffles, counting the data as one, whose best
#' subgroup is at least as good. A subgroup beats chance at 0.05 or less. If people have several
#' sequences, give [as_sequences()] a `cluster`, or the p-values will be too small. `.length` has to
#' be shuffled across lengths, which makes p-values approximate when it is searched.
#'
#' By default there are 199 shuffles while observations times searched attributes is at most 10
#' million, 99 up to 25 million, 39 up to 100 million and 19 above. They run on a
#' `future::plan()` when one is set, with the same result.
#'
#' @section Limits:
#' A search that could meet more than 20 million subgroups is refused, as is an order that could
#' need more than 200 million counts.
#'
#' @return A `seqsift_subgroups` object; see [seqsift_subgroups] for its table and methods.
#' @references Schouten, R. M., Bueno, M. L. P., Duivesteijn, W. and Pechenizkiy, M. (2022). Mining
#'   sequences with exceptional transition behaviour of varying order using quality measures based
#'   on information-theoretic scoring functions. *Data Mining and Knowledge Discovery* 36, 379-413.
#' @seealso [score_subgroup()] tests one subgroup chosen beforehand. [transitions()] shows how a
#'   subgroup differs.
#' @examples
#' set.seed(1)
#' x <- simulate_sequences(states = 3, attributes = 5)
#' subgroups <- find_subgroups(x, top = 5)
#' subgroups
#' members(subgroups, 1)
#' @export
find_subgroups <- function(x, by, measure = "contrast", max_order = 4, start = FALSE, width = 25,
                           depth = 3, top = 20, min_size = 0.1, bins = 4, diverse = TRUE,
                           permutations = NULL, threads = getOption("seqsift.threads", 2),
                           max_overlap = 0.7, ...) {
  check_no_dots(...)
  check_sequences(x)
  unlimited <- .Machine$integer.max
  settings <- c(model_settings(x, measure, max_order, start), list(
    width = min(check_number(width, min = 1, whole = TRUE), unlimited),
    depth = check_count(depth, max = 10),
    top = min(check_number(top, min = 1, whole = TRUE), unlimited),
    min_size = smallest_size(min_size, length(x$lengths), measure),
    bins = check_count(bins, min = 2, max = 10000),
    diverse = check_flag(diverse),
    max_overlap = check_number(max_overlap, 0, 1),
    given = FALSE
  ))
  attributes <- encode_attributes(searched_attributes(x, rlang::enquo(by)), threads)
  check_search_size(attributes, settings, length(x$lengths))
  settings$by <- names(attributes)
  run_search(
    x, attributes, settings, permutations, threads,
    loose = which(names(attributes) == ".length"),
    describe = function(conditions) describe_conditions(conditions, attributes)
  )
}

measures <- c("contrast", "aic", "bic", "aicc", "wd", "wrl", "tv")

model_settings <- function(x, measure, max_order, start) {
  settings <- list(
    measure = check_choice(measure, measures), max_order = check_order(max_order, x),
    start = check_flag(start)
  )
  check_transitions(x)
  settings
}

smallest_size <- function(min_size, sequences, measure) {
  check_number(min_size, min = 0)
  # 0.07 * 100 is just above 7 in floating point.
  size <- max(1, ceiling(if (min_size < 1) min_size * sequences - 1e-9 else min_size))
  most <- if (measure == "contrast") sequences %/% 2 else sequences - 1
  if (size > most) {
    stop_seqsift(c(
      "{.arg min_size} asks for {format_count(size)} of {format_count(sequences)} sequences, which
       leaves too few to compare with.",
      i = if (most > 0) "Use at most {format_count(most)}." else "A search needs several sequences."
    ), "argument")
  }
  size
}

candidate_limit <- 2e7

check_search_size <- function(attributes, settings, sequences) {
  conditions <- sum(vapply(attributes, function(attribute) {
    cuts <- length(attribute$values) - 1
    if (attribute$ordered) cuts <- min(cuts, settings$bins - 1) else if (cuts > 1) cuts <- cuts + 1
    2 * max(cuts, 1)
  }, 0))
  # Where all of a level is refined, each subgroup is reached once by each of its conditions.
  by_level <- Reduce(
    function(before, level) min(before * conditions / level, settings$width * conditions),
    seq_len(settings$depth), 1,
    accumulate = TRUE
  )
  candidates <- min(sum(by_level), 2^sequences)
  if (candidates > candidate_limit) {
    stop_seqsift(c(
      "This search could meet about {format_count(signif(candidates, 2))} subgroups, and the limit
       is {format_count(candidate_limit)}.",
      i = "Lower {.arg width}, {.arg depth} or {.arg bins}, or name fewer attributes in {.arg by}."
    ), "limit")
  }
}

# What the core needs for a search, and all that a worker is sent. `portable` is for tests.
search_problem <- function(x, attributes, settings, portable = FALSE) {
  settings$measure <- match(settings$measure, measures)
  c(settings, list(
    sequences = unclass(x)[c("codes", "lengths", "states")], weights = scaled_weights(x),
    codes = lapply(attributes, `[[`, "codes"),
    levels = lengths(lapply(attributes, `[[`, "values")),
    ordered = vapply(attributes, `[[`, NA, "ordered"), portable = portable
  ))
}

# Searches, tests and assembles the result. `loose` are the attributes to shuffle across strata.
run_search <- function(x, attributes, settings, permutations, threads, loose, describe) {
  permutations <- permutation_count(permutations, length(x$codes) * as.double(length(attributes)))
  problem <- search_problem(x, attributes, settings)
  found <- search_subgroups(problem, threads)
  test <- if (permutations > 0 && any(is.finite(found$quality))) {
    # Higher orders served only to choose this one, and to describe the findings.
    problem$max_order <- found$depth
    permutation_test(problem, permutation_design(x, loose), permutations, threads)
  }
  ranked <- order(-found$quality)
  ranked <- ranked[is.finite(found$quality[ranked])]
  table <- list(
    rank = seq_along(ranked),
    description = vapply(found$conditions[ranked], describe, ""),
    size = found$size[ranked],
    share = found$size[ranked] / length(x$lengths),
    order = found$order[ranked],
    quality = found$quality[ranked],
    p_value = cummax(p_values(found$statistic[ranked], test$best))
  )
  if (settings$measure == "contrast") table$differs_at <- found$differs_at[ranked]
  if (settings$start) table$start <- found$start[ranked]
  new_subgroups(list2DF(table), found$members[ranked], x, settings, found, test)
}

search_subgroups <- function(problem, threads) {
  control <- core_control(threads, "Searching")
  run_core(cpp_search_subgroups(problem, control))
}
