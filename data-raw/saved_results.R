# Saves results in the current format, with what they say, for tests/testthat/test-saved.R. Run it
# from the root, once for each new format version.

library(seqsift)
for (topic in c("results", "lattice", "flow")) {
  source(sprintf("tests/testthat/helper-%s.R", topic))
}

results <- every_result()
sets <- random_lattice_case("both", 9)
weighted <- as_sequences(
  data.frame(a = c("x", "y", "x"), b = c("y", NA, "y"), c = "x", w = 1:3 / 2),
  state = a:c, weight = w
)
results <- c(results, list(
  sets$x, pattern_lattice(sets$x, taxonomy = sets$taxonomy), weighted, fit_markov(weighted, 1),
  score_subgroup(results[[1]], a1, permutations = 19), flow_graph(random_memberships(20, 3, 3)),
  ant_clusters(stats::dist(iris[seq(1, 150, 5), 1:4]), moves = 2e4, colonies = 2)
))

path <- sprintf("tests/testthat/saved/format-%d.rds", results[[1]]$format)
stopifnot(!file.exists(path))
saveRDS(list(results = results, answers = lapply(results, saved_answers)), path, compress = "xz")
