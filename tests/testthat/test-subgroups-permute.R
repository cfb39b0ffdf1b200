test_that("a planted subgroup beats chance, with the smallest p-value possible", {
  set.seed(1)
  found <- find_subgroups(simulate_sequences(states = 3, attributes = 4))
  table <- tidy(found)
  expect_equal(table$p_value[1], 1 / 200)
  expect_equal(table$p_value, (1 + colSums(outer(found$test$best, table$quality, ">="))) / 200)
  expect_equal(table$p_value <= 0.05, table$quality > glance(found)$threshold)
})

test_that("p-values are uniform when attributes only change lengths, weights or cluster sizes", {
  set.seed(2)
  p_value <- function(design) {
    group <- rep(c(TRUE, FALSE), c(20, 40))
    person <- if (design == "cluster") rep(1:20, each = 3) else 1:60
    lengths <- sample(20:40, 60, TRUE) + (design == "length") * group * 15L
    stay <- stats::runif(60, 0.2, 0.8)[person]
    codes <- cumsum(stats::runif(sum(lengths)) > rep(stay, lengths)) %% 2L + 1L
    x <- new_sequences(
      codes, lengths, c("a", "b"),
      attributes = data.frame(group = group[match(person, person)]),
      weight = if (design == "weight") stats::runif(60, 1, 4) + 2 * group,
      cluster = if (design == "cluster") person
    )
    tidy(score_subgroup(x, group, max_order = 1, permutations = 39, threads = 1))$p_value
  }
  for (design in c("length", "weight", "cluster")) {
    p <- replicate(100, p_value(design))
    expect_lte(mean(p <= 0.05), 0.11)
    expect_equal(mean(p), 0.5, tolerance = 0.2)
  }
})

test_that("each shuffle has the quality of some real regrouping, whichever draws run together", {
  set.seed(4)
  x <- new_sequences(
    sample(2L, 240, TRUE), rep(40L, 6), c("a", "b"),
    attributes = data.frame(a1 = 1:6 <= 2)
  )
  possible <- apply(utils::combn(6, 2), 2, function(pair) {
    plain_quality(x, 1:6 %in% pair, "aic", 2)$quality
  })
  given <- score_subgroup(x, a1, "aic", max_order = 2, permutations = 150)
  nearest <- vapply(given$test$best, function(best) which.min(abs(possible - best)), 0L)
  expect_equal(given$test$best, possible[nearest], tolerance = 1e-5)
  expect_setequal(nearest, 1:15)

  column <- list(codes = as.integer(x$attributes$a1), values = TRUE, ordered = FALSE)
  problem <- search_problem(x, list(column), given$settings)
  run <- function(draws) permuted_best(draws, problem, permutation_design(x, NULL), 1, 2)
  expect_identical(run(1:40), vapply(1:40, run, 0))
})

test_that("a before/after attribute can be tested within people", {
  set.seed(3)
  x <- simulate_sequences(60, states = 3, conditions = 1)
  x$cluster <- stats::ave(seq_len(60), x$attributes$a1, FUN = seq_along)
  expect_lte(tidy(score_subgroup(x, a1))$p_value, 0.01)
})

test_that("strata keep equal lengths together and match people on their number of sequences", {
  expect_equal(
    value_blocks(c(9, 1, 1, 1, 1, 2, 3, 4, 5, 6, 7), 3), c(3, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3)
  )
  expect_equal(value_blocks(c(1:5, 6), 5), rep(1, 6))
  x <- new_sequences(rep(1L, 12), rep(2L, 6), "a", cluster = c("p", "q", "p", "r", "s", "s"))
  expect_equal(
    permutation_design(x, NULL)$matched,
    list(sequences = c(1, 3, 0, 2, 4, 5), people = c(2, 2), each = c(1, 2))
  )
})

test_that("the default number of permutations follows the size of the data", {
  sizes <- c(1e7, 1e7 + 1, 1e8, 1e12)
  expect_equal(vapply(sizes, permutation_count, 0L, permutations = NULL), c(199, 99, 39, 19))
})

test_that("shuffles that are counted only to the searched order have the same qualities", {
  withr::local_seed(5)
  x <- simulate_sequences(80, 30, 5, attributes = 3)
  attributes <- encode_attributes(x$attributes)
  for (measure in measures) {
    found <- withr::with_seed(1, find_subgroups(x, measure = measure, permutations = 5))
    problem <- search_problem(x, attributes, found$settings)
    seed <- withr::with_seed(1, draw_seed())
    expect_equal(found$test$best, permuted_best(1:5, problem, permutation_design(x, NULL), seed, 1))
  }
})
