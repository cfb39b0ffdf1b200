# How much faster two threads are than one, on the large cases.
# Usage: Rscript threads.R DATA_FOLDER [PATTERN OF CASES]

library(seqsift)
here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
inputs <- c("everything-shapes", paste0(c("subgroups", "lattices", "clusters", "flow"), "-data"))
for (file in c("common", inputs)) source(file.path(here, paste0(file, ".R")))
options(cli.progress_show_after = Inf)
arguments <- commandArgs(trailingOnly = TRUE)
lattice_input <- lattice_inputs(arguments[1])

shaped <- function(name, size) {
  log <- shapes[[name]]$make(size)
  suppressMessages(as_sequences(log$events, "id", "state", "time", attributes = log$people))
}

groups <- shapes[["monthly taxonomy"]]$make(1)$taxonomy

# The data of each case, as `x`, and then its calls.
search <- quote(find_subgroups(x, permutations = 0))
cases <- list(
  "100,000 x 50" = c(quote(mixed_sequences(1e5)), search),
  "MovieLens" = alist(movielens(arguments[1]), find_subgroups(x, permutations = 99)),
  "500,000 short" = c(
    quote(shaped("many short", 5e5)), search, quote(score_subgroup(x, flag, permutations = 99))
  ),
  "100,000, 500 states" = c(quote(shaped("big alphabet", 1e5)), search),
  "all of MSNBC" = alist(
    lattice_input("msnbc990928.seq.gz", 989818)$sequences, pattern_lattice(x, 3, 990),
    stable_patterns(x, 100, 1), stable_patterns(x, 100, 3)
  ),
  "200,000 x 72, sticky" = alist(
    shaped("monthly taxonomy", 2e5), stable_patterns(x), stable_patterns(x, taxonomy = groups)
  ),
  "1,000 x 2,000, sticky" = alist(
    shaped("long sticky", 1000), stable_patterns(x, 20), pattern_lattice(x, 2, 995)
  ),
  "10,000 x 2,000, sticky" = alist(shaped("long sticky", 1e4), stable_patterns(x, 20)),
  "5,000 x 90" = alist(mixed_set(5000, 90)$data, ant_clusters(x)),
  "100,000 x 90" = alist(mixed_set(1e5, 90)$data, ant_clusters(x)),
  "1,000 x 2,000" = alist(mixed_set(1000, 2000)$data, ant_clusters(x)),
  "1M x 10 stages" = alist(flow_graph(make_stages(1e6, 10, 8)), validate_episodes(x)),
  "100,000 x 10, fuzzy" = alist(flow_graph(make_degrees(1e5)), find_episodes(x)),
  "10,000 x 300 stages" = alist(
    flow_graph(make_stages(1e4, 300, 6, stay = 0.8)), find_episodes(x, min_support = 1)
  )
)

# Runs alternate, so that a change in the machine's speed affects both alike. Other users of the
# machine only add time, so `ratio` is that of the best times; `median_ratio` is that within pairs.
time_pairs <- function(call, x) {
  on_threads <- function(threads) {
    call$threads <- threads
    set.seed(1)
    seconds(eval(call, list(x = x)), 1)
  }
  pairs <- replicate(5, c(on_threads(1), on_threads(2)))
  best <- apply(pairs, 1, min)
  data.frame(
    call = deparse1(call), one_thread = best[1], two_threads = best[2], ratio = best[1] / best[2],
    median_ratio = stats::median(pairs[1, ] / pairs[2, ])
  )
}

figures <- lapply(grep(c(arguments[-1], "")[1], names(cases), value = TRUE), function(case) {
  set.seed(1)
  x <- eval(cases[[case]][[1]])
  cbind(case, do.call(rbind, lapply(cases[[case]][-1], time_pairs, x)))
})
report(do.call(rbind, figures), "threads")
