control <- list(threads = 2L, report = function(done, total) NULL)

test_that("dissimilarities of mixed, incomplete rows match the reference", {
  withr::local_seed(1)
  for (distance in c("gower", "euclidean")) {
    features <- random_features(23)
    found <- cpp_dissimilarities(
      encode_features(features, feature_scales(features), distance), control
    )
    expected <- outer(1:23, 1:23, Vectorize(function(i, j) {
      reference_dissimilarity(features, i, j, distance)
    }))
    expected[is.nan(expected)] <- mean(expected[upper.tri(expected)], na.rm = TRUE)
    expect_equal(found, expected, tolerance = 1e-5)
  }
})

test_that("the three views match the reference, and are symmetric", {
  withr::local_seed(2)
  d <- unname(as.matrix(stats::dist(matrix(stats::rnorm(110 * 6), 110))))
  for (kind in ant_views) {
    view <- matrix(as.integer(cpp_ant_view(d, kind, 12L, control)), 110)
    expect_lt(max(abs(view / 255 - reference_view(d, kind, 12))), 0.0021)
    expect_identical(view, t(view))
  }
})

test_that("every item ends in a cell of its own, and heaps are read by weighted single link", {
  withr::local_seed(3)
  d <- as.matrix(stats::dist(iris[1:4]))
  for (radius in c(3, 5, 10)) {
    colony <- colony_settings(150, cluster_settings(moves = 5e4, radius = radius))
    run <- ant_colonies(d, "neighbours", 1, colony, 1)$neighbours[[1]]
    expect_identical(anyDuplicated(run[, 1:2]), 0L)
    expect_true(all(run[, 1:2] >= 0 & run[, 1:2] < colony$side))
    expect_identical(run[, 3], reference_heaps(run[, 1], run[, 2], colony$side, radius))
  }
})

test_that("a colony depends on its draw number alone", {
  views <- list(cpp_ant_view(as.matrix(stats::dist(iris[1:4])), "plain", 0L, control))
  colony <- colony_settings(150, cluster_settings(moves = 1e4))
  all <- run_ant_colonies(1:4, views, colony, 7, 2)
  expect_identical(run_ant_colonies(3:4, views, colony, 7, 1), all[3:4])
  expect_false(identical(all[[1]], all[[2]]))
})

test_that("the consensus is average linkage on co-membership", {
  withr::local_seed(4)
  truth <- rep(1:4, each = 15)
  heaps <- replicate(5, replace(truth, sample(60, 8), sample(5, 8, TRUE)), simplify = FALSE)
  apart <- Reduce(`+`, lapply(heaps, function(heap) outer(heap, heap, `!=`))) / 5
  expected <- stats::cutree(stats::hclust(stats::as.dist(apart), "average"), h = 0.5)
  expect_identical(unname(consensus_cuts(heaps, 0.5)[[1]]), expected)
})

test_that("a group that each colony splits in its own way survives the consensus", {
  withr::local_seed(8)
  truth <- rep(1:3, c(300, 240, 60))
  d <- as.matrix(stats::dist(10 * truth + stats::runif(600)))
  heaps <- replicate(5, replace(truth, 541:600, 2 + sample(3, 60, TRUE)), simplify = FALSE)
  expect_identical(consensus_labels(heaps, d), truth)
})

test_that("strays join their neighbours, and a small distinct group stays", {
  position <- c(seq(0, 1, length.out = 200), 5 + 1:6 / 10)
  labels <- replace(rep(1:2, c(200, 6)), c(1:6 * 30, 7), c(rep(3L, 6), 4L))
  expect_identical(absorb_strays(labels, as.matrix(stats::dist(position))), rep(1:2, c(200, 6)))
})

test_that("silhouettes match the cluster package", {
  skip_if_not_installed("cluster")
  d <- stats::dist(iris[1:4])
  labels <- as.integer(iris$Species)
  expected <- cluster::silhouette(labels, d)[, "sil_width"]
  expect_equal(silhouette_widths(labels, as.matrix(d)), unname(expected))
})

