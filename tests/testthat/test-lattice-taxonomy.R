test_that("patterns generalise to ancestors, and show only the most specific", {
  lattice <- hospital_lattice()
  patterns <- stats::setNames(tidy(lattice)$pattern, vapply(all_members(lattice), toString, ""))
  expect_identical(patterns[["1, 2"]], "{CH} > {d} > {a} | {CH, c, d} > {b} > {d}")
  expect_identical(patterns[["2"]], "{H2, c, d} > {H3, b, d} > {H3, a, d}")
})

test_that("a taxonomy as users save it gives the same lattice", {
  expected <- tidy(hospital_lattice())
  untidy <- rbind(paper_hospitals[-1, ], paper_hospitals[4, ], c("", NA))
  untidy$node <- factor(paste0(" ", untidy$node))
  names(untidy) <- c("Node", "Parent")
  expect_identical(tidy(hospital_lattice(untidy)), expected)

  x <- as_sequences(list(c(100000, 2), c(200000, 2)))
  numbers <- data.frame(node = c(1e5, 2e5, 2, 9), parent = c(9, 9, 0, 0))
  expect_identical(tidy(pattern_lattice(x, taxonomy = numbers), 1)$pattern, "9 > 2")
})

test_that("a deep taxonomy works", {
  taxonomy <- data.frame(node = c(1:2000, "a", "b", "c"), parent = c(0:1999, 2000, 2000, 700))
  lattice <- pattern_lattice(as_sequences(list("a", "b", "c")), taxonomy = taxonomy)
  expect_setequal(tidy(lattice)$pattern, c("700", "2000", "a", "b", "c", "(bottom)"))
})

test_that("faults of a taxonomy are named", {
  expect_fault <- function(taxonomy, text) {
    expect_error(hospital_lattice(taxonomy), text, class = "seqsift_error_taxonomy")
  }
  cyclic <- paper_hospitals
  cyclic$parent[2] <- "H2"
  expect_fault(cyclic, "cycle through \"CH\", \"H2\"")
  expect_fault(rbind(paper_hospitals, c("*", "*")), "cycle")
  expect_fault(paper_hospitals[-7, ], "only part of.*hospital.*H4")
  expect_fault(data.frame(node = "x", parent = "y"), "none of the values")
  expect_fault(paper_hospitals[0, ], "none of the values")
  expect_fault(data.frame(child = "x", parent = "y"), "must have the columns")
  expect_fault(rbind(paper_hospitals, c(NA, "CH")), "row 8")
  expect_error(hospital_lattice(c(H1 = "CH")), class = "seqsift_error_argument")
})

test_that("several roots get a message, and say nothing", {
  expect_message(
    lattice <- hospital_lattice(paper_hospitals[4:7, ]), "2 roots",
    class = "seqsift_message_taxonomy"
  )
  expect_false(any(grepl("CH|CL", tidy(lattice)$pattern)))
})
