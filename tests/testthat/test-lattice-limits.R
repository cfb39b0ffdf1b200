test_that("a search of itemsets stops when its patience runs out, and says how to go on", {
  withr::local_seed(1)
  x <- random_itemsets(5, 6, 70, 0.45)$x
  stable <- stable_patterns(x, 3)
  withr::local_options(seqsift.patience = 1e-5)
  expect_error(pattern_lattice(x), "seqsift.patience", class = "seqsift_error_limit")
  expect_error(stable_patterns(x, 3), "seqsift.patience", class = "seqsift_error_limit")
  expect_error(stability(stable), "seqsift.patience", class = "seqsift_error_limit")
  expect_error(tidy(stable), "seqsift.patience", class = "seqsift_error_limit")

  withr::local_options(seqsift.patience = Inf)
  expect_identical(stable_patterns(x, 3), stable)
  withr::local_options(seqsift.patience = "long")
  expect_error(stable_patterns(x), "seqsift.patience", class = "seqsift_error_argument")
})

test_that("plain states need no patience", {
  withr::local_seed(2)
  x <- as_sequences(random_states(300, 20))
  usual <- list(pattern_lattice(x, 3, 30), stable_patterns(x, 10))
  withr::local_options(seqsift.patience = 0)
  expect_identical(list(pattern_lattice(x, 3, 30), stable_patterns(x, 10)), usual)
})

test_that("patterns past the limit on memory are an error, however patient the search", {
  withr::local_seed(3)
  model <- lattice_model(random_itemsets(9, 8, 70, 0.45)$x, 1, NULL)
  limits <- list(concepts = 1e6, bytes = 2e4)
  withr::local_options(seqsift.patience = Inf)
  expect_error(
    run_lattice_core(cpp_stable_patterns(model, 5L, limits, lattice_control(2, ""))),
    "hold in memory",
    class = "seqsift_error_limit"
  )
})

test_that("samples refuse a lattice that is far too large, and never one that fits", {
  # Each sequence lacks one state, so every set of them is a concept.
  all_but_one <- function(count) as_sequences(lapply(seq_len(count), setdiff, x = seq_len(count)))
  expect_error(pattern_lattice(all_but_one(50), max_concepts = 1e9), "more than")
  expect_length(pattern_lattice(all_but_one(14), max_concepts = 2^14)$support, 2^14)

  withr::local_seed(4)
  for (min_support in c(1, 3)) {
    x <- as_sequences(random_states(250, 14, 4))
    count <- length(pattern_lattice(x, 1, min_support)$support)
    expect_gt(count, 10000)
    expect_length(pattern_lattice(x, 1, min_support, max_concepts = count)$support, count)
    expect_error(pattern_lattice(x, 1, min_support, max_concepts = count - 1), "more than")
  }
})
