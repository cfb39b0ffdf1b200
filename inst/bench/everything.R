# Times every exported function and method on a small input, a usual one and ten times that, with
# the peak memory of the last two. For the last it gives the longest `pause` in which it cannot be
# interrupted, and its seconds in R's garbage collector (`gc`).
# The worst gaps from a plain pass over the input come first.
# Usage: Rscript everything.R DATA_FOLDER [PATTERN OF SHAPES] [PATTERN OF CALLS] [MOST SECONDS]

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "common.R"))
source(file.path(dirname(script), "everything-shapes.R"))
library(seqsift)
options(cli.progress_show_after = Inf, width = 160)
grDevices::pdf(NULL, 7, 5)

# The methods that every result has. Plots are drawn, not only built.
usual_methods <- function(result) {
  calls <- c(
    "print(%s)", "print(summary(%s))", "tidy(%s)", "as.data.frame(%s)", "glance(%s)",
    "print(plot(%s))"
  )
  sprintf(calls, result)
}
graph_methods <- function(result) {
  sprintf(c("write_dot(%s, tempfile())", "igraph::as.igraph(%s)", "explore_graph(%s)"), result)
}
member_methods <- function(result, row) {
  sprintf(c("members(%s, %s)", "profile_members(%s, %s)"), result, row)
}

reading <- "x <- as_sequences(events, id, state, time, attributes = people, weight = !!weight)"
search <- c(
  "subgroups <- find_subgroups(x, permutations = 0)", "find_subgroups(x, permutations = 19)",
  "score_subgroup(x, flag, permutations = 199)", usual_methods("subgroups"),
  "members(subgroups, 1)",
  "profile <- profile_members(subgroups, 1)", usual_methods("profile"),
  "transitions(subgroups, 1, draws = 199)",
  "predict(subgroups, people)", "print(plot(subgroups, 1))", "print(plot(subgroups, 1, 'graph'))",
  "print(plot(subgroups, type = 'overlap'))", "knitr::knit_print(subgroups)"
)
markov <- c(
  "chain <- fit_markov(x, order = 2)", "fit_markov(x)", usual_methods("chain"),
  graph_methods("chain"),
  "c(logLik(chain), AIC(chain), BIC(chain), nobs(chain))", "predict(chain, x)",
  "simulate(chain, length(x), length = 20)", "stationary_distribution(chain)",
  "transition_matrix(chain, 1)", "print(plot(chain, 'graph'))",
  "simulate_sequences(length(x), 20, length(x$states))"
)
lattice <- c(
  "stable <- stable_patterns(x, top = 20, taxonomy = taxonomy)", "print(stable)",
  "lattice <- pattern_lattice(x, 2, ceiling(length(x) * share), taxonomy)",
  usual_methods("lattice"),
  graph_methods("lattice"), member_methods("lattice", 2), "covers(lattice)",
  "stability(lattice, 1)", "intent(lattice, 1)", "concept_ancestors(lattice, 1)",
  "concept_descendants(lattice, 1)", "find_concepts(lattice, x$states[c(1, 1)])",
  "predict(lattice, x, i = 1:2)"
)
flow <- c(
  usual_methods("graph"), graph_methods("graph"), "members(graph, 1)", "tidy(graph, 'connections')",
  "print(plot(graph, 'layered'))", "episodes <- find_episodes(graph)",
  "find_episodes(graph, method = 'ants')",
  usual_methods("episodes"), "members(episodes, 1)", "validation <- validate_episodes(graph)",
  usual_methods("validation")
)
calls <- list(
  log = c(
    reading, usual_methods("x"), "print(plot(x, 'index'))", "subset(x, flag)", "x[1]",
    "as.list(x)",
    "as_stslist(x)", markov, search, lattice, "graph <- flow_graph(x, at = 1:4)", flow
  ),
  search = c(reading, search),
  lattice = c(reading, lattice),
  stages = c(
    "as_sequences(stages, state = everything())", "graph <- flow_graph(stages)", flow,
    "predict(graph, stages[1:3])"
  ),
  patients = c(
    "read_decision_table(path)", "clusters <- ant_clusters(table[1:9])", usual_methods("clusters"),
    member_methods("clusters", 1), "predict(clusters, fresh)",
    "staged <- cluster_stages(table, list(a = X1:X4, b = X5:kind), outcome, 0.5)",
    usual_methods("staged"),
    "predict(staged, fresh)", "flow_graph(staged)"
  ),
  glucose = c("glucose_bands(readings$level)", "glucose_days(readings, id, time, level)")
)

called <- unlist(lapply(unlist(calls), function(call) all.names(str2lang(call))))
# plot() calls autoplot().
stopifnot(setdiff(getNamespaceExports("seqsift"), "autoplot") %in% called)

arguments <- commandArgs(trailingOnly = TRUE)[-1]
arguments <- replace(c("", "", "60"), seq_along(arguments), arguments)

