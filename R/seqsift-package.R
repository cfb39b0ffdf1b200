#' @section Options:
#' `seqsift.threads` is the default for every `threads` argument, and is 2 when unset. Results do
#' not depend on it.
#'
#' `seqsift.patience` is a number, 1 when unset, that multiplies how long [pattern_lattice()] and
#' its relatives search itemsets or a taxonomy before they give up.
#' @keywords internal
#' @useDynLib seqsift, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang .data %||%
#' @importFrom stats predict
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot
