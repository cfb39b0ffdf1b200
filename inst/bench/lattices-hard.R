# Times the hard cases for lattices: long runs with a taxonomy, large itemsets, and refusals.
#
#   Rscript inst/bench/lattices-hard.R SHARED [FCAPS]
#
# FCAPS is the path of its binary, Sofia; see lattices-fcaps.R. Without it that table is left out.

library(seqsift)
here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (file in c("common.R", "lattices-data.R", "lattices-fcaps.R")) source(file.path(here, file))
options(cli.progress_show_after = Inf)
arguments <- commandArgs(trailingOnly = TRUE)
input <- lattice_inputs(arguments[1])

itemsets <- function(data) {
  suppressWarnings(as_sequences(data, "id", time = "position", items = "item", max_gap = Inf))
}

random_items <- function(count, length, share) {
  set.seed(1)
  data <- expand.grid(item = paste0("i", 1:70), position = seq_len(length), id = seq_len(count))
  data[stats::runif(nrow(data)) < share, ]
}

utils::data("mvad", package = "TraMineR")
months <- suppressMessages(as_sequences(mvad, state = 17:86))
groups <- data.frame(
  node = c("school", "FE", "HE", "employment", "training", "joblessness", "study", "work"),
  parent = c("study", "study", "study", "work", "work", "any", "any", "any")
)
log <- as.data.frame(eventdataR::hospital)
log <- unique(data.frame(
  id = as.integer(factor(log$case_id)), position = as.Date(log$timestamp), item = log$activity
))
days <- suppressWarnings(as_sequences(log, "id", time = "position", items = "item"))
sepsis <- input("sepsis_by_day.csv", 1050)$sequences
visits <- input("msnbc990928.seq.gz", 989818)$sequences
dense <- itemsets(random_items(16, 30, 0.6))

outcome_of <- function(call) {
  tryCatch(
    paste(format(length(eval(call)$support), big.mark = ","), "concepts"),
    seqsift_error_limit = function(error) {
      if (grepl("patience", conditionMessage(error))) "too long a search" else "too large"
    }
  )
}

calls <- alist(
  stable_patterns(months), stable_patterns(months, taxonomy = groups),
  stable_patterns(months, 1000, taxonomy = groups),
  pattern_lattice(months, min_support = 0.6, taxonomy = groups),
  stable_patterns(days), stable_patterns(days, min_length = 3),
  pattern_lattice(days, min_support = 0.55), pattern_lattice(days, 2, min_support = 0.4),
  pattern_lattice(months, taxonomy = groups), pattern_lattice(days), pattern_lattice(sepsis),
  pattern_lattice(visits), pattern_lattice(months, min_support = 0.5, taxonomy = groups),
  pattern_lattice(days, 3, min_support = 0.3), pattern_lattice(dense, 2, min_support = 8)
)
report(do.call(rbind, lapply(calls, function(call) {
  took <- system.time(outcome <- outcome_of(call))[["elapsed"]]
  if (took < 10) took <- seconds(outcome_of(call), 3)
  data.frame(call = deparse1(call), outcome, seconds = took)
})), "lattices-hard")

# FCAPS has no threshold on support, so it gets the first few sequences. A month's group is an item.
if (length(arguments) > 1) {
  states <- as.matrix(mvad[1:22, 17:86])
  monthly <- data.frame(id = c(row(states)), position = c(col(states)), item = c(states))
  grouped <- transform(monthly, item = groups$parent[match(item, groups$node)])
  few <- list(
    "22 of months, length 1" = list(rbind(monthly, grouped[grouped$item != "any", ]), 1),
    "16 of days, length 2" = list(log[log$id <= 16, ], 2),
    "5 x 6 dense, length 2" = list(random_items(5, 6, 0.45), 2)
  )
  report(do.call(rbind, Map(names(few), few, f = function(case, job) {
    x <- itemsets(job[[1]])
    peer <- run_fcaps(normalizePath(arguments[2]), list(data = job[[1]]), job[[2]])
    stopifnot(peer$concepts == length(pattern_lattice(x, job[[2]])$support))
    took <- seconds(pattern_lattice(x, job[[2]]), 3)
    data.frame(
      case,
      concepts = peer$concepts, seconds = took, fcaps_seconds = peer$seconds,
      speedup = peer$seconds / took
    )
  })), "lattices-hard-fcaps")
}
