# A result as text, and as a data frame.

print.shadowsel <- function(x, ...) {
  fields <- fields_of(x)
  source <- paste0("Scored by ", encodeString(x$impSource), ".")
  if (length(fields$evidence) > 0) source <- paste(source, "For the original Boruta's method, give preset = \"r\".")
  ranked <- features_named(fields, fields$ranked)
  list_of <- function(title, names) {
    if (length(names) > 0) paste0(title, ": ", listed(names, most = 20, quote = ""))
  }
  with_decision <- function(decision) {
    list_of(decision_words[[decision]], fields$ranked[field_of(ranked, "decision", "") == decision])
  }
  paragraphs <- c(
    unlist(fields$leaks),
    sprintf("shadowsel ran %d trials in %s.", fields$trials, format(x$timeTaken, digits = 2)),
    source,
    strsplit(fields$verdict, "\n")[[1]],
    fields$findings,
    if (x$roughfixed) "The rough fix settled the tentative features, so this list has no error rate.",
    unlist(lapply(c("accepted", "tentative", "rejected"), with_decision)),
    if (was_edited(x)) list_of("Confirmed after changes to finalDecision", getSelectedAttributes(x)),
    list_of("Kept without a test", fields$kept),
    list_of("Set aside without a test", field_of(fields$set_aside, "name", "")),
    list_of("Leads of the signals", x$signals$lead),
    list_of("Short list", field_of(fields$minimal$steps, "feature", ""))
  )
  writeLines(strwrap(paragraphs, width = getOption("width"), exdent = 2))
  invisible(x)
}

summary.shadowsel <- function(object, ...) {
  check_result(object)
  table <- .Call("result_table", object$json, PACKAGE = "shadowsel")
  methods <- strwrap(paste("Methods:", fields_of(object)$methods), width = getOption("width"))
  structure(paste0(table, "\n", paste0(methods, "\n", collapse = "")), class = "summary.shadowsel")
}

print.summary.shadowsel <- function(x, ...) {
  cat(x)
  invisible(x)
}

as.data.frame.shadowsel <- function(x, row.names = NULL, optional = FALSE, ...) { # nolint: object_name_linter.
  ranked <- fields_of(x)$ranked
  table <- .Call("result_flat_table", x$json, PACKAGE = "shadowsel")
  names(table) <- field_of(table, "name", "")
  types <- c(text = "character", count = "integer", number = "double", flag = "logical")
  as_vector <- function(column) {
    cells <- lapply(column$cells, function(cell) if (is.null(cell) || is.na(cell)) NA else cell)
    as.vector(unlist(cells), types[[column$kind]])[match(ranked, table$name$cells)]
  }
  data.frame(lapply(table, as_vector), row.names = row.names, check.names = FALSE)
}
