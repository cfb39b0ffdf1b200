# From clean features to the codes that the core compares.
#
# A feature is a double vector, an ordered factor, a factor, or a list of character vectors (sets).

is_feature <- function(feature) {
  switch(feature_kind(feature),
    set = all(vapply(feature, is.atomic, NA)),
    number = is.double(feature) && !any(is.infinite(feature)),
    is_sound_factor(feature)
  )
}

feature_kind <- function(feature) {
  if (is.list(feature)) {
    return("set")
  }
  if (is.ordered(feature)) "rank" else if (is.factor(feature)) "category" else "number"
}

# A feature's `kind`, its `range` or `levels`, and its `variety`: 0 if it has no value, 1 if it is
# constant, and 2 if it varies.
feature_scale <- function(feature) {
  kind <- feature_kind(feature)
  if (kind == "set") {
    sets <- unique(feature[!is.na(feature)])
    items <- as.character(unique(unlist(sets)))
    return(list(kind = kind, levels = items, variety = min(length(sets), 2)))
  }
  values <- if (kind == "number") feature else which(tabulate(feature, nlevels(feature)) > 0)
  range <- c(min(values, Inf, na.rm = TRUE), max(values, -Inf, na.rm = TRUE))
  variety <- sign(range[2] - range[1]) + 1
  list(kind = kind, range = range, levels = levels(feature), variety = variety)
}

# What encode_features() needs to put new rows on the training rows' scale. Constants are left out,
# unless there is nothing else.
feature_scales <- function(features) {
  scales <- lapply(features, feature_scale)
  variety <- vapply(scales, `[[`, 0, "variety")
  scales[variety == max(variety, 1)]
}

# Codes for `values`, where those that the training rows lack continue the numbering.
extended_codes <- function(values, levels) {
  match(values, union(levels, values[!is.na(values)]))
}

encode_feature <- function(feature, scale) {
  if (scale$kind == "set") {
    missing <- is.na(feature)
    sizes <- lengths(feature[!missing])
    items <- extended_codes(unlist(feature[!missing], use.names = FALSE), scale$levels)
    return(list(
      sizes = replace(rep(-1L, length(feature)), !missing, sizes),
      items = items[order(rep(seq_along(sizes), sizes), items)]
    ))
  }
  if (is.factor(feature)) {
    if (!identical(attr(feature, "levels"), scale$levels)) {
      feature <- extended_codes(levels(feature), scale$levels)[feature]
    }
    feature <- as.double(feature)
  }
  if (scale$kind == "category") {
    return(feature)
  }
  # Halves, since the width of a range can overflow.
  width <- max(scale$range[2] / 2 - scale$range[1] / 2, .Machine$double.xmin)
  scaled <- (feature / 2 - scale$range[1] / 2) / width
  outside <- min(scaled, 0, na.rm = TRUE) < 0 || max(scaled, 1, na.rm = TRUE) > 1
  if (outside) pmin(pmax(scaled, 0), 1) else scaled
}

encode_features <- function(features, scales, distance) {
  codes <- Map(encode_feature, .subset(features, names(scales)), scales)
  kinds <- vapply(scales, `[[`, "", "kind")
  list(
    rows = nrow(features), distance = distance, numbers = codes[kinds %in% c("number", "rank")],
    categories = codes[kinds == "category"], sets = codes[kinds == "set"]
  )
}

take_encoded_rows <- function(encoded, rows) {
  plain <- c("numbers", "categories")
  encoded[plain] <- lapply(encoded[plain], lapply, .subset, rows)
  encoded$sets <- lapply(encoded$sets, function(sets) {
    counts <- pmax(sets$sizes, 0L)
    items <- sequence(counts[rows], (cumsum(counts) - counts + 1L)[rows])
    list(sizes = sets$sizes[rows], items = sets$items[items])
  })
  encoded$rows <- length(rows)
  encoded
}

has_any_feature <- function(features) {
  blank <- seq_len(nrow(features))
  for (feature in features) blank <- blank[is.na(.subset(feature, blank))]
  replace(rep(TRUE, nrow(features)), blank, FALSE)
}

# Faster than `[.data.frame`, which also makes row names.
take_feature_rows <- function(features, rows) {
  list2DF(lapply(features, `[`, rows), length(rows))
}
