x <- as_sequences(
  list(p = c("a", "b", "a"), q = c("c", NA, "b"), r = "c"),
  attributes = data.frame(age = c(30, NA, 47), sex = c("F", "M", "F"), w = 1:3), weight = w
)

test_that("sequences are taken by position, condition or id", {
  y <- x[c(3, 2)]
  expect_identical(as.list(y), as.list(x)[3:2])
  expect_identical(y$states, c("b", "c"))
  expect_identical(y$colours, unname(state_colours(x$states)[2:3]))
  expect_identical(y$weight, c(3, 2))
  expect_identical(y$attributes$age, c(47, NA))
  expect_identical(x[c("r", "q")], y)
  expect_identical(x[-1], x[c(NA, TRUE, TRUE)])
  expect_identical(x[], x)
  expect_identical(rev(x), x[3:1])
  expect_identical(utils::head(x, 2), x[1:2])
  expect_identical(subset(x, age < 50 & .length > 1 & w > 0), x[1])
  expect_named(subset(x, select = sex)$attributes, "sex")
  for (i in list(4, "z", c(1, 1), c(-1, 2), NA_real_, c(TRUE, FALSE), list(1))) {
    expect_error(x[i], class = "seqsift_error_argument")
  }
  expect_error(subset(x, height > 1), "height", class = "seqsift_error")
  expect_error(subset(x, age), "TRUE or FALSE", class = "seqsift_error")
})

test_that("the table has a row for each element and reads back", {
  table <- as.data.frame(x)
  expect_identical(table, data.frame(
    id = rep(c("p", "q", "r"), c(3, 3, 1)), position = c(1:3, 1:3, 1L),
    state = factor(c("a", "b", "a", "c", NA, "b", "c"))
  ))
  expect_identical(as.list(as_sequences(table, id, state, position)), as.list(x))
  expect_equal(unlist(glance(x)), c(
    sequences = 3, states = 3, elements = 6, gaps = 1, attributes = 2, min_length = 1,
    median_length = 2, max_length = 3
  ))
})

test_that("code that walks a list works on sequences", {
  expect_length(x, 3)
  expect_identical(lapply(seq_along(x), function(i) x[[i]]), spelt(x))
  expect_identical(vapply(x, length, 0L), c(p = 3L, q = 3L, r = 1L))
  expect_output(utils::str(x), "3 sequences.*codes")
  expect_output(utils::str(list(x)), "3 sequences")
  expect_true(all.equal(x, unserialize(serialize(x, NULL))))
  expect_type(all.equal(x, x[3:1]), "character")
  expect_failure(expect_equal(x, subset(x, select = age)))
})

test_that("printing is bounded and fits the console", {
  expect_output(print(x), "3 sequences of length 1 to 3, with 3 states and 1 gap.*c > <gap> > b")
  expect_output(print(summary(x)), "age +numeric +1 +TRUE +30 to 47")
  expect_output(print(x[0]), "0 sequences")
  expect_output(print(summary(x[0])), "0 sequences")
  states <- paste(strrep("long name \u4e2d ", 12), 1:40)
  wordy <- as_sequences(stats::setNames(rep(list(states), 40), states))
  lines <- utils::capture.output(print(wordy), print(summary(wordy)))
  expect_lte(max(nchar(lines, "width")), 80)
})

test_that("printing counts all the states that it leaves out", {
  many <- as_sequences(rep(list(paste0("s", 1:600)), 3))
  line <- grep("^States", utils::capture.output(many), value = TRUE)
  shown <- lengths(strsplit(line, ", "))
  expect_match(line, paste0(" ", 600 - shown, " more$"))
})

test_that("a damaged object gets an error", {
  edits <- list(codes = c(x$codes[-1], 9L), lengths = c(9L, 9L, 9L), id = 1, labels = "a")
  for (field in names(edits)) {
    damaged <- x
    damaged[[field]] <- edits[[field]]
    for (use in list(print, summary, tidy, glance, as.list, function(x) x[1], function(x) x[[1]])) {
      expect_error(use(damaged), "damaged", class = "seqsift_error")
    }
  }
})
