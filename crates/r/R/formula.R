# Formulas. terms() is only a last resort: it overflows R's stack on `y ~ .` with 20,000 columns.

# As `new_problem()` takes it, with the formula's `response` and the `calls` of the columns that are computed.
formula_design <- function(formula, data, arguments) {
  if (length(formula) != 3) refuse("the formula needs a target on its left, as in `y ~ .`")
  if (is.matrix(data) || (is.list(data) && !is.data.frame(data))) data <- as.data.frame(data)
  if (!is.null(data) && !is.data.frame(data)) refuse("`data` must be a data frame; give other tables as `x` and `y`")
  known <- if (!is.null(data)) noted(as_table(data, "data"))$names
  columns <- stats::setNames(as.list(data), known)
  scope <- list2env(columns, parent = environment(formula))

  response <- formula[[2]]
  sides <- if (is.call(response) && identical(response[[1]], quote(cbind))) as.list(response)[-1] else c(response)
  targets <- do.call(c, unname(lapply(sides, function(side) as_targets(evaluated(side, scope), label(side)))))
  terms <- columns_of(formula[[3]], setdiff(known, all.vars(response)))
  x <- lapply(terms, evaluated, scope)
  for (name in names(Filter(function(values) is.matrix(values) && ncol(values) > 1, x))) {
    # Its columns are named as model.matrix() names them.
    numbers <- seq_len(ncol(x[[name]]))
    parts <- stats::setNames(numbers, paste0(name, if (is.null(colnames(x[[name]]))) numbers else colnames(x[[name]])))
    at <- match(name, names(x))
    terms <- append(terms[-at], lapply(parts, function(part) bquote(.(terms[[at]])[, .(part)])), at - 1)
    x <- append(x[-at], lapply(parts, function(part) x[[at]][, part]), at - 1)
  }
  rows <- NROW(targets[[1]])
  is_misfit <- vapply(x, NROW, 0) != rows
  if (any(is_misfit)) refuse("the target has ", rows, " rows, but ", listed(names(x)[is_misfit]), " does not")

  design <- list(
    x = as_frame(with_named_columns(x, columns, arguments), rows), targets = targets, arguments = arguments,
    response = response, calls = Filter(is.call, terms)
  )
  without_missing_targets(design)
}

# Adds the columns of the data that the arguments give a role.
with_named_columns <- function(x, data, arguments) {
  by_name <- c(roles_by_name(arguments, names(data)), Filter(is.character, arguments[c("keep", "adjust")]))
  c(x, data[setdiff(intersect(unlist(by_name), names(data)), names(x))])
}

as_frame <- function(columns, rows) structure(columns, class = "data.frame", row.names = seq_len(rows))

label <- function(term) if (is.name(term)) enc2utf8(as.character(term)) else deparse1(term)

evaluated <- function(term, scope) {
  if (is.name(term) && (!exists(as.character(term), scope) || is.function(get(as.character(term), scope)))) {
    refuse("the formula names ", listed(label(term)), ", which `data` does not have")
  }
  eval(term, scope)
}

# The columns by their labels. Trees find interactions themselves, so `a * b` and `a:b` only name their columns.
right_side <- function(side, dot) {
  # A long sum is a deep tree, so its left edge is walked without recursion.
  steps <- list()
  while (is.call(side) && length(side) == 3 && label(side[[1]]) %in% c("+", "-", "*", ":")) {
    steps[[length(steps) + 1]] <- list(is_removed = label(side[[1]]) == "-", side = side[[3]])
    side <- side[[2]]
  }
  terms <- single_term(side, dot)
  for (step in rev(steps)) {
    more <- right_side(step$side, dot)
    unknown <- setdiff(names(Filter(is.name, more)), c(names(terms), dot))
    if (step$is_removed && length(unknown) > 0) {
      refuse("the formula removes ", listed(unknown), ", which is not among its features")
    }
    terms <- if (step$is_removed) terms[!names(terms) %in% names(more)] else c(terms, more)
  }
  terms[!duplicated(names(terms))]
}

# Of the terms of a sum, a column that is removed is gone. Beside interactions, only terms() knows what is left of it.
columns_of <- function(side, dot) {
  operators <- all.names(side)
  if (!"-" %in% operators || !any(c("*", ":", "^") %in% operators)) {
    return(right_side(side, dot))
  }
  parsed <- stats::terms(stats::as.formula(call("~", side)), data = as_frame(stats::setNames(as.list(dot), dot), 1))
  variables <- as.list(attr(parsed, "variables"))[-1]
  used <- variables[if (length(labels(parsed)) > 0) rowSums(attr(parsed, "factors")) > 0]
  do.call(c, c(list(list()), lapply(used, single_term, dot)))
}

single_term <- function(term, dot) {
  operator <- if (is.call(term)) label(term[[1]]) else ""
  if (identical(term, quote(.))) {
    stats::setNames(lapply(dot, as.name), dot)
  } else if (operator %in% c("(", "^", "+")) {
    right_side(term[[2]], dot)
  } else if (is.numeric(term) || (operator == "-" && is.numeric(term[[2]]))) {
    list()
  } else if (operator %in% c("strata", "cluster", "offset", "|", "/", "%in%", "-")) {
    refuse("the formula cannot hold ", label(term), "; the arguments `strata`, `groups` and `adjust` give roles")
  } else {
    stats::setNames(list(term), label(term))
  }
}

# As R's models and the command line do. Missing values in the features stay.
without_missing_targets <- function(design) {
  event <- design$arguments[["event"]]
  if (is_word(event)) event <- design$x[[event]]
  rows <- nrow(design$x)
  needed <- Filter(function(values) NROW(values) == rows, c(design$targets, list(event)))
  is_missing <- Reduce(`|`, lapply(needed, is.na))
  if (!any(is_missing)) {
    return(design)
  }
  if (NROW(event) == rows && anyNA(event) && length(unique(event[!is.na(event)])) == 1) {
    refuse("`event` has one value or NA, so every censored row would be dropped; write 0 in the rows without the event")
  }
  warn(paste0("Dropped ", sum(is_missing), " of ", rows, " rows, in which the target is NA."))
  kept <- which(!is_missing)
  take <- function(values) {
    if (is_column_list(values)) lapply(values, take) else if (NROW(values) == rows) values[kept] else values
  }
  roles <- intersect(names(design$arguments), row_roles)
  design$arguments[roles] <- lapply(design$arguments[roles], take)
  design$targets <- lapply(design$targets, take)
  design$x <- design$x[kept, , drop = FALSE]
  design$row_numbers <- kept
  design
}

getConfirmedFormula <- function(x) {
  if (is_originals(x)) from_original("getConfirmedFormula")(x) else formula_of(x, subset_of(x, FALSE), parent.frame())
}

getNonRejectedFormula <- function(x) {
  if (is_originals(x)) from_original("getNonRejectedFormula")(x) else formula_of(x, subset_of(x, TRUE), parent.frame())
}

formula_of <- function(x, columns, environment) {
  check_result(x)
  if (is.null(x$response)) refuse("this selection was not given a formula; use getSelectedAttributes()")
  terms <- lapply(columns, function(name) if (is.null(x$calls[[name]])) as.name(name) else x$calls[[name]])
  right <- if (length(terms) == 0) 1 else Reduce(function(left, term) call("+", left, term), terms)
  eval(call("~", x$response, right), environment)
}
