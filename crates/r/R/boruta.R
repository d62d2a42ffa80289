# The call of the package Boruta, in our options.

Boruta <- function(x, ...) UseMethod("Boruta")

Boruta.default <- function(x, y, pValue = 0.01, mcAdj = TRUE, maxRuns = 100, doTrace = 0, holdHistory = TRUE,
                           getImp = NULL, ...) {
  if (missing(y)) refuse("`y`, the target, is missing; give it, or a formula such as `y ~ .`")
  design_for <- function(arguments) xy_design(x, y, arguments)
  call <- stored_call(match.call(), "Boruta")
  run_boruta(design_for, call, pValue, mcAdj, maxRuns, doTrace, holdHistory, getImp, list(...))
}

Boruta.formula <- function(formula, data = NULL, pValue = 0.01, mcAdj = TRUE, maxRuns = 100, doTrace = 0,
                           holdHistory = TRUE, getImp = NULL, ...) {
  design_for <- function(arguments) formula_design(formula, data, arguments)
  call <- stored_call(match.call(), "Boruta")
  run_boruta(design_for, call, pValue, mcAdj, maxRuns, doTrace, holdHistory, getImp, list(...))
}

# The arguments that the original hands to ranger, by our names for them.
ranger_arguments <- c(
  ntree = "trees", num.trees = "trees", num.threads = "threads", max.depth = "max_depth",
  min.bucket = "min_leaf", case.weights = "weights"
)
# Those that change no score, and those that the built-in forest has no counterpart for.
ranger_bookkeeping <- c("verbose", "oob.error", "save.memory", "write.forest", "keep.inbag", "node.stats")
ranger_only <- c(
  "min.node.size", "class.weights", "sample.fraction", "replace", "splitrule", "num.random.splits", "minprop",
  "split.select.weights", "always.split.variables", "respect.unordered.factors", "regularization.factor",
  "regularization.usedepth", "holdout", "inbag", "probability", "classification", "time.interest", "poisson.tau"
)

run_boruta <- function(design_for, call, pValue, mcAdj, maxRuns, doTrace, holdHistory, getImp, others) {
  if (!is_scalar(pValue) || !is.numeric(pValue) || pValue <= 0 || pValue > 0.5) {
    refuse("`pValue` must be a number above 0 and at most 0.5")
  }
  check_switch(holdHistory, "holdHistory")
  trace_level <- check_count(if (is.logical(doTrace)) +doTrace else doTrace, "doTrace", least = 0)
  own <- list(alpha = pValue, trials = check_count(maxRuns, "maxRuns", least = 2))
  if (!check_switch(mcAdj, "mcAdj")) own$correction <- "none"
  arguments <- for_importance(getImp, others)
  # The original stops one short of `maxRuns`.
  if (identical(arguments[["preset"]], "r")) own$trials <- own$trials - 1

  design <- design_for(c(own[!names(own) %in% names(arguments)], arguments))
  # The original takes any numbers for a quantity, however few their values.
  target <- design$targets[[1]]
  is_quantity <- length(design$targets) == 1 && !inherits(target, "Surv") && is.numeric(plain_vector(target, "y"))
  if (is_quantity && !any(c("task", "event") %in% names(arguments))) design$arguments$task <- "regression"
  result <- run_selection(design, call, if (trace_level > 0) progress_log(every_trial = trace_level > 1))
  if (is.null(arguments[["trials"]])) result$maxRuns <- maxRuns
  if (length(fields_of(result)$evidence) > 0) {
    history <- as_z_scores(result$ImpHistory)
    # Scripts tell a rejected column by a -Inf, though here it may have stayed to the last trial.
    if (nrow(history) > 1) history[nrow(history), which(result$finalDecision == "Rejected")] <- -Inf
    result$ImpHistory <- history
  }
  if (!holdHistory) result["ImpHistory"] <- list(NULL)
  result
}

for_importance <- function(getImp, others) {
  if (!is.null(getImp) && !is.function(getImp)) refuse("`getImp` must be a function of `x` and `y`, or left out")
  needs_ranger <- intersect(names(others), ranger_only)
  if (is.null(getImp) && length(needs_ranger) > 0) {
    warn(paste0(
      "Only ranger has `", needs_ranger[1], "`, so ranger scores the classic contest, which has no error rate. ",
      "Leave it out for the default evidence."
    ))
    getImp <- getImpRfZ
  }
  options <- attr(getImp, "built_in")
  is_built_in <- is.null(getImp) || (!is.null(options) && length(needs_ranger) == 0)
  if (is_built_in) for_built_in(options, others) else for_function(getImp, others)
}

# Scripts cut on the original's Z-scores, among which the average shadow has 0 and the best about `best_shadow`.
# Beyond it they grow more slowly than SHAP values. The power is the one that matched best on seven public tables.
as_z_scores <- function(history) {
  best_shadow <- 2.5
  zero <- stats::median(history[, "shadowMean"])
  unit <- stats::median(history[, "shadowMax"]) - zero
  if (!isTRUE(unit > 0)) unit <- max(abs(history[is.finite(history)]), 1e-300) / 100
  steps <- (history - zero) / unit
  best_shadow * sign(steps) * ifelse(abs(steps) > 1, abs(steps)^0.7, abs(steps))
}

for_built_in <- function(options, others) {
  others[ranger_bookkeeping] <- NULL
  if (!is.null(others[["num.trees"]])) others[["ntree"]] <- NULL
  # ranger's 0 means no limit on the depth, and every core.
  for (name in c("max.depth", "num.threads")) if (isTRUE(others[[name]] == 0)) others[[name]] <- NULL
  is_rangers <- names(others) %in% names(ranger_arguments)
  if (any(is_rangers)) names(others)[is_rangers] <- ranger_arguments[names(others)[is_rangers]]
  c(options[!names(options) %in% names(others)], others)
}

# All arguments but these three are the function's.
for_function <- function(getImp, others) {
  ours <- others[intersect(names(others), c("seed", "preset", "checkpoint"))]
  others[names(ours)] <- NULL
  importance <- function(x, y) do.call(function(...) getImp(x, y, ...), others, quote = TRUE)
  comment(importance) <- comment(getImp)
  utils::modifyList(list(preset = "r", importance = importance), ours)
}
