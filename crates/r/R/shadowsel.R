# The two ways to call a selection, and the one way to run it.

shadowsel <- function(x, ...) UseMethod("shadowsel")

shadowsel.default <- function(x, y, ...) {
  if (missing(y)) refuse("`y`, the target, is missing; give it, or a formula such as `y ~ .`")
  run_selection(xy_design(x, y, list(...)), stored_call(match.call(), "shadowsel"))
}

shadowsel.formula <- function(formula, data = NULL, ...) {
  run_selection(formula_design(formula, data, list(...)), stored_call(match.call(), "shadowsel"))
}

# `show` takes each event of progress, and NULL at the end.
run_selection <- function(design, call, show = NULL) {
  started <- Sys.time()
  given <- design$arguments
  importance <- if (is.function(given[["importance"]])) given[["importance"]]
  not_options <- c(all_roles, "checkpoint", "progress", if (!is.null(importance)) "importance")
  options <- check_options(if (is.null(names(given))) given else given[!names(given) %in% not_options])
  if (is.null(options[["seed"]])) options$seed <- sample.int(.Machine$integer.max, 1)
  # CRAN's checks may use two cores.
  is_limited <- !tolower(Sys.getenv("_R_CHECK_LIMIT_CORES_")) %in% c("", "false")
  if (is_limited && is.null(options[["threads"]])) options$threads <- 2
  checkpoint <- if (!is.null(given[["checkpoint"]])) check_path(given[["checkpoint"]], "checkpoint")
  if (is.null(show)) {
    wanted <- if (is.null(given[["progress"]])) interactive() else check_switch(given[["progress"]], "progress")
    show <- if (wanted) progress_line() else function(event) NULL
  }
  on.exit(show(NULL))
  if (!is.null(importance)) check_scorer(design)

  problem <- new_problem(design, options)
  scorer <- if (!is.null(importance)) describe_scorer(importance, is_recorded = !is.null(checkpoint))
  job <- .Call("Problem_select", problem$handle, checkpoint, scorer, PACKAGE = "shadowsel")
  json <- await(job, show, trial_scorer(importance, problem$table, design$targets[[1]]))

  result <- new_result(json, problem$columns)
  result$timeTaken <- Sys.time() - started
  result$call <- call
  result$response <- without_values(design$response)
  result$calls <- if (!is.null(design$calls)) lapply(design$calls, without_values)
  # A report reads the table again in the same way. A role's values are data, which an object never holds.
  by_name <- roles_by_name(given, problem$table$names)
  result$roles <- c(given[intersect(names(given), setdiff(all_roles, row_roles))], by_name)
  result
}
