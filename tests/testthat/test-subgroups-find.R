member_key <- function(inside) paste(which(inside), collapse = " ")

# Every member set that up to `depth` conditions on nominal attributes can describe.
all_member_sets <- function(attributes, depth) {
  conditions <- unlist(lapply(attributes, function(column) {
    values <- unique(column[!is.na(column)])
    c(lapply(values, `==`, column), lapply(values, `!=`, column), list(is.na(column)))
  }), recursive = FALSE)
  sets <- list(rep(TRUE, nrow(attributes)))
  for (level in seq_len(depth)) {
    narrower <- lapply(sets, function(set) lapply(conditions, function(met) set & met %in% TRUE))
    sets <- unique(c(sets, unname(unlist(narrower, recursive = FALSE))))
  }
  sets[-1]
}

test_that("an exhaustive search equals brute-force enumeration", {
  set.seed(1)
  for (measure in measures) {
    attributes <- data.frame(
      a = sample(c(TRUE, FALSE), 21, TRUE), b = sample(c("p", "q", "r", NA), 21, TRUE),
      c = factor(sample(3, 21, TRUE))
    )
    x <- ragged_sequences(21, 2, 25, attributes, weighted = measure %in% c("contrast", "bic"))
    sets <- Filter(function(set) sum(set) >= 4, all_member_sets(attributes, 2))
    if (measure == "contrast") {
      keys <- vapply(sets, member_key, "")
      is_larger_twin <- function(set) sum(set) > 10 && member_key(!set) %in% keys
      sets <- Filter(function(set) sum(!set) >= 4 && !is_larger_twin(set), sets)
    }
    expected <- vapply(sets, function(set) plain_quality(x, set, measure, 3)$quality, 0)
    names(expected) <- vapply(sets, member_key, "")
    expected <- expected[!is.na(expected)]
    search <- function(top) {
      find_subgroups(
        x,
        measure = measure, max_order = 3, width = Inf, depth = 2, top = top, min_size = 4,
        diverse = FALSE, permutations = 0
      )
    }
    found <- search(Inf)
    keys <- unname(apply(predict(found), 2, member_key))
    expect_setequal(keys, names(expected))
    expect_equal(tidy(found)$quality, unname(expected[keys]), tolerance = 1e-8)
    expect_equal(tidy(search(5))$quality, unname(sort(expected, TRUE)[1:5]), tolerance = 1e-8)
  }
})

test_that("the search's own qualities equal the exact ones, on either instruction set", {
  set.seed(2)
  for (run in 1:8) {
    attributes <- cbind(mixed_attributes(150), many = factor(sample(40, 150, TRUE)))
    x <- ragged_sequences(150, 2 + run %% 3, 10 * run, attributes, weighted = run > 4)
    settings <- find_subgroups(x, measure = measures[run %% 7 + 1], permutations = 0)$settings
    settings[c("top", "diverse", "start", "width")] <- list(400, FALSE, run %% 2 == 0, 3)
    for (portable in c(FALSE, TRUE)) {
      found <- search_subgroups(
        search_problem(x, encode_attributes(attributes), settings, portable), 1
      )
      expect_equal(found$statistic, found$quality, tolerance = 1e-5)
    }
  }
})

test_that("counts above 65,535 do not overflow", {
  set.seed(3)
  x <- simulate_sequences(70000, length = 5, states = 2, attributes = 2)
  settings <- find_subgroups(x, max_order = 1, start = TRUE, permutations = 0)$settings
  found <- search_subgroups(search_problem(x, encode_attributes(x$attributes), settings), 2)
  expect_equal(found$statistic, found$quality, tolerance = 1e-5)
})

test_that("threads share the selection in a large table without changing it", {
  set.seed(3)
  x <- simulate_sequences(100100, length = 2, states = 2, attributes = 7)
  search <- function(threads) tidy(find_subgroups(x, top = 8, permutations = 0, threads = threads))
  expect_identical(search(3), search(1))
})

