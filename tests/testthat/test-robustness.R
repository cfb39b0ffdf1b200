# What must hold for every kind of result.

# Everything that a user can read off a result.
readout <- function(result) {
  attempt <- function(expr) tryCatch(expr, seqsift_error_argument = conditionMessage)
  list(
    seqsift::tidy(result), seqsift::glance(result), as.data.frame(result),
    utils::capture.output(print(result), summary(result)), attempt(seqsift::members(result, 1))
  )
}

results <- every_result()

test_that("every result is plain data with a format version and all the methods", {
  is_plain <- function(value) {
    is_data <- is.null(value) || is.atomic(value) || is.list(value)
    is_data && all(
      vapply(c(if (is.list(value)) unclass(value), attributes(value)), is_plain_part, NA)
    )
  }
  is_plain_part <- function(part) (is.atomic(part) && is.null(attributes(part))) || is_plain(part)
  for (result in results) {
    expect_true(is_plain(result))
    expect_identical(result$format, 1L)
    expect_identical(as.data.frame(result), tidy(result))
    expect_equal(nrow(glance(result)), 1)
    expect_s3_class(plot(result), "ggplot")
    expect_lte(max(nchar(readout(result)[[4]], "width")), 80)
    expect_error(tidy(result, unknown = 1), "unknown", class = "seqsift_error")
    result$format <- 2L
    expect_error(tidy(result), "Update seqsift", class = "seqsift_error_format")
  }
})

test_that("every result reads the same in a new R process", {
  path <- withr::local_tempfile(fileext = ".rds")
  environment(readout) <- baseenv()
  saveRDS(list(results, readout), path)
  script <- withr::local_tempfile(fileext = ".R", lines = c(
    "path <- commandArgs(TRUE)", "saved <- readRDS(path)",
    "saveRDS(lapply(saved[[1]], saved[[2]]), path)"
  ))
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = NA)
  expect_equal(system2(file.path(R.home("bin"), "Rscript"), shQuote(c(script, path))), 0)
  tables <- function(readouts) lapply(readouts, `[`, 1:3)
  expect_identical(tables(readRDS(path)), tables(lapply(results, readout)))
})

test_that("every method gives the same result inside mclapply()", {
  skip_on_os("windows")
  forked <- parallel::mclapply(1:2, function(run) every_result(), mc.cores = 2)
  expect_identical(forked, list(results, results))
})

test_that("an interrupt stops long work and leaves R usable", {
  skip_on_cran()
  skip_on_os("windows")
  set.seed(2)
  x <- simulate_sequences(3000, 60, 3)
  points <- as.data.frame(matrix(stats::rnorm(2000), 500))
  dense <- random_itemsets(16, 30, 70, 0.6)$x
  long_calls <- expression(
    find_subgroups(x, permutations = 1e6), pattern_lattice(dense, min_support = 8),
    ant_clusters(points, moves = 1e9),
    find_episodes(flow_graph(x), method = "ants", ants = 1e4, iterations = 1e5)
  )
  for (call in long_calls) {
    outcome <- tryCatch(
      {
        system(sprintf("(sleep 0.3; kill -INT %d)", Sys.getpid()), wait = FALSE)
        eval(call)
        Sys.sleep(5)
      },
      interrupt = function(condition) "interrupted"
    )
    expect_identical(outcome, "interrupted")
  }
  expect_identical(every_result(), results)
})