test_that("agreement counts split heaps as found, and merged heaps as not", {
  labels <- rep(1:2, c(6, 4))
  heaps <- list(rep(1:3, c(3, 3, 4)), rep(1, 10))
  expect_equal(colony_agreement(labels, heaps), rbind(c(1, 1), c(0.6, 0)))
})

test_that("refinement moves misplaced rows and dissolves a split, with missing values too", {
  withr::local_seed(5)
  truth <- rep(1:2, each = 100)
  shared <- stats::rnorm(200, sd = 2)
  numbers <- list(shared + stats::rnorm(200, sd = 0.3), shared + 3 * truth, stats::rnorm(200))
  numbers[[3]][1:40 * 5] <- NA
  start <- replace(truth + 2L * (truth == 1 & shared > 0), 101:105, 1L)
  refined <- refine_by_mixture(list(start), mixture_columns(list(numbers = numbers)), 1)
  expect_equal(adjusted_rand(refined$labels[[1]], truth), 1)
})

test_that("a refinement that regroups the rows for the worse is undone", {
  truth <- rep(1:2, each = 40)
  d <- as.matrix(stats::dist(10 * truth + sin(1:80)))
  chosen <- function(refined) {
    refine <- function(partitions) list(labels = list(refined), plausible = TRUE)
    choose_view(list(list(truth)), d, refine)$labels
  }
  expect_identical(chosen(rep(1:2, 40)), truth)
  expect_identical(chosen(replace(truth, 41, 1L)), replace(truth, 41, 1L))
})

test_that("the score of one cluster is the Gaussian likelihood of the observed values", {
  withr::local_seed(6)
  x <- stats::rnorm(300)
  y <- replace(x + stats::rnorm(300, sd = 0.7), 1:60, NA)
  columns <- mixture_columns(list(numbers = list(x, y)))
  standard <- function(v) v / sqrt(mean((v - mean(v, na.rm = TRUE))^2, na.rm = TRUE))
  fits <- list(stats::lm(standard(x) ~ 1), stats::lm(standard(y) ~ x))
  expected <- sum(vapply(fits, stats::logLik, 0)) + 540 * log(2 * pi) / 2 - 5 * log(300) / 2
  score <- cpp_refine_partitions(columns, list(rep(1L, 300)), control)[[1]]$score
  expect_equal(score, expected, tolerance = 1e-3)
})

test_that("votes are those of the nearest rows, weighted by nearness", {
  withr::local_seed(7)
  labels <- sample(4L, 200, TRUE)
  d <- matrix(replace(stats::runif(200 * 30), sample(6000, 500), NA), 200)
  for (voters in c(1L, 15L, 500L)) {
    expected <- apply(d, 2, function(column) {
      nearest <- utils::head(order(column, na.last = NA), voters + 1)
      weights <- max(column[nearest]) - column[nearest]
      unname(which.max(tapply(weights, factor(labels[nearest], 1:4), sum)))
    })
    expect_identical(vote_of(d, labels, voters), expected)
  }
})

test_that("a wide mixture does not depend on threads, or on which part a column is in", {
  withr::local_seed(8)
  truth <- rep(1:2, 30)
  numbers <- replicate(400, replace(stats::rnorm(60, truth), sample(60, 5), NA), simplify = FALSE)
  categories <- replicate(150, as.double(stats::rbinom(60, 2, truth / 3)), simplify = FALSE)
  refined <- function(numbers, categories, threads) {
    columns <- list(numbers = numbers, categories = categories)
    cpp_refine_partitions(columns, list(replace(truth, 1:6, 1L)), core_control(threads, ""))[[1]]
  }
  one <- refined(numbers, categories, 1)
  expect_identical(one$labels, truth)
  expect_identical(refined(numbers, categories, 3), one)
  expect_equal(refined(sample(numbers), sample(categories), 2), one)
})
