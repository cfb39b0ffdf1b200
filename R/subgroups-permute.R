# The permutation test: who may trade attributes with whom, and the p-values that follow.

significance_level <- 0.05

# `size` is observations times searched attributes.
permutation_count <- function(permutations, size) {
  if (!is.null(permutations)) {
    return(check_count(permutations, min = 0, max = 1e6))
  }
  c(199L, 99L, 39L, 19L)[findInterval(size, c(1e7, 2.5e7, 1e8), left.open = TRUE) + 1]
}

# By sequence, the number of the person that it belongs to.
person_numbers <- function(x) {
  if (is.null(x$cluster)) seq_along(x$lengths) else run_core(cpp_index_values(x$cluster))$index
}

# Long or heavy sequences give larger qualities by chance, so people trade only with those of
# similar length and weight: otherwise an attribute that goes with either would look exceptional.
permutation_design <- function(x, loose_columns) {
  person <- person_numbers(x)
  sequences <- tabulate(person)
  by_person <- function(values) {
    if (is.null(x$cluster)) values else rowsum(as.double(values), person)[, 1]
  }
  total_length <- by_person(observed_lengths(x))
  stratum <- if (is.null(x$weight) || all(x$weight == x$weight[1])) {
    split_strata(sequences, total_length, function(count) max(5, count / 20))
  } else {
    # Blocks of length leave room for blocks of weight within them.
    wide <- split_strata(sequences, total_length, function(count) max(sqrt(5 * count), count / 20))
    split_strata(wide, by_person(x$weight), function(count) max(5, count / 20))
  }
  list(
    matched = exchange_strata(person, stratum, sequences),
    loose = if (length(loose_columns) > 0) exchange_strata(person, sequences, sequences),
    loose_columns = as.integer(loose_columns) - 1L
  )
}

# Splits each stratum into blocks by `values`, and numbers the blocks. `size_of` gives the block
# size for a stratum's size.
split_strata <- function(stratum, values, size_of) {
  if (min(stratum) == max(stratum)) {
    return(value_blocks(values, size_of(length(values))))
  }
  result <- integer(length(stratum))
  used <- 0L
  for (people in split_by_number(seq_along(stratum), stratum, max(stratum))) {
    if (length(people) == 0) next
    blocks <- value_blocks(values[people], size_of(length(people)))
    result[people] <- used + blocks
    used <- used + max(blocks)
  }
  result
}

# Blocks of about `size` in order of value. Equal values stay together, and a short last block
# joins the one before it.
value_blocks <- function(values, size) {
  ranks <- run_core(cpp_rank_values(values))$index
  ends <- cumsum(tabulate(ranks))
  size <- ceiling(size)
  tops <- NULL
  taken <- 0
  while (taken + size < length(values)) {
    top <- findInterval(taken + size, ends, left.open = TRUE) + 1L
    taken <- ends[top]
    if (length(values) - taken >= size / 2) tops <- c(tops, top)
  }
  (findInterval(seq_along(ends), tops, left.open = TRUE) + 1L)[ranks]
}

# The strata as the core's Exchange takes them. `stratum` and `sequences` are by person.
exchange_strata <- function(person, stratum, sequences) {
  people <- tabulate(stratum)
  each <- replace(people, stratum, sequences)
  ranked <- if (all(sequences == 1)) order(stratum) else order(stratum[person], person)
  list(
    sequences = ranked - 1L, people = people[people > 0], each = each[people > 0]
  )
}

# `best` holds the best quality of each shuffle. It is `few` when people can trade in under 1,000
# ways, or most have no one to trade with.
permutation_test <- function(problem, design, permutations, threads) {
  people <- design$matched$people
  list(
    best = map_draws(permutations, permuted_best, problem, design, draw_seed(), threads),
    approximate = length(design$loose_columns) > 0,
    few = sum(lfactorial(people)) < log(1000) || sum(people == 1) > sum(people) / 2
  )
}

permuted_best <- function(draws, problem, design, seed, threads) {
  control <- core_control(threads, "Searching shuffled data")
  run_core(cpp_permuted_best(problem, design, seed, draws, control))
}

# A shuffle that ties but for rounding counts against the subgroup.
p_values <- function(qualities, best) {
  if (is.null(best)) {
    return(rep(NA_real_, length(qualities)))
  }
  lowest <- qualities - 1e-9 * pmax(abs(qualities), 1)
  (1 + length(best) - findInterval(lowest, sort(best), left.open = TRUE)) / (1 + length(best))
}

# The quality that a subgroup must exceed to beat chance; NA with too few shuffles for that.
chance_threshold <- function(best) {
  allowed <- floor(significance_level * (length(best) + 1) + 1e-9)
  if (allowed > 0) sort(best, decreasing = TRUE)[allowed] else NA_real_
}
