test_that("results saved in each format still give their answers, and print and plot", {
  for (version in seq_len(format_version)) {
    saved <- readRDS(test_path("saved", sprintf("format-%d.rds", version)))
    expect_equal(lapply(saved$results, saved_answers), saved$answers)
    for (result in saved$results) {
      expect_output(print(result))
      expect_output(print(summary(result)))
      expect_s3_class(plot(result), "ggplot")
    }
  }
})
