#' Test episodes on held-out rows
#'
#' Shuffles the rows into folds. For each fold, finds episodes in the graph of the other rows, and
#' then measures them in the graph of the fold. When the stages came from [cluster_stages()], the
#' features are scaled and clustered again without the fold, whose rows are then assigned to those
#' clusters.
#'
#' The `predicted` score is compared with two held-out figures:
#'
#' * `actual` is the same norm over the held-out branches. It is undefined when a coefficient would
#'   divide by a node that no held-out row reached.
#' * `observed` is the share of held-out rows in the first node that took the whole episode, and is
#'   undefined when that node is empty. For coverage it is the share of the last node, and for
#'   strength the share of the fold.
#'
#' Means leave out the undefined cases, which are counted. A negative difference says that the
#' scores promise too much.
#'
#' A row goes to one fold with all of its weight, so expand a table of frequencies to a row for each
#' person first. Sequences of one `cluster` share a fold. Folds follow [set.seed()], and run on the
#' `future` plan when one is set.
#'
#' @param x A result of [flow_graph()] or [cluster_stages()], a data frame of stage columns, or a
#'   result of [find_episodes()], whose settings are then used.
#' @param folds A whole number, from 2 to the number of rows.
#' @param ... For `validate_episodes()`, settings of [find_episodes()] such as `norm` and `top`.
#'   Otherwise must be empty.
#' @inheritParams find_episodes
#' @return A `seqsift_validation` object. `tidy()` gives a data frame with a row for each length:
#'
#'   * `length`, and `episodes`, the number of cases over all folds;
#'   * `predicted`, `actual` and `observed`: means;
#'   * `difference`, `difference_sd` and `undefined`: the mean and standard deviation of `actual`
#'     minus `predicted`, and the number of cases without an `actual`;
#'   * `observed_difference`, `observed_difference_sd` and `observed_undefined`: the same for
#'     `observed`.
#'
#'   `glance()` gives those figures over all lengths. `tidy(x, "episodes")` gives every case:
#'   `fold`, `episode`, `length`, `predicted`, `actual`, `observed` and the held-out `support`. The
#'   field `fold` has the fold of each row. `plot()` sets the held-out figures against the predicted
#'   ones.
#' @inherit myoma_clusters references
#' @examples
#' set.seed(1)
#' validation <- validate_episodes(flow_graph(myoma_clusters), top = 10)
#' validation
#' plot(validation)
#' @export
validate_episodes <- function(x, folds = 10, ..., threads = getOption("seqsift.threads", 2)) {
  settings <- check_episode_options(...)
  if (inherits(x, "seqsift_episodes")) {
    settings <- c(settings, check_episodes(x)$settings[setdiff(names(x$settings), names(settings))])
    x <- x$graph
  }
  if (inherits(x, "seqsift_stages") || is.data.frame(x)) x <- flow_graph(x)
  check_flow_graph(x)
  check_has_rows(x, "to split into folds")
  check_count(threads, max = 1024)
  fold <- assign_folds(x, folds)
  warn_frequency_table(x)
  # A search of no rows finds faulty settings before any fold is clustered.
  settings <- rlang::exec(find_episodes, copy_flow_rows(x, integer()), !!!settings)$settings
  x$attributes <- list2DF(nrow = length(fold))
  seeds <- sample.int(.Machine$integer.max, folds)
  cases <- map_draws(
    folds, validate_folds,
    graph = x, fold = fold, settings = settings, seeds = seeds, threads = threads
  )
  new_result("validation", cases = do.call(rbind, cases), fold = fold, settings = settings)
}

check_episode_options <- function(...) {
  options <- list(...)
  known <- rlang::names2(options) %in% setdiff(names(formals(find_episodes)), c("graph", "..."))
  rlang::exec(check_no_dots, !!!options[!known])
  options
}

# Held-out rows of such a table are paths that the other rows never take.
warn_frequency_table <- function(graph) {
  if (graph$row_weight <= 1 || is_fuzzy(graph) || any(graph$weight != round(graph$weight))) {
    return()
  }
  paths <- lapply(graph$columns, function(column) utils::head(as.integer(column), 5000))
  if (!anyDuplicated(list2DF(paths))) {
    warn_seqsift(c(
      "The rows look like a table of frequencies, and each goes to one fold with all its weight.",
      i = "If they are, give each person a row: {.code data[rep(seq_len(nrow(data)), n), ]}."
    ), "frequencies")
  }
}

