# The call that a result keeps. do.call() and its kin put the table itself into a call, and a formula or a function
# brings along its environment. A saved result must hold neither.

# An argument with more values than this may be data.
most_values_in_a_call <- 4

# The methods are not exported, so update() needs the generic's name.
stored_call <- function(call, generic) {
  arguments <- as.list(call)[-1]
  names_columns <- names(arguments) %in% c(column_roles, "sets")
  stored <- function(argument, names_columns) {
    # A quosure is a formula without a left side.
    if (inherits(argument, "quosure")) argument <- unclass(argument)[[2]]
    is_formula <- is.call(argument) && identical(argument[[1]], as.name("~"))
    if (is_formula) {
      without_values(argument)
    } else if (values_in(argument) <= if (names_columns) .Machine$integer.max else most_values_in_a_call) {
      without_values(argument, most = Inf)
    } else {
      quote(omitted)
    }
  }
  as.call(c(as.name(generic), Map(stored, arguments, names_columns)))
}

# The number of plain values in some code. Anything else, such as a table or a function, counts without limit.
values_in <- function(code) {
  if (is.name(code) || is.null(code)) {
    0
  } else if (is.atomic(code) && !is.object(code)) {
    length(code)
  } else if ((is.call(code) && !identical(code[[1]], as.name("function"))) || identical(class(code), "list")) {
    sum(vapply(as.list(code), values_in, 0))
  } else {
    Inf
  }
}

# The code without its attributes, and with a name in place of each longer value that was put into it.
without_values <- function(code, most = most_values_in_a_call) {
  if (!is.call(code)) {
    return(if (values_in(code) <= most) code else quote(omitted))
  }
  # A long sum is a deep tree, so its left edge is walked without recursion.
  spine <- list()
  while (is.call(code) && length(code) == 3 && is.name(code[[1]]) && is.call(code[[2]])) {
    spine[[length(spine) + 1]] <- unclass(code)
    code <- spine[[length(spine)]][[2]]
  }
  rebuilt <- as.call(lapply(as.list(unclass(code)), without_values, most))
  for (call in rev(spine)) {
    parts <- as.list(call)
    parts[2:3] <- list(rebuilt, without_values(parts[[3]], most))
    rebuilt <- as.call(parts)
  }
  rebuilt
}
