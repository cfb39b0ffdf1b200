test_that("the exact search equals full enumeration under all 14 operators", {
  set.seed(1)
  for (coefficient in c("certainty", "coverage", "strength")) {
    for (weighted in c(FALSE, TRUE)) {
      data <- random_stages(sample(c(12, 40), 1), 4, 3, missing = 0.1)
      weight <- if (weighted) sample(c(0, 0.1, 0.7, 2), nrow(data), TRUE)
      graph <- flow_graph(data, weight = weight)
      paths <- reference_paths(as_indicators(data), weight %||% 1, coefficient)
      for (case in seq_len(28)) {
        settings <- list(
          norm = names(reference_norms)[case %% 7 + 1], conorm = case %% 2 == 0,
          top = sample(c(1, 3, 10, Inf), 1), min_support = if (case > 14) 1.95 else 0,
          missing = stats::runif(1) < 0.5, ending = sample(list(NULL, NULL, 3, 4), 1)[[1]]
        )
        found <- do.call(find_episodes, c(list(graph, coefficient = coefficient), settings))
        expect_equal(tidy(found), do.call(reference_episodes, c(list(paths), settings)))
      }
    }
  }
})

test_that("the search of a fuzzy graph equals full enumeration", {
  set.seed(2)
  degrees <- random_memberships(8, 4, 3)
  weight <- stats::runif(8)
  graph <- flow_graph(degrees, weight)
  paths <- reference_paths(degrees, weight)
  for (norm in names(reference_norms)) {
    for (min_support in c(0, 0.1)) {
      found <- find_episodes(graph, norm, top = 5, min_support = min_support)
      expect_equal(tidy(found), reference_episodes(paths, norm, top = 5, min_support = min_support))
    }
  }
  found <- find_episodes(flow_graph(degrees), top = 1, min_support = 0)
  nodes <- sub(".*=", "", strsplit(tidy(found)$episode[3], " -> ")[[1]])
  product <- Reduce(`*`, Map(function(stage, node) stage[, node], degrees, nodes))
  expect_identical(members(found, 3), which(product > 0))
})

test_that("the paper's graph has 182 paths, of which nobody took 101", {
  graph <- flow_graph(myoma_clusters)
  table <- subset(tidy(find_episodes(graph, top = Inf, min_support = 0)), length == 3)
  expect_identical(c(nrow(table), sum(table$support == 0)), c(182L, 101L))
  row <- table[table$episode == "a1=0 -> a2=0 -> a3=0", ]
  expect_equal(unlist(row[3:5], use.names = FALSE), c(0.148462354188759, 6, 6 / 23))
})

test_that("the default support is 1% of the rows and at least 2", {
  least <- function(...) glance(find_episodes(flow_graph(...)))$min_support
  expect_equal(least(myoma_clusters), 2.18)
  expect_equal(least(myoma_clusters[1:50, ]), 2)
  expect_equal(least(myoma_clusters[1:50, ], weight = rep(10, 50)), 5)
  expect_equal(least(myoma_clusters[1:50, ], weight = rep(0.02, 50)), 0.04)
  expect_gte(min(tidy(find_episodes(flow_graph(myoma_clusters), top = Inf))$support), 3)
})

test_that("members are those who took the whole episode", {
  data <- cbind(patient = sprintf("p%03d", 1:218), myoma_clusters)
  episodes <- find_episodes(flow_graph(data, id = patient), top = 4)
  table <- tidy(episodes)
  expect_equal(lengths(lapply(seq_len(nrow(table)), members, x = episodes)), table$support)
  text <- with(data, paste0("a1=", a1, " -> a2=", a2, " -> a3=", a3))
  expect_identical(members(episodes, 5), data$patient[text == table$episode[5]])
})

test_that("episodes avoid missing nodes unless asked", {
  graph <- flow_graph(data.frame(a = "x", b = c("y", "z", NA, NA), c = c("y", "y", NA, NA)))
  expect_identical(tidy(find_episodes(graph, min_support = 1, top = 1))$episode[1], "b=y -> c=y")
  gone <- find_episodes(graph, missing = TRUE, top = 1)
  expect_identical(tidy(gone)$episode[1], "b=(missing) -> c=(missing)")
  expect_identical(members(gone, 1), 3:4)
})

test_that("ants recover the best episodes of the paper's graph, and follow the seed", {
  graph <- flow_graph(myoma_clusters)
  for (norm in c("min", "product")) {
    exact <- tidy(find_episodes(graph, norm))
    set.seed(3)
    ants <- tidy(find_episodes(graph, norm, method = "ants"))
    expect_gte(mean(exact$episode %in% ants$episode), 0.95)
    both <- merge(exact, ants, by = "episode")
    expect_equal(both[2:5], both[6:9], ignore_attr = TRUE)
  }
  few <- function(seed) {
    set.seed(seed)
    tidy(find_episodes(graph, method = "ants", ants = 5, iterations = 20))
  }
  expect_identical(few(1), few(1))
  expect_false(identical(few(1), few(2)))
  expect_lt(nrow(few(1)), 40)
})

