# One result of each class.
every_result <- function() {
  set.seed(1)
  x <- seqsift::simulate_sequences(40, 6, 3, attributes = 3)
  subgroups <- seqsift::find_subgroups(x, permutations = 19)
  graph <- seqsift::flow_graph(x, at = 1:3)
  flowers <- datasets::iris[seq(1, 150, 3), ]
  list(
    x, seqsift::fit_markov(x), subgroups, seqsift::profile_members(subgroups, 1),
    seqsift::pattern_lattice(x, min_support = 4), seqsift::stable_patterns(x, top = 5), graph,
    seqsift::find_episodes(graph), seqsift::validate_episodes(graph, folds = 2),
    seqsift::ant_clusters(flowers[1:4], moves = 2e4, colonies = 2),
    seqsift::cluster_stages(flowers, list(sepal = 1:2, petal = 3:4), "Species", moves = 2e4)
  )
}

# What a saved result must still say in later releases.
saved_answers <- function(result) {
  has_method <- function(generic) {
    any(paste0(generic, ".", class(result)) %in% ls(asNamespace("seqsift")))
  }
  list(
    table = seqsift::tidy(result), glance = seqsift::glance(result),
    members = if (has_method("membership")) seqsift::members(result, 1),
    prediction = if (has_method("predict")) stats::predict(result)
  )
}
