# From a user's data frame to clean features, for training rows and for new ones.

max_features <- 10000

table_to_cluster <- function(data, arg = "data") {
  if (is.atomic(data) && !is.null(data) && length(dim(data)) <= 2) {
    if (is.null(dim(data))) data <- data.frame(value = data)
    data <- as.data.frame(data, stringsAsFactors = FALSE)
  }
  data <- plain_table(data, arg)
  if (arg == "data" && (nrow(data) == 0 || length(data) == 0)) {
    stop_seqsift("{.arg data} is empty, so there is nothing to cluster.", "empty")
  }
  data
}

# The name of the id `column`, if any, and the ids' `values`: its own, or row names or numbers.
read_row_ids <- function(selection, data) {
  column <- names(select_columns(selection, data, "id"))
  if (length(column) == 0) {
    given <- .row_names_info(data, 0L)
    return(list(values = if (is.character(given)) given else seq_len(nrow(data))))
  }
  if (length(column) > 1) {
    stop_seqsift("{.arg id} must select one column, not {length(column)}.", "column")
  }
  values <- clean_ids(data[[column]], column)
  unnamed <- setdiff(which(is.na(values)), empty_rows(data, which(is.na(values))))
  if (length(unnamed) > 0) stop_missing_key(unnamed, column, "id")
  keys <- comparable_ids(values)
  repeated <- unique(keys[duplicated(keys, incomparables = NA)])
  if (length(repeated) > 0) {
    stop_seqsift(c(
      "{.field {column}} has duplicate ids: {list_few(repeated)}.",
      i = "Give each person one row. Repeated visits go side by side, as {.fn reshape} puts them."
    ), "id")
  }
  list(column = column, values = values)
}

# The `features` among the `chosen` columns, and all usable columns as `attributes`. One message
# says what was converted or left out.
read_features <- function(data, chosen, sets, id_column) {
  if (length(chosen) > max_features) {
    stop_seqsift(c(
      "There are {format_count(length(chosen))} columns to cluster, and the limit is
       {format_count(max_features)}.",
      i = "Select fewer, or pass a {.cls dist} to {.fn ant_clusters}."
    ), "limit")
  }
  sets <- names(select_columns(sets, data, "sets"))
  described <- .subset(data, setdiff(names(data), id_column))
  cleaned <- Map(clean_feature_column, described, names(described), names(described) %in% sets)
  field <- function(name, columns) Filter(Negate(is.null), lapply(cleaned[columns], `[[`, name))
  inform_columns(column_notes(unlist(field("note", chosen))))
  warn_case_clash(field("labels", chosen))
  values <- field("values", chosen)
  if (length(values) == 0) {
    stop_seqsift(c(
      "{.arg data} has no column that can be clustered.",
      i = "Empty columns, ids and free text are left out.", misread_hint(data)
    ), "column")
  }
  features <- Map(as_feature, values, names(values), described[names(values)])
  list(
    features = list2DF(features, nrow(data)),
    attributes = list2DF(field("values", names(cleaned)), nrow(data))
  )
}

# As clean_column(), but it knows sets, and its `values` are NULL if the column is of no use.
clean_feature_column <- function(column, name, is_set) {
  if (is_set || is_list_of_sets(column)) {
    return(cleaned_column(read_sets(column, name)))
  }
  if (inherits(column, "difftime")) column <- as.double(column, units = "days")
  cleaned <- clean_column(column, name)
  if (is.null(cleaned$values)) {
    return(cleaned)
  }
  is_nominal <- !is.null(cleaned$labels) && !is.ordered(column)
  if (is_nominal && holds_sets(cleaned$labels, cleaned$doubtful)) {
    return(cleaned_column(read_sets(column, name), "lists several categories, and is read as sets"))
  }
  leave_out_if_useless(cleaned, name)
}

leave_out_if_useless <- function(cleaned, name) {
  reason <- if (cleaned$doubtful) cleaned$note else unsearchable_reason(cleaned, name)
  if (is.null(reason)) {
    return(cleaned)
  }
  # A constant stays, since rows that are all alike are one cluster and no fault.
  cleaned_column(if (reason == "is constant") cleaned$values, paste("left out, as it", reason))
}

is_list_of_sets <- function(column) {
  is.list(column) && is.null(dim(column)) && !inherits(column, "POSIXlt") &&
    all(vapply(column, function(cell) is.null(cell) || is.atomic(cell), NA))
}

set_separator <- function(labels) {
  if (any_has(labels, ";") || any_has(labels, "|")) "[;|]" else ","
}

