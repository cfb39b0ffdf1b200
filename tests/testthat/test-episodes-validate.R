test_that("each case is what the graphs of the two parts give", {
  set.seed(1)
  data <- random_stages(40, 3, 4, missing = 0.1)
  weight <- sample(3, 40, TRUE)
  validation <- validate_episodes(flow_graph(data, weight = weight), 4, norm = "min", top = 5)
  expect_identical(tabulate(validation$fold), rep(10L, 4))
  cases <- tidy(validation, "episodes")
  expect_true(anyNA(cases$actual))
  for (fold in 1:4) {
    held <- validation$fold == fold
    found <- tidy(find_episodes(flow_graph(data[!held, ], weight = weight[!held]), "min", top = 5))
    mine <- cases[cases$fold == fold, ]
    expect_identical(list(mine$episode, mine$predicted), list(found$episode, found$score))
    count <- function(nodes) {
      inside <- lapply(nodes, function(node) data[[node[1]]] %in% node[2])
      sum(weight[Reduce(`&`, inside, held)])
    }
    expected <- vapply(strsplit(mine$episode, " -> "), function(parts) {
      nodes <- strsplit(parts, "=")
      certainty <- function(at) count(nodes[at - 1:0]) / count(nodes[at - 1])
      steps <- vapply(seq_along(nodes)[-1], certainty, 0)
      c(min(steps), count(nodes) / count(nodes[1]))
    }, c(0, 0))
    expect_equal(rbind(mine$actual, mine$observed), replace(expected, is.nan(expected), NA))
  }
  overall <- glance(validation)
  expect_equal(overall$difference, mean(cases$actual - cases$predicted, na.rm = TRUE))
  expect_equal(overall$observed_difference_sd, stats::sd(cases$observed - cases$predicted, TRUE))
  expect_identical(sum(tidy(validation)$undefined), sum(is.na(cases$actual)))
})

test_that("folds follow the seed, on any threads, and episodes pass on their settings", {
  graph <- flow_graph(myoma_clusters)
  run <- function(x, ..., seed = 1) {
    set.seed(seed)
    validate_episodes(x, 3, ...)
  }
  first <- run(graph, method = "ants", iterations = 5)
  expect_identical(run(myoma_clusters, method = "ants", iterations = 5, threads = 1), first)
  expect_false(identical(run(graph, seed = 2)$fold, first$fold))
  episodes <- find_episodes(graph, "max", top = 9)
  expect_identical(run(episodes, top = 2), run(graph, norm = "max", top = 2))
})

test_that("clusters are made again without the held-out rows", {
  set.seed(2)
  group <- rep(c(0, 10), c(36, 24))
  data <- data.frame(x = group + stats::rnorm(60), y = group + stats::rnorm(60), end = group > 0)
  stages <- cluster_stages(data, list(before = x, after = y), end, moves = 5e4, colonies = 1)
  graph <- flow_graph(stages)
  expect_identical(tidy(graph), tidy(flow_graph(stages$table)))
  expect_equal(predict(graph, data.frame(x = c(0, 10))), diag(2), ignore_attr = TRUE)
  halves <- split_flow_graph(graph, 3L * 1:20, 1)
  expect_identical(halves$training$origin$clusters$id, which(seq_len(60) %% 3 != 0))
  expect_identical(halves$held_out$total, 20)
  cases <- tidy(validate_episodes(stages, 3), "episodes")
  expect_identical(unique(c(cases$predicted, cases$actual, cases$observed)), 1)
})

test_that("folds on workers equal the local ones", {
  skip_on_cran()
  skip_if_not_installed("future")
  run <- function() {
    set.seed(1)
    list(validate_episodes(myoma_clusters, 3, method = "ants", iterations = 5), stats::runif(1))
  }
  local <- run()
  before <- future::plan("multisession", workers = 2)
  on.exit(future::plan(before))
  expect_identical(run(), local)
})

test_that("a person's sequences share a fold", {
  set.seed(3)
  data <- cbind(random_stages(30, 2, 2), person = rep(1:10, 3))
  fold <- validate_episodes(flow_graph(as_sequences(data, state = s1:s2, cluster = person)), 5)$fold
  expect_identical(fold, rep(fold[1:10], 3))
})

test_that("fuzzy graphs and empty results print and plot", {
  set.seed(4)
  fuzzy <- validate_episodes(flow_graph(random_memberships(40, 3, 2)), 2)
  expect_output(print(fuzzy), "2-fold validation")
  expect_output(print(summary(fuzzy)), "Mean actual")
  expect_identical(nrow(ggplot2::layer_data(plot(fuzzy), 2)), 2L * nrow(fuzzy$cases))
  empty <- validate_episodes(myoma_clusters, 2, min_support = 500)
  expect_output(print(empty), "No fold")
  expect_identical(glance(empty)$episodes, 0L)
  expect_identical(nrow(ggplot2::layer_data(plot(empty), 2)), 0L)
})

test_that("a table of frequencies gets a warning", {
  graph <- flow_graph(as.data.frame(datasets::Titanic), weight = Freq)
  expect_warning(validate_episodes(graph, 2), class = "seqsift_warning_frequencies")
})

test_that("bad arguments get classed errors", {
  for (bad in list(list(folds = 1), list(folds = 219), list(nrom = "min"), list(top = 0))) {
    arguments <- c(list(myoma_clusters), bad)
    expect_error(do.call(validate_episodes, arguments), names(bad), class = "seqsift_error")
  }
  expect_error(validate_episodes(1:3), class = "seqsift_error_argument")
})
