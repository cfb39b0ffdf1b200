# Large itemsets, and long runs with a taxonomy or itemsets, have too many patterns to mine, and
# take another way.

test_that("the stable concepts of runs are those of the mined lattice and of brute force", {
  set.seed(8)
  for (round in 1:12) {
    case <- random_lattice_case(c("itemset", "tree", "both")[round %% 3 + 1], 9, 4, repeats = 15)
    min_length <- sample(c(1, 1, 2, 4), 1)
    lattice <- pattern_lattice(case$x, min_length, taxonomy = case$taxonomy)
    stable <- stable_patterns(case$x, 4, min_length, case$taxonomy)
    table <- tidy(lattice)
    rows <- which(table$support > 0 & nzchar(table$pattern))[1:4]
    expect_equal(tidy(stable)[-1], table[rows, -1], ignore_attr = TRUE)

    # The subsets of an extent each belong to one concept inside it.
    extents <- all_members(lattice)
    subsets <- numeric(length(extents))
    for (at in order(lengths(extents))) {
      inside <- vapply(extents, function(extent) all(extent %in% extents[[at]]), NA)
      subsets[at] <- 2^length(extents[[at]]) - sum(subsets[inside])
    }
    expect_equal(stability(stable), (subsets / 2^lengths(extents))[rows])

    if (round > 3) next
    held <- case$sequences[members(stable, 1)]
    start <- brute_maximal(brute_pieces(held[[1]]), min_length)
    shared <- Reduce(function(so_far, one) brute_meet(so_far, one, min_length), held[-1], start)
    found <- lapply(intent(stable, 1), lapply, with_ancestors)
    expect_identical(spell_patterns(found), spell_patterns(shared))
  }
})

test_that("a short stay inside a long run does not multiply the work", {
  x <- as_sequences(list(
    rep(c("n1", "n2", "n1"), c(30, 3, 30)), rep("n1", 62), rep("n1", 50), rep("n1", 25),
    rep(c("s1", "n1"), c(5, 20))
  ))
  lattice <- pattern_lattice(x, taxonomy = toy_taxonomy)
  expect_lattice_order(lattice, list(1:5, 1:4, 1:3, 1:2, 2:3, 1L, 2L, 5L, integer()))
  own <- match("1, 2", vapply(all_members(lattice), toString, ""))
  expect_setequal(
    lapply(intent(lattice, own), function(pattern) rle(unlist(pattern))$lengths),
    list(c(30L, 3L, 29L), c(29L, 3L, 30L))
  )
  stable <- stable_patterns(x, taxonomy = toy_taxonomy)
  expect_equal(tidy(stable), tidy(lattice)[1:8, ], ignore_attr = TRUE)
})

test_that("six years of monthly states work with a taxonomy, on any threads", {
  skip_if_not_installed("TraMineR")
  utils::data("mvad", package = "TraMineR", envir = environment())
  x <- suppressMessages(as_sequences(mvad, state = 17:86))
  groups <- data.frame(
    node = c("school", "FE", "HE", "employment", "training", "joblessness", "study", "work"),
    parent = c("study", "study", "study", "work", "work", "any", "any", "any")
  )
  stable <- stable_patterns(x, 20, taxonomy = groups, threads = 2)
  expect_identical(stable_patterns(x, 20, taxonomy = groups, threads = 1), stable)
  expect_identical(apply(unname(predict(stable, x)), 2, which), all_members(stable))
  exact <- stability(stable, log = TRUE)
  expect_true(all(exact >= stable$log_stability_lower - 1e-9 & exact <= stable$delta))
})

test_that("days with dozens of hospital activities have patterns that their members hold", {
  skip_if_not_installed("eventdataR")
  log <- as.data.frame(eventdataR::hospital)
  id <- as.integer(factor(log$case_id))
  days <- data.frame(id, day = as.Date(log$timestamp), activity = log$activity)
  x <- read_quietly(days, "id", time = "day", items = "activity")
  stable <- stable_patterns(x, 10, min_length = 2)
  expect_true(all(nzchar(tidy(stable)$pattern)))
  expect_identical(apply(unname(predict(stable, x)), 2, which), all_members(stable))

  lattice <- pattern_lattice(x, 2, min_support = 0.5)
  rows <- which(lattice$support > 0 & nzchar(tidy(lattice)$pattern))
  expect_gt(length(rows), 2)
  held <- apply(unname(predict(lattice, x, i = rows)), 2, which)
  expect_identical(held, all_members(lattice)[rows])
})

test_that("itemsets of hundreds and of thousands of items equal brute force", {
  withr::local_seed(9)
  for (items in c(200, 9000)) {
    case <- random_itemsets(4, 3, items, if (items == 200) 0.2 else 0.06)
    lattice <- pattern_lattice(case$x)
    brute <- brute_lattice(case$sequences, 1)
    own <- expect_lattice_order(lattice, brute$extents)
    expect_identical(
      vapply(own, function(i) spell_patterns(intent(lattice, i)), ""),
      vapply(brute$intents, spell_patterns, "")
    )
    held <- predict(lattice, case$x, i = own[lengths(brute$extents) == 2])
    expect_identical(unname(colSums(held)), rep(2, 6))
  }
})

test_that("dense itemsets have the same intents one at a time and all together", {
  withr::local_seed(10)
  lattice <- pattern_lattice(random_itemsets(6, 6, 70, 0.45)$x)
  table <- tidy(lattice)
  rows <- match(3:6, table$support)
  expect_gt(sum(lengths(intent(lattice, rows[2]))), 512)
  expect_identical(vapply(rows, function(i) tidy(lattice, i)$pattern, ""), table$pattern[rows])
})
