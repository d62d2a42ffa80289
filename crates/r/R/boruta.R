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

getImpRfZ <- list(preset = "r")
getImpRfGini <- list(preset = "r", importance = "gain")
getImpExtraZ <- list(preset = "r", learner = "extra-trees")
getImpExtraGini <- list(preset = "r", learner = "extra-trees", importance = "gain")

# The arguments that the original hands to ranger, by our names for them.
ranger_arguments <- c(
  ntree = "trees", num.trees = "trees", num.threads = "threads", max.depth = "max_depth",
  min.bucket = "min_leaf", case.weights = "weights"
)

run_boruta <- function(design_for, call, pValue, mcAdj, maxRuns, doTrace, holdHistory, getImp, others) {
  if (!is_scalar(pValue) || !is.numeric(pValue) || pValue <= 0 || pValue > 0.5) {
    refuse("`pValue` must be a number above 0 and at most 0.5")
  }
  check_switch(holdHistory, "holdHistory")
  trace_level <- check_count(if (is.logical(doTrace)) +doTrace else doTrace, "doTrace", least = 0)
  own <- list(alpha = pValue, trials = check_count(maxRuns, "maxRuns", least = 2))
  if (!check_switch(mcAdj, "mcAdj")) own$correction <- "none"
  arguments <- if (is.function(getImp)) for_function(getImp, others) else for_built_in(getImp, others)
  # The original stops one short of `maxRuns`.
  if (identical(arguments[["preset"]], "r")) own$trials <- own$trials - 1

  design <- design_for(c(own[!names(own) %in% names(arguments)], arguments))
  # The original takes any numbers for a quantity, however few their values.
  target <- design$targets[[1]]
  is_quantity <- length(design$targets) == 1 && is.numeric(target) && !inherits(target, "Surv")
  if (is_quantity && !any(c("task", "event") %in% names(arguments))) design$arguments$task <- "regression"
  result <- run_selection(design, call, if (trace_level > 0) progress_log(every_trial = trace_level > 1))
  if (is.null(arguments[["trials"]])) result$maxRuns <- maxRuns
  if (!holdHistory) result["ImpHistory"] <- list(NULL)
  result
}

for_built_in <- function(getImp, others) {
  if (!is.null(getImp) && !is.list(getImp)) refuse("`getImp` must be a function of `x` and `y`, or left out")
  if (!is.null(others[["num.trees"]])) others[["ntree"]] <- NULL
  # ranger's 0 means no limit on the depth, and every core.
  for (name in c("max.depth", "num.threads")) if (isTRUE(others[[name]] == 0)) others[[name]] <- NULL
  is_rangers <- names(others) %in% names(ranger_arguments)
  if (any(is_rangers)) names(others)[is_rangers] <- ranger_arguments[names(others)[is_rangers]]
  c(getImp[!names(getImp) %in% names(others)], others)
}

# All arguments but the seed and the preset are the function's.
for_function <- function(getImp, others) {
  ours <- others[intersect(names(others), c("seed", "preset"))]
  others[names(ours)] <- NULL
  importance <- function(x, y) do.call(function(...) getImp(x, y, ...), others, quote = TRUE)
  comment(importance) <- comment(getImp)
  utils::modifyList(list(preset = "r", importance = importance), ours)
}
