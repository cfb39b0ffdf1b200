# What the elements of sequences are made of. A feature is a taxonomy node other than a root, or a
# value of a column that the taxonomy does not cover.
#
#   labels    character, by feature: first the nodes, each after its parents, then the values
#   columns   character, by feature: NA for a node
#   parents   core lists, by feature
#   features  core lists, by state: the features that it names, without their ancestors
#   roots     character: the taxonomy's roots
#   covered   character: the columns that the taxonomy covers
#   is_sets   whether the states are itemsets
new_lattice_alphabet <- function(x, taxonomy) {
  items <- state_items(x)
  used <- items$table[unique(items$item), ]
  tree <- list(nodes = character(), roots = character(), child = integer(), parent = integer())
  covered <- character()
  if (!is.null(taxonomy)) {
    tree <- read_taxonomy(taxonomy)
    covered <- taxonomy_columns(used, c(tree$nodes, tree$roots))
    inform_taxonomy_roots(tree$roots)
  }
  flat <- items$table[!items$table$column %in% covered, ]
  labels <- enc2utf8(c(tree$nodes, flat$label))
  alphabet <- list(
    labels = labels, columns = c(rep(NA_character_, length(tree$nodes)), flat$column),
    parents = core_lists(tree$parent, tree$child, length(labels)),
    roots = tree$roots, covered = covered, is_sets = !is.null(x$itemsets)
  )
  alphabet$features <- state_features(items, alphabet)
  alphabet
}

is_intact_alphabet <- function(alphabet) {
  is.list(alphabet) && all(
    vapply(alphabet[c("labels", "roots", "covered")], are_names, NA),
    is_plain_vector(alphabet$columns, "character", length(alphabet$labels)),
    vapply(alphabet[c("parents", "features")], is_core_lists, NA)
  )
}

# The `table` of items (`column`, `label`), and which `item` belongs to which `state`.
state_items <- function(x, arg = "x") {
  count <- length(x$states)
  if (is.null(x$itemsets)) {
    table <- list2DF(list(column = rep("state", count), label = x$states))
    return(list(table = table, item = seq_len(count), state = seq_len(count), count = count))
  }
  sets <- if (is.list(x$itemsets)) x$itemsets
  item <- unlist(sets$elements, use.names = FALSE) %||% integer()
  intact <- c(
    is.data.frame(sets$items) && is.character(sets$items$column) && is.character(sets$items$label),
    is.list(sets$elements) && length(sets$elements) == count,
    is.integer(item) && isTRUE(all(item >= 1 & item <= NROW(sets$items)))
  )
  if (!all(intact)) stop_damaged("as_sequences", arg)
  state <- rep.int(seq_len(count), lengths(sets$elements))
  list(table = sets$items, item = item, state = state, count = count)
}

# Roots, and values that the alphabet lacks, are no feature.
state_features <- function(items, alphabet) {
  columns <- items$table$column
  columns[columns %in% alphabet$covered] <- NA
  feature <- rep(NA_integer_, length(columns))
  for (column in unique(columns)) {
    own <- which(alphabet$columns %in% column)
    asked <- columns %in% column
    feature[asked] <- own[match(items$table$label[asked], alphabet$labels[own])]
  }
  feature <- feature[items$item]
  core_lists(feature[!is.na(feature)], items$state[!is.na(feature)], items$count)
}

# The alphabet of a lattice, for other sequences.
carry_alphabet <- function(alphabet, newdata) {
  items <- state_items(newdata, "newdata")
  columns <- c(alphabet$covered, unique(stats::na.omit(alphabet$columns)))
  given <- unique(items$table$column)
  if (length(columns) == 1 && length(given) == 1) {
    items$table$column <- columns
  } else if (!all(given %in% columns)) {
    stop_seqsift(c(
      "{.arg newdata} takes its elements from {.field {given}}, but the lattice from
       {.field {columns}}.",
      i = "Make both with the same {.arg state} or {.arg items} in {.fn as_sequences}."
    ), "argument")
  }
  if (length(alphabet$covered) > 0) {
    known <- c(alphabet$labels[is.na(alphabet$columns)], alphabet$roots)
    taxonomy_columns(items$table[unique(items$item), ], known, required = alphabet$covered)
  }
  alphabet$features <- state_features(items, alphabet)
  alphabet
}

# A label that several columns have carries its column, as in the names of itemsets.
feature_names <- function(alphabet) {
  labels <- alphabet$labels
  shared <- labels %in% labels[duplicated(labels)] & !is.na(alphabet$columns)
  labels[shared] <- paste0(alphabet$columns[shared], "=", labels[shared])
  labels
}

# Names that could be read as part of a pattern's punctuation are put in quotes.
quoted_feature_names <- function(alphabet) {
  names <- enc2utf8(feature_names(alphabet))
  can_be_in_set <- isTRUE(alphabet$is_sets) || length(alphabet$covered) > 0
  unclear <- grepl("(^| )[>|]( |$)|[{}]|^\"|^\\(bottom\\)$", names) |
    (can_be_in_set & grepl(", ", names, fixed = TRUE))
  names[unclear] <- paste0("\"", gsub("([\"\\\\])", "\\\\\\1", names[unclear]), "\"")
  names
}

# The core's form for many short lists: `values` end to end and where each list `starts`, both
# counted from 0. Here `values` and the `list` that each belongs to count from 1.
core_lists <- function(values, list, count) {
  list(starts = c(0L, cumsum(tabulate(list, count))), values = values[order(list)] - 1L)
}

is_core_lists <- function(lists) {
  is.list(lists) && all(vapply(lists[c("starts", "values")], is_plain_vector, NA, "integer"))
}

# Core lists as an R list, with their values looked up in `table`.
unpack_core_lists <- function(lists, table) {
  sizes <- diff(lists$starts)
  split_by_number(table[lists$values + 1L], rep.int(seq_along(sizes), sizes), length(sizes))
}
