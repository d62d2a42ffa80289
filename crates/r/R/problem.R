# Hands a table, its target and the roles of its columns to Rust.

# The roles that have a value for each row, and those that name columns.
row_roles <- c("event", "entry", "weights", "counts", "groups", "strata", "time")
column_roles <- c("keep", "adjust", "categorical", "drop")
all_roles <- c(row_roles, column_roles, "task", "event_value", "block", "sets")

# About as many cells are copied and binned at once, between which R can hear an interrupt.
cells_in_batch <- 4e6

# A design is what either interface makes of its arguments: `x`, a named list of `targets`, the `arguments`
# that follow them, and perhaps the `row_numbers` in the user's table. This gives Rust's handle on it, with the
# `table` and the names of the `columns` that are features.
new_problem <- function(design, options) {
  table <- noted(as_table(design$x))
  given <- design$arguments
  for (role in column_roles) given[[role]] <- columns_named(table, given[[role]], role)
  roles <- read_roles(table, design$targets, given)
  roles$row_numbers <- if (is.null(design$row_numbers)) seq_len(table$rows) else design$row_numbers
  handle <- .Call("Problem_new", roles, options, PACKAGE = "shadowsel")

  in_roles <- unlist(roles_by_name(given, table$names))
  left_out <- c(given[["drop"]], setdiff(in_roles, c(roles$keep, roles$adjust)))
  features <- which(!table$names %in% left_out)
  is_categorical <- table$names %in% given[["categorical"]]
  read <- function(index) {
    if (is_categorical[index]) read_labels(table$values(index), table$names[index]) else table$read(index)
  }
  batch_size <- max(16, cells_in_batch %/% max(table$rows, 1))
  for (batch in split(features, (seq_along(features) - 1) %/% batch_size)) {
    .Call("Problem_add", handle, lapply(batch, read), PACKAGE = "shadowsel")
  }
  list(handle = handle, table = table, columns = table$names[features])
}

# The row roles that name columns. Only strata may name several, and then none twice, as labels of rows would.
roles_by_name <- function(arguments, names) {
  by_name <- Filter(is_word, arguments[row_roles])
  strata <- arguments[["strata"]]
  if (is.character(strata) && !anyDuplicated(strata) && any(strata %in% names)) by_name$strata <- strata
  by_name
}

is_column_list <- function(values) is.data.frame(values) || (is.list(values) && !is.object(values))

read_roles <- function(table, targets, given) {
  one_for_each_row <- function(values, what) {
    if (NROW(values) != table$rows) {
      refuse(what, " has ", NROW(values), " values, but the table has ", table$rows, " rows")
    }
    values
  }
  by_name <- roles_by_name(given, table$names)
  # A list of the role's columns, each under the role's name.
  read_role <- function(role, read) {
    values <- given[[role]]
    columns <- if (role %in% names(by_name)) {
      names <- columns_named(table, values, role)
      lapply(names, function(name) read(table$values(match(name, table$names)), name))
    } else if (role == "strata" && is_column_list(values)) {
      names <- if (is.null(names(values))) role else as_utf8(names(values), "`strata`")
      Map(function(column, name) read(one_for_each_row(column, "`strata`"), name), values, names)
    } else if (!is.null(values)) {
      list(read(one_for_each_row(values, paste0("`", role, "`")), role))
    }
    stats::setNames(as.list(columns), rep(role, length(columns)))
  }
  names(targets) <- as_utf8(names(targets), "the target's name")
  Map(one_for_each_row, targets, paste("the target", encodeString(names(targets), quote = "\"")))
  roles <- list(
    columns = c(
      read_role("event", read_target), read_role("entry", read_column),
      read_role("weights", read_column), read_role("counts", read_column),
      read_role("groups", read_identities), read_role("strata", read_identities), read_role("time", read_column)
    ),
    keep = given[["keep"]], adjust = given[["adjust"]], sets = read_sets(given[["sets"]]),
    orders = lapply(Filter(is.ordered, targets), function(target) as_utf8(levels(target), "the target")),
    task = if (is.null(given[["task"]])) "auto" else given[["task"]],
    block = if (!is.null(given[["block"]])) check_count(given[["block"]], "block"),
    event_value = if (!is.null(given[["event_value"]])) as_utf8(as.character(given[["event_value"]]), "an event")
  )
  if (!is_word(roles$task)) refuse("`task` must be \"auto\", \"classification\" or \"regression\"")
  if (length(roles$event_value) > 1) refuse("`event_value` must be one value")
  is_dates <- function(values) inherits(values, c("Date", "POSIXt"))
  entry <- if (is_word(given[["entry"]])) table[[given[["entry"]]]] else given[["entry"]]
  if (!is.null(given[["event"]]) && is_dates(targets[[1]]) && !is_dates(entry)) {
    refuse("the target holds dates, but a survival time is a duration; subtract the date on which follow-up began")
  }
  if (any(vapply(targets, inherits, NA, "Surv"))) {
    if (length(targets) > 1 || !is.null(given[["event"]])) refuse("a Surv target takes no `event`, and no other target")
    roles$columns <- c(read_survival(targets[[1]]), roles$columns)
  } else {
    targets <- stats::setNames(Map(read_target, targets, names(targets)), rep("target", length(targets)))
    roles$columns <- c(targets, roles$columns)
  }
  roles
}

# Groups and strata are compared and never measured, so long whole numbers must stay exact.
read_identities <- function(values, name) {
  if (is.character(values) || inherits(values, "integer64")) read_labels(values, name) else read_target(values, name)
}

read_survival <- function(target) {
  type <- attr(target, "type")
  has_entry <- type %in% c("counting", "mcounting")
  if (!has_entry && !type %in% c("right", "mright")) {
    refuse("the target is a Surv of type \"", type, "\"; only Surv(time, event) and Surv(start, stop, event) are read")
  }
  status <- unclass(target)[, "status"]
  has_states <- length(attr(target, "states")) > 1
  if (has_states) status <- c("censored", attr(target, "states"))[status + 1]
  times <- function(name) read_column(unclass(target)[, name], name)
  event <- if (has_states) read_labels(status, "status") else read_column(status, "status")
  c(list(target = times(if (has_entry) "stop" else "time"), event = event), if (has_entry) list(entry = times("start")))
}

read_sets <- function(sets) {
  if (is.null(sets)) {
    return(list())
  }
  is_named <- !is.null(names(sets)) && !anyNA(names(sets)) && all(nzchar(names(sets)))
  if (!is.list(sets) || is.data.frame(sets) || !is_named || !all(vapply(sets, is.character, NA))) {
    refuse("`sets` must be a named list of column names, such as split(columns, set) gives")
  }
  stats::setNames(lapply(sets, as_utf8, "`sets`"), as_utf8(names(sets), "`sets`"))
}

# The design of a call with `x` and `y`.
xy_design <- function(x, y, arguments) {
  if (inherits(y, "formula")) {
    return(formula_design(y, x, arguments))
  }
  list(x = x, targets = as_targets(y, "y"), arguments = arguments)
}

as_targets <- function(y, name) {
  if (inherits(y, "Surv") || !(is.data.frame(y) || is.matrix(y))) {
    return(stats::setNames(list(y), name))
  }
  table <- as_table(y, name)
  stats::setNames(lapply(seq_along(table$names), table$values), table$names)
}
