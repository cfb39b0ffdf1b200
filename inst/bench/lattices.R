# Times lattices and stable patterns on two threads, beside FCAPS.
#
#   Rscript inst/bench/lattices.R SHARED [FCAPS] [PATTERN]
#
# FCAPS is the path of its binary, Sofia; see lattices-fcaps.R. It needs about three minutes and
# 7 GB. Without it, or with "-", the baseline is the figures recorded in the reference folder.
# PATTERN is a regular expression that chooses rows by name.

library(seqsift)
here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (file in c("common.R", "lattices-data.R", "lattices-fcaps.R")) source(file.path(here, file))
options(cli.progress_show_after = Inf)
arguments <- commandArgs(trailingOnly = TRUE)
fcaps <- if (length(arguments) > 1 && arguments[2] != "-") normalizePath(arguments[2])
chosen <- if (length(arguments) > 2) arguments[3] else ""
input <- lattice_inputs(arguments[1])
counts <- utils::read.csv(file.path(arguments[1], "reference", "lattice-counts.csv"))
msnbc <- "msnbc990928.seq.gz"

measure <- function(case, call, data, peer, target, times) {
  result <- eval(call, data)
  took <- seconds(eval(call, data), times)
  megabytes <- peak_megabytes(eval(call, data))
  data.frame(
    case = case, concepts = length(result$support), seconds = took,
    fcaps_seconds = peer$seconds, speedup = peer$seconds / took, target = target,
    megabytes = megabytes, fcaps_megabytes = peer$megabytes
  )
}

beside_fcaps <- function(row) {
  data <- input(row$input_file, row$n_sequences)
  peer <- list(seconds = row$fcaps_cpu_seconds, megabytes = row$fcaps_peak_mb)
  if (!is.null(fcaps)) {
    peer <- run_fcaps(fcaps, data, row$min_length)
    stopifnot(peer$concepts == row$concepts, peer$edges == row$edges)
  }
  is_headline <- row$case %in% c("msnbc_n20000_l3", "msnbc_n20000_l5", "msnbc_n5000_l1")
  call <- bquote(pattern_lattice(sequences, .(row$min_length), taxonomy = taxonomy, threads = 2))
  measure(row$case, call, data, peer, if (is_headline) 200 else 30, times = 5)
}

rows <- counts[counts$fcaps_status == "ok" & counts$fcaps_cpu_seconds >= 1, ]
rows <- rows[grepl(chosen, rows$case), ]
figures <- do.call(rbind, lapply(split(rows, seq_len(nrow(rows))), beside_fcaps))

# FCAPS cannot do these, so their baseline is its time for the first 20,000 visits at length 3.
yardstick <- list(megabytes = NA, seconds = c(
  figures$fcaps_seconds[figures$case == "msnbc_n20000_l3"],
  counts$fcaps_cpu_seconds[counts$case == "msnbc_n20000_l3"]
)[1])
stable <- function(top, min_length) {
  bquote(stable_patterns(sequences, .(top), .(min_length), taxonomy, threads = 2))
}
large <- list(
  msnbc_all_l3_support990 = list(msnbc, 989818, quote(pattern_lattice(sequences, 3, 990))),
  msnbc_all_l1_top100 = list(msnbc, 989818, stable(100, 1)),
  msnbc_all_l3_top100 = list(msnbc, 989818, stable(100, 3)),
  msnbc_all_l5_top100 = list(msnbc, 989818, stable(100, 5)),
  patients_all_l1_top50 = list("patients.csv", 2000, stable(50, 1)),
  sepsis_all_l1_top50 = list("sepsis_by_day.csv", 1050, stable(50, 1))
)
for (case in grep(chosen, names(large), value = TRUE)) {
  job <- large[[case]]
  figures <- rbind(figures, measure(case, job[[3]], input(job[[1]], job[[2]]), yardstick, 20, 3))
}
if (!is.null(figures)) {
  figures$baseline <- if (is.null(fcaps)) "recorded" else "this run"
  report(figures, "lattices")
}

if (grepl(chosen, "methods")) {
  sequences <- input(msnbc, 20000)$sequences
  lattice <- pattern_lattice(sequences)
  grDevices::pdf(NULL, width = 7, height = 5)
  calls <- alist(
    pattern_lattice = pattern_lattice(sequences), print = utils::capture.output(print(lattice)),
    plot = print(plot(lattice)), summary = summary(lattice), glance = glance(lattice),
    members = members(lattice, 1000), stability = stability(lattice, 1:100),
    covers = covers(lattice), concept_descendants = concept_descendants(lattice, 2),
    find_concepts = find_concepts(lattice, c("1", "2")), predict = predict(lattice, i = 1:100),
    tidy = tidy(lattice)
  )
  report(data.frame(
    call = names(calls), concepts = length(lattice$support),
    seconds = vapply(calls, function(call) seconds(eval(call), 3), 0)
  ), "lattices-methods")
}