test_that("threads do not change the episodes of a large graph", {
  set.seed(4)
  data <- random_stages(140000, 3, 3)
  graph <- flow_graph(data, weight = stats::runif(nrow(data)))
  episodes <- find_episodes(graph, threads = 1)
  expect_identical(find_episodes(graph, threads = 2), episodes)
  expect_equal(tidy(episodes)$support[20], sum(graph$weight[members(episodes, 20)]))
})

test_that("a light row keeps its support beside heavy ones", {
  data <- data.frame(a = rep(1:3, 99), b = 1:3, w = c(1e9, 1e-6, 1e9))
  graph <- flow_graph(data, weight = w)
  expect_equal(tidy(find_episodes(graph, min_support = 0))$support[3] * 1e6, 99)
})

test_that("many stages with nothing but ties are searched quickly", {
  rows <- matrix(c(1, 1, 2, 2, 1, 2, 1, 2), 4, 60)
  table <- tidy(find_episodes(flow_graph(rows), "min", top = 6, min_support = 0))
  expect_identical(table$support[table$length == 60], c(1, 1, 1, 1, 0, 0))
  short <- find_episodes(flow_graph(rows), min_support = 1, max_length = 4)
  expect_identical(glance(short)$longest, 4L)
})

test_that("an empty result works everywhere", {
  episodes <- find_episodes(flow_graph(myoma_clusters), min_support = 200)
  expect_named(tidy(episodes), c("episode", "length", "score", "support", "observed"))
  expect_identical(glance(episodes)$episodes, 0L)
  expect_output(print(episodes), "Lower `min_support`")
  expect_output(print(summary(episodes)), "0 episodes")
  expect_identical(nrow(ggplot2::layer_data(plot(episodes), 2)), 0L)
  expect_error(members(episodes, 1), class = "seqsift_error_argument")
})

test_that("print shows every length within 80 columns", {
  lines <- utils::capture.output(print(find_episodes(flow_graph(myoma_clusters), "max")))
  expect_match(lines[1], "40 episodes by the maximum of certainty")
  expect_true(any(grepl("^ *21 +a1=. -> a2=. -> a3=.", lines)))
  expect_lte(max(nchar(lines)), 80)
})

test_that("bad settings and damaged objects get classed errors", {
  graph <- flow_graph(myoma_clusters)
  bad <- list(
    norm = "mean", coefficient = "lift", method = "bees", top = 0, min_support = -1, ending = "a1",
    ending = "a9", max_length = 1, ants = 0, iterations = NA, conorm = "yes", minsupport = 2
  )
  for (at in seq_along(bad)) {
    expect_error(rlang::exec(find_episodes, graph, !!!bad[at]), names(bad)[at], "seqsift_error")
  }
  expect_error(find_episodes(myoma_clusters), "flow_graph", class = "seqsift_error_argument")
  episodes <- find_episodes(graph)
  episodes$paths[[1]] <- c(1L, 999L)
  expect_error(members(episodes, 1), class = "seqsift_error_damaged")
  episodes$table <- episodes$table[1:3, ]
  expect_error(print(episodes), class = "seqsift_error_damaged")
  graph$branches$to <- rev(graph$branches$to)
  expect_error(find_episodes(graph), "damaged", class = "seqsift_error")
})

test_that("rare episodes through many stages are the best of all that were taken", {
  set.seed(3)
  data <- random_stages(12, 34, 3, missing = 0.02)
  data <- data[c(1:12, sample(12, 6)), ]
  data[13:18, 20:34] <- data[1:6, 20:34]
  for (case in 1:14) {
    graph <- flow_graph(data, weight = if (case %% 3 == 0) sample(3, 18, TRUE))
    settings <- list(
      graph, names(reference_norms)[case %% 7 + 1], conorm = case > 7, min_support = 1 + case %% 2,
      ending = if (case %% 4 == 0) 33, threads = 1 + case %% 2
    )
    # With no limit on their number, no episode is left out on the way.
    all <- tidy(do.call(find_episodes, c(settings, top = Inf)))
    best <- all[sequence(rle(all$length)$lengths) <= 2, ]
    expect_equal(tidy(do.call(find_episodes, c(settings, top = 2))), best, ignore_attr = TRUE)
  }
})

test_that("threads that walk from several stages at once find the best of all episodes", {
  withr::local_seed(6)
  data <- random_stages(150, 28, 3)
  # A stage of many nodes keeps the search from copying the rows as bytes.
  wide <- replace(data[rep(1:150, 8), ], 1, paste("start", rep(1:300, 4)))
  for (case in list(list(data, "product"), list(data, "min"), list(wide, "min"))) {
    search <- function(...) {
      tidy(find_episodes(flow_graph(case[[1]]), case[[2]], min_support = 1, ...))
    }
    all <- search(top = Inf, threads = 1)
    best <- all[sequence(rle(all$length)$lengths) <= 40, ]
    expect_equal(search(top = 40, threads = 3), best, ignore_attr = TRUE)
  }
})
