# The HTML report.

save_report <- function(x, file, data = NULL, y = NULL, ...) {
  check_result(x)
  path <- check_path(file, "file")
  if (!dir.exists(dirname(path)) || dir.exists(path)) {
    refuse("cannot write ", listed(file), "; name a file in a folder that exists")
  }
  html <- if (is.null(data)) {
    .Call("result_html", x$json, PACKAGE = "shadowsel")
  } else {
    design <- design_again(x, data, y, list(...), parent.frame())
    problem <- new_problem(design, check_options(list(...)[!...names() %in% all_roles]))
    await(.Call("Problem_report", problem$handle, x$json, PACKAGE = "shadowsel"))
  }
  write_whole(html, path)
  invisible(file)
}

# The design that the selection had, on the table that is given again.
design_again <- function(x, data, y, given, environment) {
  arguments <- c(x$roles[!names(x$roles) %in% names(given)], given)
  fields <- fields_of(x)
  for (role in c("weights", "counts", "groups", "strata", "time")) {
    if (!is.null(c(fields[[role]], fields$settings[[role]])) && is.null(arguments[[role]])) {
      refuse("the selection had `", role, "`, whose values a result does not hold; give them again")
    }
  }
  if (!is.null(y)) {
    return(xy_design(data, y, arguments))
  }
  if (is.null(x$response)) refuse("this selection was not given a formula, so give its target as `y`")
  columns <- union(names(x$finalDecision), if (is.character(arguments[["drop"]])) arguments[["drop"]])
  formula <- formula_of(x, columns, environment)
  suppressWarnings(formula_design(formula, data, arguments), classes = "shadowsel_warning")
}

# An old file stays whole until the new one is.
write_whole <- function(text, path) {
  draft <- tempfile(".shadowsel", dirname(path))
  on.exit(unlink(draft))
  bytes <- charToRaw(text)
  cannot_write <- function(problem) refuse("cannot write ", listed(path), ": ", conditionMessage(problem))
  tryCatch(
    {
      writeBin(bytes, draft)
      file.rename(draft, path)
    },
    error = cannot_write,
    warning = cannot_write
  )
}
