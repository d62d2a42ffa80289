# One R vector as a list that Rust can copy: its name, its kind, its values and any levels.

read_column <- function(values, name) {
  values <- plain_vector(values, name)
  numbers <- function(kind, values) list(name = name, kind = kind, values = as.double(values))
  if (is.ordered(values)) {
    numbers("numbers", unclass(values))
  } else if (is.factor(values)) {
    read_labels(values, name)
  } else if (is.character(values)) {
    read_labels(values, name, kind = "text")
  } else if (inherits(values, c("Date", "POSIXct"))) {
    numbers("dates", as.POSIXct(values))
  } else if (inherits(values, "difftime")) {
    numbers("numbers", as.double(values, units = "secs"))
  } else if (inherits(values, "integer64")) {
    numbers("numbers", values)
  } else if (is.logical(values)) {
    numbers("logical", values)
  } else {
    numbers("numbers", unclass(values))
  }
}

# Any vector as unordered categories. Blank text is a missing value, as it is in a file.
read_labels <- function(values, name, kind = "factor") {
  values <- plain_vector(values, name)
  if (is.factor(values)) {
    levels <- levels(values)
    codes <- as.integer(values)
  } else {
    # as.character() keeps 15 digits, which would merge long IDs.
    is_double <- is.double(values) && !is.object(values)
    text <- as.character(values)
    if (is_double) text <- ifelse(values == round(values), sprintf("%.0f", values + 0), text)
    levels <- unique(text)
    codes <- match(text, levels)
  }
  levels <- as_utf8(levels, paste("column", listed(name)))
  codes[codes %in% which(is.na(levels) | !nzchar(trimws(levels)))] <- NA
  list(name = name, kind = kind, values = codes, levels = levels)
}

# A factor or a logical is classes, whether or not it has an order.
read_target <- function(values, name) {
  if (is.factor(values) || is.logical(values)) read_labels(values, name) else read_column(values, name)
}

plain_vector <- function(values, name) {
  if (inherits(values, "POSIXlt")) values <- as.POSIXct(values)
  if (NCOL(values) != 1) {
    refuse("column ", listed(name), " holds ", NCOL(values), " columns of its own; give each apart")
  }
  if (!typeof(values) %in% c("double", "integer", "logical", "character")) {
    refuse(
      "column ", listed(name), " has type ", typeof(values),
      "; convert it to numbers, text, a factor or dates, or drop it"
    )
  }
  # Without its package's methods, a 64-bit integer's bits would be read as those of a double.
  if (inherits(values, "integer64") && !requireNamespace("bit64", quietly = TRUE)) {
    refuse("column ", listed(name), " holds 64-bit integers; install the package bit64")
  }
  values
}
