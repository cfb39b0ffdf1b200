# Argument checks. Each returns the value in the type that the core expects.

check_number <- function(value, min = -Inf, max = Inf, whole = FALSE,
                         arg = rlang::caller_arg(value)) {
  is_number <- is.numeric(value) && length(value) == 1 && !is.na(value)
  if (!is_number || any(value < min, value > max, whole & value != round(value))) {
    stop_seqsift(
      "{.arg {arg}} must be {describe_range(min, max, whole)}, not {describe_value(value)}.",
      "argument"
    )
  }
  as.double(value)
}

check_count <- function(value, min = 1, max = .Machine$integer.max,
                        arg = rlang::caller_arg(value)) {
  as.integer(check_number(value, min, max, whole = TRUE, arg = arg))
}

check_flag <- function(value, arg = rlang::caller_arg(value)) {
  if (!rlang::is_bool(value)) {
    stop_seqsift("{.arg {arg}} must be TRUE or FALSE, not {describe_value(value)}.", "argument")
  }
  value
}

check_choice <- function(value, choices, arg = rlang::caller_arg(value)) {
  if (!rlang::is_string(value) || !value %in% choices) {
    stop_seqsift(
      "{.arg {arg}} must be one of {.val {choices}}, not {describe_value(value)}.", "argument"
    )
  }
  value
}

# Refuses whatever landed in `...`, so that a misspelt argument is never ignored.
check_no_dots <- function(...) {
  if (...length() > 0) {
    given <- rlang::names2(rlang::enexprs(...))
    given[given == ""] <- "(unnamed)"
    stop_seqsift(
      c("Unknown argument{?s}: {.arg {given}}.", i = "Check the spelling against the help page."),
      "argument"
    )
  }
}

check_installed <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    stop_seqsift(c(
      "The {.pkg {package}} package is needed {purpose}.",
      i = "Install it with {.code install.packages(\"{package}\")}."
    ), "package")
  }
}

# The positions, named, of the columns that a tidyselect quosure picks.
select_columns <- function(selection, data, arg) {
  listed_columns(selection, names(data)) %||% with_context(
    tidyselect::eval_select(selection, data, allow_rename = FALSE),
    "{.arg {arg}} must name columns of the data.", "column"
  )
}

# Most selections only list columns or ranges of them, and tidyselect takes longer over those than a
# small job does.
listed_columns <- function(selection, names) {
  code <- rlang::quo_squash(selection)
  parts <- if (rlang::is_call(code, "c")) as.list(code)[-1] else list(code)
  found <- unique(as.integer(unlist(lapply(parts, listed_positions, names))))
  if (!anyNA(found) && is.null(names(parts)) && !anyDuplicated(names)) {
    stats::setNames(found, names[found])
  }
}

# The positions of one name, number or range of those; NA for any other code.
listed_positions <- function(code, names) {
  ends <- if (rlang::is_call(code, ":", 2)) as.list(code)[-1] else list(code)
  found <- vapply(ends, function(end) {
    if (is.symbol(end) || rlang::is_string(end)) {
      return(match(as.character(end), names))
    }
    if (is.numeric(end) && length(end) == 1) match(end, seq_along(names)) else NA_integer_
  }, 0L)
  if (anyNA(found)) NA else found[1]:found[length(found)]
}

describe_range <- function(min, max, whole) {
  kind <- if (whole) "a whole number" else "a number"
  if (max < .Machine$integer.max) {
    return(paste(kind, "from", format_count(min), "to", format_count(max)))
  }
  bound <- if (is.finite(min)) paste("of at least", format_count(min))
  paste(c(if (is.finite(max)) sub("^a", "a finite", kind) else kind, bound), collapse = " ")
}

describe_value <- function(value) {
  if (is.null(value) || (is.atomic(value) && length(value) == 1 && !is.object(value))) {
    return(deparse(value, control = NULL)[1])
  }
  type <- class(value)[1]
  paste0(if (grepl("^[aeiou]", type)) "an <" else "a <", type, "> of length ", length(value))
}
