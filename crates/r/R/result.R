# The object that a selection gives: the fields of the package Boruta's, and our own result as JSON.

# The layout of the list. The JSON within it has a version of its own.
object_version <- 1L

decision_words <- c(tentative = "Tentative", accepted = "Confirmed", rejected = "Rejected")
shadow_columns <- c(max = "shadowMax", mean = "shadowMean", min = "shadowMin")

new_result <- function(json, columns) {
  fields <- .Call("result_fields", json, PACKAGE = "shadowsel")
  features <- features_by_column(fields, columns)
  decisions <- field_of(features, "decision", "rejected")
  decisions[columns %in% fields$kept] <- "accepted"

  # As in the original, a column has -Inf for each trial that it took no part in.
  padded <- function(feature) c(as.double(feature$history), rep(-Inf, fields$trials - length(feature$history)))
  shadows <- lapply(names(shadow_columns), function(name) field_of(fields$shadows, name, NA_real_))
  history <- matrix(unlist(c(lapply(features, padded), shadows)), fields$trials, length(columns) + 3)
  # The original's functions expect a score of each column, and the model made no use of one that was not tested.
  is_untested <- field_of(features, "trials", 0) == 0 & !columns %in% fields$kept
  history[seq_len(min(1, fields$trials)), which(is_untested)] <- 0
  colnames(history) <- c(columns, unname(shadow_columns))

  settings <- fields$settings
  result <- list(
    finalDecision = stats::setNames(factor(decisions, names(decision_words), decision_words), columns),
    ImpHistory = history, pValue = settings$alpha, maxRuns = settings$trials, light = TRUE,
    mcAdj = !identical(settings$correction, "none"), roughfixed = settings[["rough-fix"]],
    impSource = describe_source(fields), json = json, format_version = object_version
  )
  if (!is.null(fields$signals)) result$signals <- signals_of(fields)
  structure(result, class = c("shadowsel", "Boruta"))
}

signals_of <- function(fields) {
  signals <- data.frame(lead = field_of(fields$signals, "lead", ""), p_value = field_of(fields$signals, "p_value", 1))
  signals$stand_ins <- lapply(fields$signals, function(signal) as.character(unlist(signal$stand_ins)))
  signals
}

describe_source <- function(fields) {
  settings <- fields$settings
  if (length(fields$evidence) > 0) {
    "shadowsel's default evidence: a model's SHAP values, and scans of columns alone, on residuals and together"
  } else if (settings$importance == "function") {
    settings$learner
  } else {
    paste0("the classic contest on ", settings$importance, " importance, with the learner ", settings$learner)
  }
}

check_result <- function(x) {
  if (!inherits(x, "shadowsel")) refuse("`x` must be what this package's shadowsel() or Boruta() gave")
  if (x$format_version > object_version) refuse("a newer version of shadowsel made this object; update the package")
}

fields_of <- function(x) {
  check_result(x)
  .Call("result_fields", x$json, PACKAGE = "shadowsel")
}

# One field of each record, or `absent`, which also gives the type.
field_of <- function(records, name, absent) {
  vapply(records, function(record) if (is.null(record[[name]])) absent else record[[name]], absent)
}

features_named <- function(fields, names) fields$features[match(names, field_of(fields$features, "name", ""))]

# A set's members, or else the feature's own name.
columns_in <- function(feature) if (is.null(feature[["columns"]])) feature$name else feature[["columns"]]

# For each column its feature, the best of the sets that hold it, or NULL if it was not tested.
features_by_column <- function(fields, columns) {
  ranked <- features_named(fields, fields$ranked)
  members <- lapply(ranked, columns_in)
  ranked[rep(seq_along(ranked), lengths(members))[match(columns, unlist(members))]]
}

history_of <- function(x) {
  if (!is_originals(x)) check_result(x)
  if (is.null(x$ImpHistory)) refuse("this needs the scores of each trial; run again with `holdHistory = TRUE`")
  x$ImpHistory
}

# Scripts for the original change decisions by hand.
was_edited <- function(x) {
  check_result(x)
  !identical(x$finalDecision, new_result(x$json, names(x$finalDecision))$finalDecision)
}

# The columns that a subset holds, in the table's order.
subset_of <- function(x, with_tentative, fewest = 0) {
  if (is_originals(x) || was_edited(x)) {
    return(names(x$finalDecision)[x$finalDecision %in% c("Confirmed", if (with_tentative) "Tentative")])
  }
  chosen <- .Call("result_subset", x$json, with_tentative, as.integer(fewest), PACKAGE = "shadowsel")
  intersect(names(x$finalDecision), chosen)
}

getSelectedAttributes <- function(x, withTentative = FALSE) subset_of(x, check_switch(withTentative, "withTentative"))

attStats <- function(x) {
  if (is_originals(x)) {
    return(from_original("attStats")(x))
  }
  history <- history_of(x)
  columns <- names(x$finalDecision)
  over_trials <- function(summarise) {
    vapply(seq_along(columns), function(column) {
      scores <- history[is.finite(history[, column]), column]
      if (length(scores) == 0) NA_real_ else summarise(scores)
    }, 0)
  }
  data.frame(
    meanImp = over_trials(mean), medianImp = over_trials(stats::median),
    minImp = over_trials(min), maxImp = over_trials(max),
    normHits = field_of(features_by_column(fields_of(x), columns), "hits", NA_real_) / nrow(history),
    decision = unname(x$finalDecision), row.names = columns
  )
}

TentativeRoughFix <- function(x, averageOver = Inf) {
  if (is_originals(x)) {
    return(from_original("TentativeRoughFix")(x, averageOver))
  }
  trials <- nrow(history_of(x))
  if (!any(x$finalDecision == "Tentative")) {
    warn("No attribute is tentative, so the result is unchanged.")
    return(x)
  }
  last_trials <- if (identical(averageOver, Inf)) trials else min(check_count(averageOver, "averageOver"), trials)
  fixed <- new_result(.Call("result_rough_fixed", x$json, last_trials, PACKAGE = "shadowsel"), names(x$finalDecision))
  x$originalDecision <- x$finalDecision
  x$averageOver <- last_trials
  is_open <- x$finalDecision == "Tentative"
  x$finalDecision[is_open] <- fixed$finalDecision[is_open]
  x[c("roughfixed", "json")] <- fixed[c("roughfixed", "json")]
  x
}
