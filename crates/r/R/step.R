# A step for the package recipes. Its methods are registered once that package is loaded.

step_shadowsel <- function(recipe, ..., outcome = NULL, options = list(), include_tentative = FALSE,
                           min_features = 0, role = NA, skip = FALSE, id = recipes::rand_id("shadowsel")) {
  if (!is.list(options)) refuse("`options` must be a list of arguments of shadowsel()")
  step <- recipes::step(
    subclass = "shadowsel", terms = rlang::enquos(...), outcome = outcome, options = options,
    include_tentative = check_switch(include_tentative, "include_tentative"),
    min_features = check_count(min_features, "min_features", least = 0),
    role = role, trained = FALSE, removals = NULL, result = NULL, skip = skip, id = id,
    # A worker that reads the step then loads this package, and so finds its methods.
    package = topenv()
  )
  recipes::add_step(recipe, step)
}

prep.step_shadowsel <- function(x, training, info = NULL, ...) {
  candidates <- unname(recipes::recipes_eval_select(x$terms, training, info))
  outcome <- if (is.null(x$outcome)) info$variable[info$role %in% "outcome"] else x$outcome
  if (length(outcome) == 0) refuse("step_shadowsel() needs an outcome; give the recipe one, or name it as `outcome`")
  outcome <- columns_named(as_table(training), outcome, "outcome")
  candidates <- setdiff(candidates, outcome)
  x$trained <- TRUE
  x$removals <- character()
  if (length(candidates) == 0) {
    return(x)
  }

  arguments <- x$options
  weights <- recipes::get_case_weights(info, training)
  if (!is.null(weights) && is.null(arguments[["weights"]])) arguments$weights <- as.double(weights)
  columns <- with_named_columns(as.list(training)[candidates], as.list(training), arguments)
  design <- list(x = as_frame(columns, nrow(training)), targets = as.list(training)[outcome], arguments = arguments)
  x$result <- run_selection(without_missing_targets(design), call = NULL)
  x$removals <- setdiff(candidates, subset_of(x$result, x$include_tentative, x$min_features))
  x
}

bake.step_shadowsel <- function(object, new_data, ...) new_data[!names(new_data) %in% object$removals]

print.step_shadowsel <- function(x, width = max(20, getOption("width") - 30), ...) {
  title <- if (x$trained) "shadowsel removed " else "shadowsel selects among "
  recipes::print_step(x$removals, x$terms, x$trained, title, width)
  invisible(x)
}

tidy.step_shadowsel <- function(x, ...) {
  terms <- if (x$trained) x$removals else recipes::sel2char(x$terms)
  tibble::tibble(terms = terms, id = rep(x$id, length(terms)))
}

required_pkgs.step_shadowsel <- function(x, ...) "shadowsel"