assign_folds <- function(graph, folds) {
  # Units are numbered in the order in which they first occur.
  unit <- if (!is.null(graph$cluster)) match(graph$cluster, unique(graph$cluster))
  units <- if (is.null(unit)) length(graph$id) else max(unit, 0)
  if (units < 2) stop_seqsift("Validation needs at least two people.", "input")
  fold <- cpp_deal_folds(units, check_count(folds, min = 2, max = units), draw_seed())
  if (is.null(unit)) fold else fold[unit]
}

validate_folds <- function(draws, graph, fold, settings, seeds, threads) {
  bar <- cli::cli_progress_bar("Validating folds", total = length(draws), current = FALSE)
  held <- split_by_number(seq_along(fold), fold, length(seeds))
  # Each thread searches folds of its own. Only plain crisp folds share the rows of the graph.
  is_light <- !is_fuzzy(graph) && is.null(graph$origin$clusters)
  batches <- unname(split(draws, (seq_along(draws) - 1) %/% (threads * if (is_light) 8 else 1)))
  do.call(c, lapply(batches, function(batch) {
    searches <- lapply(batch, function(draw) {
      with_fold_seed(seeds[draw], {
        graphs <- split_flow_graph(graph, held[[draw]], threads)
        c(episode_search(graphs$training, settings), graphs["held_out"])
      })
    })
    found <- run_searches(searches, threads)
    cli::cli_progress_update(length(batch), id = bar)
    Map(measure_episodes, found, lapply(searches, `[[`, "held_out"), batch, list(settings))
  }))
}

# Makes a fold the same on any worker, and leaves the caller's generator as it was.
with_fold_seed <- function(seed, code) {
  saved <- globalenv()[[".Random.seed"]]
  if (!is.null(saved)) on.exit(assign(".Random.seed", saved, globalenv()))
  set.seed(seed, "Mersenne-Twister", "Inversion", "Rejection")
  code
}

# Two graphs with the same nodes. `held` are row numbers, in order.
split_flow_graph <- function(graph, held, threads) {
  clusters <- graph$origin$clusters
  if (is.null(clusters)) {
    return(list(
      training = drop_flow_rows(graph, held, threads),
      held_out = copy_flow_rows(graph, held, threads)
    ))
  }
  check_stages_result(clusters, "x")
  check_intact(
    "flow_graph", "x", length(clusters$id) == graph$size, graph$stages %in% names(clusters$table)
  )
  fit <- refit_stages(clusters, seq_len(graph$size)[-held], threads)
  assigned <- predict(fit, clusters$data[held, , drop = FALSE], threads = threads)
  training <- stages_graph(fit, graph$stages, graph$weight[-held], threads)
  columns <- Map(match_nodes, assigned[graph$stages], list(training), seq_along(graph$stages))
  list(training = training, held_out = count_flow(training, columns, graph$weight[held], threads))
}

# The core counts the other rows of a crisp graph where they are.
drop_flow_rows <- function(graph, rows, threads) {
  if (is_fuzzy(graph)) {
    return(copy_flow_rows(graph, seq_len(graph$size)[-rows], threads))
  }
  graph$left_out <- rows
  count_flow(graph, graph$columns, graph$weight, threads)
}

copy_flow_rows <- function(graph, rows, threads = 1) {
  columns <- if (is_fuzzy(graph)) {
    lapply(graph$columns, function(degrees) degrees[rows, , drop = FALSE])
  } else {
    run_core(cpp_take_stage_rows(graph$columns, rows, core_control(threads, "Copying rows")))
  }
  graph[c("id", "attributes", "cluster")] <- list(rows, list2DF(nrow = length(rows)), NULL)
  count_flow(graph, columns, graph$weight[rows], threads)
}