no_figure <- function(fault) list(seconds = NA, pause = NA, gc = NA, megabytes = NA, fault = fault)

# The seconds of one run, of its longest pause, and of its garbage collections. Each run gets its
# memory from the system: glibc would otherwise recycle the blocks of small inputs only.
run_once <- function(call, data) {
  sink(nullfile())
  on.exit(sink())
  on.exit(setTimeLimit(), add = TRUE)
  probes()$return_freed_memory()
  setTimeLimit(elapsed = as.double(arguments[3]))
  probes()$take_longest_pause()
  collecting <- gc.time()[3]
  began <- Sys.time()
  suppressMessages(eval(str2lang(call), data))
  took <- as.double(Sys.time() - began, units = "secs")
  c(took, probes()$take_longest_pause(), gc.time()[3] - collecting)
}

# The best of up to three runs, or why there is no figure.
measure <- function(call, data, with_memory) {
  run <- function() run_once(call, data)
  tryCatch(
    {
      runs <- matrix(0, 0, 3)
      megabytes <- if (with_memory) peak_megabytes(runs <- rbind(run())) else NA
      # The first run may load a package.
      while (nrow(runs) < 3 && sum(runs[, 1]) < 1.5 / max(nrow(runs), 1)^2) {
        runs <- rbind(runs, run())
      }
      best <- runs[which.min(runs[, 1]), ]
      list(seconds = best[1], pause = best[2], gc = best[3], megabytes = megabytes, fault = "")
    },
    seqsift_error = function(error) no_figure(sub("seqsift_error_", "refused: ", class(error)[1])),
    error = function(error) no_figure(conditionMessage(error)),
    interrupt = function(condition) no_figure("too slow")
  )
}

# A call is left out if it needs the result of one that failed.
measure_round <- function(size, with_memory, shape, chosen) {
  set.seed(1)
  defaults <- list2env(list(taxonomy = NULL, share = 0.02), parent = globalenv())
  data <- list2env(shape$make(size), parent = defaults)
  absent <- character()
  figures <- lapply(chosen, function(call) {
    if (any(all.vars(str2lang(call)) %in% absent)) {
      figure <- no_figure("no input")
    } else {
      figure <- measure(call, data, with_memory)
    }
    if (nzchar(figure$fault) && grepl(" <- ", call)) absent <<- c(absent, sub(" .*", "", call))
    list2DF(figure)
  })
  c(do.call(rbind, figures), list(data = data))
}

# Steep growth may be the machine's drift, so those calls run five more times at each size, in turn.
measure_steep_again <- function(rounds, chosen) {
  is_steep <- rounds$tenfold$seconds > 12 * rounds$usual$seconds & rounds$tenfold$seconds < 5
  for (at in rep(which(is_steep), each = 5)) {
    rounds <- lapply(rounds, function(round) {
      run <- run_once(chosen[at], round$data)
      if (run[1] < round$seconds[at]) {
        round$seconds[at] <- run[1]
        round$pause[at] <- run[2]
        round$gc[at] <- run[3]
      }
      round
    })
  }
  rounds
}

shape_figures <- function(name) {
  shape <- shapes[[name]]
  chosen <- calls[[shape$calls]]
  wanted <- grepl(arguments[2], chosen)
  for (at in rev(grep(" <- ", chosen))) {
    needed <- unlist(lapply(chosen[wanted], function(call) all.vars(str2lang(call))))
    wanted[at] <- wanted[at] || sub(" .*", "", chosen[at]) %in% needed
  }
  chosen <- chosen[wanted]
  if (length(chosen) == 0) {
    return(NULL)
  }
  small <- measure_round(shape$sizes[1], FALSE, shape, chosen)
  sizes <- c(usual = 1, tenfold = 10) * shape$sizes[2]
  rounds <- measure_steep_again(lapply(sizes, measure_round, TRUE, shape, chosen), chosen)
  usual <- rounds$usual
  tenfold <- rounds$tenfold
  codes <- sample(8L, tenfold$data$rows, TRUE)
  data.frame(
    shape = name, call = sub("^\\w+ <- ", "", chosen), cells = tenfold$data$rows,
    small = small$seconds, usual = usual$seconds, tenfold = tenfold$seconds,
    usual_mb = usual$megabytes, tenfold_mb = tenfold$megabytes,
    pause = tenfold$pause, gc = tenfold$gc, growth = tenfold$seconds / usual$seconds,
    passes = tenfold$seconds / seconds(tabulate(codes)), fault = tenfold$fault
  )
}

# Compiled here, once for all shapes.
invisible(probes())
# Each shape has a process of its own, so that none inherits the heap of another.
figures <- do.call(rbind, lapply(grep(arguments[1], names(shapes), value = TRUE), function(name) {
  result <- parallel::mccollect(parallel::mcparallel(list(shape_figures(name))))[[1]]
  if (!is.list(result)) stop("The process for ", name, " failed. ", result)
  result[[1]]
}))
report(figures[order(-figures$passes), ], "everything")