# Whether labels such as "pain; nausea" are combinations of fewer items. A comma between digits is
# more often a decimal mark.
holds_sets <- function(labels, numeric_looking) {
  separator <- set_separator(labels)
  (separator != "," || (!numeric_looking && any_has(labels, ","))) &&
    length(unique(clean_labels(unlist(strsplit(labels, separator, fixed = separator == ","))))) <
      length(labels)
}

# A list with each row's sorted items, or NA. Text that is one of the `known` items is not split.
read_sets <- function(column, name, known = character()) {
  if (is.list(column)) {
    cells <- lapply(column, value_text)
    index <- seq_along(cells)
  } else {
    coded <- encode_labels(column, name)
    cells <- strsplit(coded$labels, set_separator(coded$labels))
    cells[coded$labels %in% known] <- coded$labels[coded$labels %in% known]
    cells <- c(cells, NA_character_)
    index <- replace(coded$codes, is.na(coded$codes), length(cells))
  }
  owner <- rep(seq_along(cells), lengths(cells))
  items <- clean_labels(as.character(unlist(cells, use.names = FALSE)), name)
  code <- match(items, sort(unique(items), method = "radix"))
  kept <- order(owner, code, na.last = NA)
  kept <- kept[!duplicated(owner[kept] * (length(items) + 1) + code[kept])]
  sets <- unname(split(items[kept], factor(owner[kept], seq_along(cells))))
  sets[lengths(sets) == 0 & lengths(cells) > 0] <- NA
  sets[index]
}

label_factor <- function(column, name) {
  coded <- encode_labels(column, name)
  structure(coded$codes, levels = coded$labels, class = "factor")
}

# Ranks keep the `original` column's unused levels, which new rows may have.
as_feature <- function(values, name, original) {
  if (is.list(values)) {
    return(values)
  }
  if (is.ordered(values)) {
    return(factor(values, unique(clean_labels(levels(original), name)), ordered = TRUE))
  }
  # Cleaning has already coded it.
  if (is.factor(values) && is.factor(original)) {
    return(values)
  }
  nominal <- is_text(values) || is.logical(values)
  if (nominal) label_factor(values, name) else finite_numbers(values, name)
}

finite_numbers <- function(values, name) {
  numbers <- as.double(values)
  if (inherits(values, "Date")) numbers <- numbers * 86400
  if (max(numbers, 0, na.rm = TRUE) == Inf || min(numbers, 0, na.rm = TRUE) == -Inf) {
    stop_seqsift(c(
      "{.field {name}} is infinite in row {list_few(which(is.infinite(numbers)))}.",
      i = "Replace infinite values with NA or a finite number."
    ), "column")
  }
  numbers
}

# A column that must be numeric, however it is stored. `need` starts the error message.
read_numbers <- function(column, name, need) {
  check_simple_column(column, name)
  if (inherits(column, "haven_labelled")) column <- unlabelled_values(column)
  if (inherits(column, "difftime")) column <- as.double(column, units = "days")
  values <- clean_column(if (is.factor(column)) as.character(column) else column, name)$values
  if (is.character(values)) {
    words <- setdiff(values, c(NA, missing_words))
    if (length(words) > 0) {
      words <- words[order(is_number_text(words))]
      stop_seqsift(c(
        paste0(need, ", but {.field {name}} has {list_few(words, 3)}."),
        i = "Convert it with {.fn as.numeric}, minding any decimal commas."
      ), "column")
    }
    values <- rep(NA, length(values))
  }
  finite_numbers(values, name)
}

# New rows are read as the training rows were, whatever their own values suggest.
read_new_features <- function(newdata, scales) {
  absent <- setdiff(names(scales), names(newdata))
  if (length(absent) > 0) {
    stop_seqsift(c(
      "{.arg newdata} lacks columns that the clusters use: {list_few(absent)}.",
      i = "Add them. Their values may be NA."
    ), "column")
  }
  features <- Map(function(column, name, scale) {
    switch(scale$kind,
      number = read_numbers(column, name, "The clusters were made from numbers"),
      set = read_sets(column, name, scale$levels),
      category = label_factor(column, name),
      rank = check_known_ranks(label_factor(column, name), name, scale$levels)
    )
  }, .subset(newdata, names(scales)), names(scales), scales)
  list2DF(features, nrow(newdata))
}

check_known_ranks <- function(values, name, levels) {
  unknown <- setdiff(levels(values), levels)
  if (length(unknown) > 0) {
    stop_seqsift(c(
      "Ordered column {.field {name}} has values with no place in its order: {list_few(unknown)}.",
      i = "Its levels are {list_few(levels, 10)}."
    ), "column")
  }
  values
}
