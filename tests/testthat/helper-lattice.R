# Lattices by brute force, straight from the definitions. Here a sequence or pattern is a list of
# character vectors, with ancestors spelt out, and an empty vector is a gap.

brute_is_below <- function(pattern, sequence) {
  any(vapply(seq_len(max(length(sequence) - length(pattern) + 1, 0)), function(start) {
    for (at in seq_along(pattern)) {
      if (!all(pattern[[at]] %in% sequence[[start + at - 1]])) {
        return(FALSE)
      }
    }
    TRUE
  }, NA))
}

brute_pieces <- function(sequence) {
  is_gap <- lengths(sequence) == 0
  unname(split(sequence[!is_gap], cumsum(is_gap)[!is_gap]))
}

brute_maximal <- function(patterns, min_length) {
  patterns <- unique(patterns[lengths(patterns) >= min_length])
  kept <- list()
  for (pattern in patterns[order(-vapply(patterns, function(one) sum(lengths(one)), 0))]) {
    if (!any(vapply(kept, brute_is_below, NA, pattern = pattern))) kept <- c(kept, list(pattern))
  }
  kept
}

# What some patterns and a sequence have in common, under every alignment.
brute_meet <- function(patterns, sequence, min_length) {
  shared <- list()
  for (pattern in patterns) {
    for (shift in seq(-length(pattern), length(sequence))) {
      own <- which((seq_along(pattern) + shift) %in% seq_along(sequence))
      shared <- c(shared, brute_pieces(Map(intersect, pattern[own], sequence[own + shift])))
    }
  }
  brute_maximal(shared, min_length)
}

spell_patterns <- function(patterns) {
  spell <- function(pattern) {
    paste(vapply(pattern, function(items) paste(sort(items), collapse = "+"), ""), collapse = " ")
  }
  paste(sort(vapply(patterns, spell, "")), collapse = " | ")
}

# Describes every non-empty subset. Subsets with one description make a concept, whose extent is
# their union and whose stability is their share.
brute_lattice <- function(sequences, min_length) {
  bits <- as.integer(2^(seq_along(sequences) - 1))
  subsets <- seq_len(sum(bits))
  intents <- vector("list", length(subsets))
  for (subset in subsets) {
    last <- max(which(bits <= subset))
    intents[[subset]] <- if (subset == bits[last]) {
      brute_maximal(brute_pieces(sequences[[last]]), min_length)
    } else {
      brute_meet(intents[[subset - bits[last]]], sequences[[last]], min_length)
    }
  }
  groups <- unname(split(subsets, vapply(intents, spell_patterns, "")))
  closed <- vapply(groups, max, 0L)
  extents <- c(lapply(closed, function(subset) which(bitwAnd(subset, bits) > 0)), list(integer()))
  list(
    extents = extents, intents = c(intents[closed], list(list())),
    stability = c(lengths(groups), 1) / 2^lengths(extents)
  )
}

# The cover pairs of some sets, as a matrix with the upper set's position first.
brute_covers <- function(extents) {
  everyone <- unique(unlist(extents))
  inside <- matrix(unlist(lapply(extents, function(set) everyone %in% set)), ncol = length(extents))
  above <- crossprod(!inside, inside) == 0
  diag(above) <- FALSE
  unname(which(above & above %*% above == 0, arr.ind = TRUE))
}

# The extents of plain states: every intersection of the sets of sequences that hold some window.
brute_flat_extents <- function(sequences, min_length) {
  windows <- lapply(sequences, function(states) {
    text <- paste(states, collapse = "")
    ends <- expand.grid(first = seq_along(states), last = seq_along(states))
    ends <- ends[ends$last - ends$first + 1 >= min_length, ]
    unique(substr(rep(text, nrow(ends)), ends$first, ends$last))
  })
  columns <- unique(unname(split(rep(seq_along(windows), lengths(windows)), unlist(windows))))
  extents <- list(seq_along(sequences), integer())
  for (column in columns) {
    extents <- unique(c(extents, lapply(extents, function(set) set[set %in% column])))
  }
  extents
}

toy_taxonomy <- data.frame(
  node = c("*", "N", "S", "n1", "n2", "s1", "s2", "both", "both"),
  parent = c(NA, "*", "*", "N", "N", "S", "S", "N", "S")
)

with_ancestors <- function(items) {
  parents <- setdiff(toy_taxonomy$parent[toy_taxonomy$node %in% items], c(items, NA))
  if (length(parents) == 0) sort(setdiff(items, "*")) else with_ancestors(c(items, parents))
}

# Random sequences with gaps, duplicates and short ones: the object `x`, its `taxonomy`, and the
# `sequences` as the functions above take them. Each element is repeated up to `repeats` times.
random_lattice_case <- function(alphabet, count, longest = 5, repeats = 1) {
  nodes <- toy_taxonomy$node
  element <- switch(alphabet,
    flat = function() sample(c("a", "b", "c"), 1),
    itemset = function() sample(c("a", "b", "c", "d"), sample(3, 1)),
    tree = function() sample(nodes, 1),
    both = function() c(sample(nodes, 1), sample(c("a", "b"), sample(0:2, 1)))
  )
  sequences <- replicate(count, simplify = FALSE, {
    sequence <- replicate(sample(longest, 1), element(), simplify = FALSE)
    if (repeats > 1) sequence <- rep(sequence, sample(repeats, length(sequence), TRUE))
    if (length(sequence) > 2 && stats::runif(1) < 0.3) sequence[[2]] <- character()
    sequence
  })
  if (stats::runif(1) < 0.5) sequences[[count]] <- sequences[[1]]
  elements <- unlist(sequences, recursive = FALSE)
  sizes <- pmax(lengths(elements), 1)
  value <- unlist(lapply(elements, function(items) if (length(items) > 0) items else NA))
  data <- data.frame(
    id = rep(rep(seq_len(count), lengths(sequences)), sizes),
    time = rep(sequence(lengths(sequences)), sizes), value = value,
    node = ifelse(value %in% nodes, value, NA), item = ifelse(value %in% nodes, NA, value)
  )
  x <- suppressMessages(switch(alphabet,
    itemset = as_sequences(data[1:3], "id", time = "time", items = "value"),
    both = as_sequences(data[-3], "id", time = "time", items = c("node", "item")),
    as_sequences(data[1:3], "id", "value", "time")
  ))
  list(
    x = x, taxonomy = if (alphabet %in% c("tree", "both")) toy_taxonomy,
    sequences = lapply(sequences, lapply, with_ancestors)
  )
}