measure_episodes <- function(found, held_out, fold, settings) {
  ends <- path_ends(found$paths)
  support <- found$held_out_support
  flows <- list(from = ends$first, to = ends$last, count = support)
  observed <- flow_coefficient(held_out, flows, settings$coefficient)
  list2DF(list(
    fold = rep(fold, length(support)), episode = describe_paths(held_out, found$paths),
    length = lengths(found$paths), predicted = found$score,
    actual = score_paths(held_out, found$paths, settings),
    observed = replace(observed, is.nan(observed), NA), support = support
  ))
}

check_validation <- function(x, arg = rlang::caller_arg(x)) {
  check_result(x, "validation", "validate_episodes", c("cases", "fold", "settings"), arg)
  figures <- c("length", "predicted", "actual", "observed")
  check_intact(
    "validate_episodes", arg,
    is_table(x$cases, numbers = figures), are_positions(x$cases$length, Inf),
    are_amounts(x$cases$predicted), length(x$fold) > 0, are_positions(x$fold, Inf),
    has_episode_settings(x$settings)
  )
  invisible(x)
}

# A row of figures for each level of the factor `group`.
validation_figures <- function(cases, group) {
  by_group <- function(values, statistic) {
    known <- !is.na(values)
    figures <- vapply(split(values[known], group[known]), statistic, 0, USE.NAMES = FALSE)
    replace(figures, is.nan(figures), NA)
  }
  compare <- function(values, prefix) {
    difference <- values - cases$predicted
    figures <- list(
      by_group(difference, mean), by_group(difference, stats::sd),
      tabulate(group[is.na(values)], nlevels(group))
    )
    stats::setNames(figures, paste0(prefix, c("difference", "difference_sd", "undefined")))
  }
  data.frame(
    episodes = tabulate(group, nlevels(group)),
    lapply(cases[c("predicted", "actual", "observed")], by_group, mean),
    compare(cases$actual, ""), compare(cases$observed, "observed_")
  )
}

#' @rdname validate_episodes
#' @param type A string: `"lengths"` or `"episodes"`.
#' @export
tidy.seqsift_validation <- function(x, type = "lengths", ...) {
  check_no_dots(...)
  cases <- check_validation(x)$cases
  if (check_choice(type, c("lengths", "episodes")) == "episodes") {
    return(cases)
  }
  cbind(length = sort(unique(cases$length)), validation_figures(cases, factor(cases$length)))
}

#' @export
glance.seqsift_validation <- function(x, ...) {
  cases <- tidy(x, "episodes", ...)
  cbind(folds = max(x$fold), validation_figures(cases, factor(rep(1, nrow(cases)), 1)))
}

describe_validation <- function(x) {
  paste0(max(x$fold), "-fold validation of episodes by ", describe_episode_score(x$settings))
}

# The figures against one held-out measure, under headings short enough to print.
validation_block <- function(table, measure) {
  prefix <- if (measure == "observed") "observed_"
  columns <- paste0(prefix, c("difference", "difference_sd", "undefined"))
  cbind(
    table[c("length", "episodes", "predicted", measure)],
    stats::setNames(table[columns], c("difference", "sd", "undefined"))
  )
}

validation_blocks <- function(x) {
  table <- tidy(x)
  list(
    `The same score on held-out rows` = validation_block(table, "actual"),
    `The share of held-out rows that took the whole episode` = validation_block(table, "observed")
  )
}

#' @export
print.seqsift_validation <- function(x, ...) {
  blocks <- validation_blocks(x)
  print_text(describe_validation(x))
  if (nrow(x$cases) == 0) {
    print_text("No fold had an episode. Lower `min_support` to find some.")
    return(invisible(x))
  }
  for (name in names(blocks)) {
    print_text(name, ":")
    print_table(blocks[[name]])
  }
  invisible(x)
}

#' @export
summary.seqsift_validation <- function(object, ...) {
  overall <- glance(object, ...)
  facts <- list(
    Rows = format_count(length(object$fold)), `Episodes tested` = format_count(overall$episodes),
    `Mean predicted` = signif(overall$predicted, 3), `Mean actual` = signif(overall$actual, 3),
    `Mean observed` = signif(overall$observed, 3)
  )
  new_summary(describe_validation(object), facts, validation_blocks(object))
}
