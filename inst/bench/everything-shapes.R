# Inputs for everything.R and threads.R. Each shape makes its data for a size, and lists a small and
# a usual size.

event_log <- function(count, length, states, stay, attributes, weighted = FALSE) {
  lengths <- if (length == 1) rep(1, count) else pmax(1, stats::rpois(count, length))
  moves <- (stats::runif(sum(lengths)) > stay) * sample(4, sum(lengths), TRUE, 4:1)
  moves[cumsum(lengths) - lengths + 1] <- sample(states, count, TRUE)
  people <- cbind(id = seq_len(count), attributes(count))
  if (weighted) people$w <- stats::rexp(count)
  events <- data.frame(
    id = rep(people$id, lengths), time = sequence(lengths),
    state = paste("state", seq_len(states))[cumsum(moves) %% states + 1]
  )
  list(events = events, people = people, weight = if (weighted) "w", rows = nrow(events))
}

few_attributes <- function(count) {
  data.frame(
    flag = replace(stats::runif(count) < 0.4, 1, TRUE), age = sample(18:90, count, TRUE),
    region = sample(letters[1:6], count, TRUE),
    day = as.Date("2020-01-01") + sample(900, count, TRUE)
  )
}

many_categories <- function(count) {
  codes <- function() factor(sample(500, count, TRUE, 1 / (1:500)))
  data.frame(flag = stats::runif(count) < 0.4, shop = codes(), town = codes())
}

all_numbers <- function(count, columns = 30) {
  data.frame(flag = stats::runif(count) < 0.4, matrix(stats::rnorm(columns * count), count))
}

# The states are the leaves of a binary tree, whose root says nothing.
with_taxonomy <- function(log, leaves) {
  name <- function(node) {
    ifelse(node >= leaves, paste("state", node - leaves + 1), paste("group", node))
  }
  nodes <- 2:(2 * leaves - 1)
  c(log, list(taxonomy = data.frame(node = name(nodes), parent = name(nodes %/% 2))))
}

stage_table <- function(count, stages = 40) {
  step <- function(before, stage) {
    (before + (stats::runif(count) < 0.2) * sample(3, count, TRUE)) %% 6
  }
  columns <- Reduce(step, seq_len(stages - 1), sample(6, count, TRUE) - 1, accumulate = TRUE)
  columns <- lapply(columns, function(codes) letters[codes + 1])
  list(
    stages = list2DF(stats::setNames(columns, paste0("t", seq_len(stages)))), rows = count * stages
  )
}

patient_table <- function(count) {
  group <- sample(3, count, TRUE)
  numbers <- matrix(stats::rnorm(8 * count, 3 * group), count)
  numbers[sample(length(numbers), count)] <- NA
  table <- data.frame(
    numbers, kind = letters[group + (stats::runif(count) < 0.1)], outcome = stats::runif(count)
  )
  path <- tempfile(fileext = ".arff")
  header <- c("@relation r", paste("@attribute", names(table)[1:8], "numeric"), "@data")
  writeLines(c(header, gsub("NA", "?", do.call(paste, c(table[1:8], sep = ",")))), path)
  # Training rows would be recognised, and cost predict() nothing.
  fresh <- replace(table, 1:8, table[1:8] + 0.01)
  list(table = table, fresh = fresh, path = path, rows = count * 10)
}

glucose_readings <- function(count) {
  rows <- count * 1344
  list(rows = rows, readings = data.frame(
    id = rep(seq_len(count), each = 1344),
    level = pmin(round(stats::rlnorm(rows, 2, 0.35), 1), 27.8),
    time = as.POSIXct("2021-03-01", tz = "UTC") + 900 * seq_len(1344)
  ))
}

shape <- function(calls, small, usual, make) {
  list(calls = calls, sizes = c(small, usual), make = make)
}

shapes <- list(
  # These share nearly all short patterns, so only the top of their lattice can be built.
  "long sticky" = shape("log", 10, 100, function(n) {
    c(event_log(n, 2000, 5, 0.95, few_attributes), share = 0.995)
  }),
  "many short" = shape("log", 200, 5e4, function(n) event_log(n, 4, 17, 0.2, few_attributes)),
  "big alphabet" = shape("log", 200, 1e4, function(n) event_log(n, 20, 500, 0.1, few_attributes)),
  "weights" = shape("log", 200, 1e4, function(n) event_log(n, 12, 9, 0.5, few_attributes, TRUE)),
  "many categories" = shape(
    "search", 200, 1e4, function(n) event_log(n, 20, 6, 0.5, many_categories)
  ),
  "all numeric" = shape("search", 200, 1e4, function(n) event_log(n, 20, 6, 0.5, all_numbers)),
  "deep taxonomy" = shape("lattice", 50, 2000, function(n) {
    with_taxonomy(event_log(n, 5, 64, 0.2, few_attributes), 64)
  }),
  "monthly taxonomy" = shape("lattice", 50, 2000, function(n) {
    c(with_taxonomy(event_log(n, 72, 8, 0.95, few_attributes), 8), share = 0.7)
  }),
  "many stages" = shape("stages", 200, 2e4, stage_table),
  "mixed features" = shape("patients", 100, 2000, patient_table),
  "sensor" = shape("glucose", 2, 100, glucose_readings),
  "one sequence" = shape("log", 1000, 1e6, function(n) event_log(1, n, 6, 0.5, few_attributes)),
  "single events" = shape("log", 200, 1e5, function(n) event_log(n, 1, 9, 0, few_attributes)),
  "5,000 states" = shape("log", 200, 5000, function(n) event_log(n, 20, 5000, 0, few_attributes)),
  "2,000 attributes" = shape("search", 20, 200, function(n) {
    log <- event_log(1000, 20, 6, 0.5, function(count) all_numbers(count, n))
    replace(log, "rows", log$rows + 1000 * n)
  })
)