all_members <- function(lattice) {
  lapply(seq_along(lattice$support), function(i) members(lattice, i))
}

# Compares extents, edges and both bounds, and returns where each of `extents` is in the lattice.
expect_lattice_order <- function(lattice, extents) {
  own <- match(vapply(extents, toString, ""), vapply(all_members(lattice), toString, ""))
  testthat::expect_identical(sort(own, na.last = TRUE), seq_along(lattice$support))
  pairs <- brute_covers(extents)
  edges <- covers(lattice)
  testthat::expect_identical(
    sort(paste(edges$from, edges$to)), sort(paste(own[pairs[, 1]], own[pairs[, 2]]))
  )
  sizes <- lengths(extents)
  drops <- unname(split(sizes[pairs[, 1]] - sizes[pairs[, 2]], pairs[, 1]))
  table <- tidy(lattice, own[sizes > 0])
  testthat::expect_equal(
    list(table$delta, table$log_stability_lower),
    list(vapply(drops, min, 0), vapply(drops, function(drop) -log2(sum(2^-drop)), 0))
  )
  invisible(own)
}

# A twin for each state says nothing new, but takes the path that has no shortcut for repeats.
expect_twins_change_nothing <- function(sequences, lattice) {
  sizes <- lengths(sequences)
  data <- data.frame(id = rep(seq_along(sizes), sizes), time = sequence(sizes))
  data$state <- unlist(sequences)
  data$twin <- paste0(data$state, 2)
  x <- as_sequences(data, "id", time = "time", items = c("state", "twin"))
  twins <- tidy(pattern_lattice(x, lattice$min_length))
  testthat::expect_identical(gsub("\\{(.), .2\\}", "\\1", twins$pattern), tidy(lattice)$pattern)
}

# The three patients of Buzmakov et al.
paper_patients <- function(items = "procedure") {
  stays <- list(
    list("a", c("c", "d"), c("a", "b"), "d"), list(c("c", "d"), c("b", "d"), c("a", "d")),
    list(c("c", "d"), "b", "a", c("a", "d"))
  )
  sizes <- unlist(lapply(stays, lengths))
  data <- data.frame(
    patient = rep(rep(1:3, lengths(stays)), sizes), stay = rep(sequence(lengths(stays)), sizes),
    hospital = rep(rep(c("H1", "H2", "H3", "H4"), c(4, 1, 2, 4)), sizes), procedure = unlist(stays)
  )
  as_sequences(
    data[c("patient", "stay", items)], "patient",
    time = "stay", items = tidyselect::all_of(items)
  )
}

paper_hospitals <- data.frame(
  node = c("*", "CH", "CL", "H1", "H2", "H3", "H4"),
  parent = c("", "*", "*", "CH", "CH", "CL", "CL")
)

random_states <- function(count, longest, states = 3, stay = 0) {
  replicate(count, simplify = FALSE, {
    size <- sample(longest, 1)
    sample(letters[seq_len(states)], size, TRUE)[cumsum(c(TRUE, stats::runif(size - 1) >= stay))]
  })
}

expect_readable_hasse <- function(lattice, ...) {
  boxes <- ggplot2::layer_data(plot(lattice, ...), 2)
  overlap <- function(low, high) outer(low, high, "<") & outer(high, low, ">")
  touching <- overlap(boxes$xmin, boxes$xmax) & overlap(boxes$ymin, boxes$ymax)
  testthat::expect_identical(sum(touching), nrow(boxes))

  diagram <- drawn_graph_tables(lattice, ...)
  pairs <- brute_covers(lapply(diagram$nodes$id, members, x = lattice))
  testthat::expect_setequal(
    do.call(paste, diagram$edges), paste(diagram$nodes$id[pairs[, 1]], diagram$nodes$id[pairs[, 2]])
  )
  testthat::expect_true(all(boxes$ymin[pairs[, 1]] > boxes$ymax[pairs[, 2]]))
  diagram
}

hospital_lattice <- function(taxonomy = paper_hospitals) {
  pattern_lattice(paper_patients(c("hospital", "procedure")), taxonomy = taxonomy)
}

# Sequences of `length` itemsets, each with a `share` of so many items: as `x`, and as `sequences`.
random_itemsets <- function(count, length, items, share) {
  data <- expand.grid(item = seq_len(items), time = seq_len(length), id = seq_len(count))
  data <- data[stats::runif(nrow(data)) < share, ]
  data$item <- paste0("i", data$item)
  elements_of <- function(own) unname(split(own$item, own$time))
  list(
    x = suppressMessages(as_sequences(data, "id", time = "time", items = "item")),
    sequences = lapply(unname(split(data, data$id)), elements_of)
  )
}