test_that("descriptions are R code for exactly the members, for every attribute type", {
  set.seed(4)
  attributes <- mixed_attributes(60)
  x <- ragged_sequences(60, 3, 20, attributes)
  found <- find_subgroups(x, top = 600, bins = 7, diverse = FALSE, min_size = 3, permutations = 0)
  descriptions <- tidy(found)$description
  selected <- lapply(descriptions, function(text) which(eval(str2lang(text), attributes)))
  expect_equal(selected, lapply(seq_along(descriptions), members, x = found))
  expect_equal(lengths(selected), tidy(found)$size)
  expect_equal(anyDuplicated(selected), 0)
  expect_setequal(unlist(lapply(lapply(descriptions, str2lang), all.vars)), names(attributes))
  expect_equal(predict(found, attributes), predict(found))
})

test_that("cuts fall between the values nearest to the quantiles, also with ties", {
  set.seed(5)
  cuts <- function(v) {
    x <- ragged_sequences(length(v), 2, 9, data.frame(v))
    search <- find_subgroups(
      x, v, "wrl", depth = 1, min_size = 1, diverse = FALSE, permutations = 0
    )
    tidy(search)$description
  }
  expect_setequal(cuts(1:20), c(paste("v <=", c(5, 10, 15)), paste("v >=", c(6, 11, 16))))
  expect_setequal(cuts(rep(c(0, 7.5), c(17, 3))), c("v <= 0", "v >= 7.5"))
  expect_setequal(cuts(rep(c(1, 2, 3), c(3, 14, 3))), c("v <= 1", "v >= 2", "v <= 2", "v >= 3"))
  # Thousands of distinct values are counted in buckets first.
  for (v in list(1:5001, c(1:3000, rep(2999, 4000)), c(rep(1, 2100), 1:2050, rep(NA, 300)))) {
    values <- sort(unique(v))
    below <- cumsum(table(v))[-length(values)]
    at <- vapply(1:3 / 4 * sum(!is.na(v)), function(rank) which.min(abs(below - rank)), 0)
    expected <- c(paste("v <=", values[at]), paste("v >=", values[at + 1]))
    expect_setequal(setdiff(cuts(sample(v)), "is.na(v)"), expected)
  }
})

test_that("conditions on one attribute merge", {
  set.seed(6)
  x <- ragged_sequences(64, 2, 9, data.frame(v = 1:64))
  found <- find_subgroups(
    x, width = Inf, top = Inf, min_size = 1, diverse = FALSE, permutations = 0
  )
  expect_match(tidy(found)$description, "^(v (==|>=|<=) \\d+|v >= \\d+ & v <= \\d+)$")
})

test_that("the planted subgroup comes first, and no other row repeats a finding", {
  set.seed(7)
  x <- simulate_sequences(200, subgroup_order = 2, states = 3)
  found <- find_subgroups(x, permutations = 0)
  expect_equal(tidy(found)$description[1], "a1 == TRUE & a2 == TRUE")
  expect_equal(tidy(found)$differs_at[1], 2)
  expect_false(is.unsorted(-tidy(found)$quality))
  expect_length(grep("a1 == TRUE & a2 == TRUE &", tidy(found)$description), 0)
  common <- crossprod(predict(found))
  overlap <- common / (outer(diag(common), diag(common), "+") - common)
  expect_lte(max(overlap[upper.tri(overlap)]), 0.7)
})

test_that("any thread count gives the same result", {
  set.seed(8)
  x <- ragged_sequences(120, 3, 30, mixed_attributes(120), weighted = TRUE)
  search <- function(threads) {
    withr::with_seed(1, find_subgroups(x, permutations = 9, threads = threads))
  }
  expect_identical(search(2), search(1))
})

test_that("a large alphabet works at order 4", {
  set.seed(9)
  attributes <- data.frame(group = 1:40 <= 15)
  x <- ragged_sequences(40, 200, 100, attributes)
  expect_equal(
    tidy(find_subgroups(x, permutations = 0))$quality,
    plain_quality(x, attributes$group, "contrast", 4)$quality
  )
})

test_that("`.length` and reported columns are searched only when named", {
  x <- simulate_sequences(30, 5, attributes = 3)
  x$unsearched <- "a3"
  searched <- function(...) find_subgroups(x, ..., permutations = 0)$settings$by
  columns <- c("a3", ".length")
  expect_equal(searched(), c("a1", "a2"))
  expect_equal(searched(by = everything()), c("a1", "a2"))
  expect_equal(searched(by = -a1), "a2")
  expect_equal(searched(by = c(a1, .length)), c("a1", ".length"))
  expect_equal(searched(by = all_of(columns)), columns)
})

test_that("bad input gets a classed error that names the cause", {
  x <- simulate_sequences(30, 5, attributes = 40)
  refused <- function(call, cause) expect_error(call, cause, class = "seqsift_error")
  refused(find_subgroups(data.frame(a = 1)), "as_sequences")
  refused(find_subgroups(as_sequences(list(c("a", "b"), c("b", "a")))), "no attributes")
  refused(find_subgroups(as_sequences(list(c("a", "a"), "a"))), "one state")
  refused(find_subgroups(as_sequences(list("a", "b"))), "no transitions")
  refused(find_subgroups(x, by = absent), "absent")
  refused(find_subgroups(x, mesure = "aic"), "mesure")
  refused(find_subgroups(x, measure = "chi"), "measure")
  refused(find_subgroups(x, min_size = 0.9), "min_size")
  refused(find_subgroups(x, width = 0), "width")
  refused(find_subgroups(x, max_order = 31), "max_order")
  refused(find_subgroups(x, permutations = -1), "permutations")
  refused(find_subgroups(x, threads = NA), "threads")
  refused(find_subgroups(x, width = Inf, depth = 10), "limit")
  x$codes[1] <- 99L
  refused(find_subgroups(x), "damaged")
})

test_that("a difference at the deepest order alone is found, with its exact quality", {
  set.seed(10)
  x <- simulate_sequences(60, 80, states = 2, attributes = 3, subgroup_order = 3)
  for (measure in c("contrast", "aic")) {
    settings <- find_subgroups(x, measure = measure, max_order = 3, permutations = 0)$settings
    found <- search_subgroups(search_problem(x, encode_attributes(x$attributes), settings), 1)
    expected <- plain_quality(x, x$id %in% x$planted$members, measure, 3)
    expect_equal(found$differs_at[1], 3)
    expect_equal(found$quality[1], expected$quality)
    expect_equal(found$statistic, found$quality, tolerance = 1e-5)
  }
})

test_that("diverse results are the greedy choice by overlap, and then by cover", {
  withr::local_seed(11)
  for (max_overlap in c(1, 0.6, 0.45)) {
    x <- simulate_sequences(150, 12, 3)
    x$attributes <- as.data.frame(matrix(stats::rnorm(150 * 8), 150) + stats::rnorm(150))
    search <- function(...) {
      find_subgroups(x, measure = "wd", max_order = 1, depth = 1, permutations = 0, ...)
    }
    every <- search(top = Inf, diverse = FALSE)
    quality <- tidy(every)$quality
    inside <- vapply(seq_along(quality), subgroup_members, logical(150), x = every)
    listed <- integer()
    for (row in seq_along(quality)) {
      others <- inside[, listed, drop = FALSE]
      overlap <- colSums(others & inside[, row]) / colSums(others | inside[, row])
      if (length(listed) < 12 && all(overlap <= max_overlap)) listed <- c(listed, row)
    }
    picked <- integer()
    while (length(picked) < 6) {
      worth <- 0.9^rowSums(inside[, picked, drop = FALSE])
      value <- quality * colSums(inside * worth) / colSums(inside)
      left <- setdiff(listed, picked)
      picked <- c(picked, left[which.max(value[left])])
    }
    expect_identical(
      tidy(search(top = 6, max_overlap = max_overlap))$description,
      tidy(every)$description[sort(picked)]
    )
  }
})

test_that("attributes are ranked as by sorting, whether or not they are close whole numbers", {
  withr::local_seed(12)
  columns <- list(
    sample(c(-5:20, NA), 99, TRUE), sample(c(-0, 0, 3, NaN), 99, TRUE), sample(1e6, 99),
    sample(c(1, 2, 2.5), 99, TRUE), sample(c(1, Inf), 99, TRUE), 2^53 + 2 * sample(9, 99, TRUE),
    rep(NA_real_, 99)
  )
  for (column in columns) {
    values <- sort(unique(column))
    expect_equal(
      encode_attributes(list(column))[[1]],
      list(codes = match(column, values, 0L), values = values, ordered = TRUE)
    )
  }
})
