# One R vector as a list that Rust can copy: its name, its kind, its values and any levels.

read_column <- function(values, name) {
  values <- plain_vector(values, name)
  is_missing <- as.vector(is.na(values))
  numbers <- function(kind, values) list(name = name, kind = kind, values = replace(as.double(values), is_missing, NA))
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
  } else if (is.logical(values)) {
    numbers("logical", values)
  } else {
    # A class's own method knows what its numbers mean.
    numbers("numbers", values)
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
  codes[as.vector(is.na(values)) | codes %in% which(is.na(levels) | !nzchar(trimws(levels)))] <- NA
  list(name = name, kind = kind, values = codes, levels = levels)
}

# A factor or a logical is classes, whether or not it has an order.
read_target <- function(values, name) {
  if (is.factor(values) || is.logical(values)) read_labels(values, name) else read_column(values, name)
}

plain_vector <- function(values, name) {
  if (inherits(values, "POSIXlt")) values <- as.POSIXct(values)
  if (inherits(values, "haven_labelled")) values <- from_labelled(values, name)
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

# A column from SPSS, Stata or SAS is a category if every value has a label, and otherwise numbers or text.
from_labelled <- function(values, name) {
  if (!requireNamespace("haven", quietly = TRUE)) {
    refuse("column ", listed(name), " holds labelled values; install the package haven")
  }
  values <- haven::zap_missing(values)
  codes <- haven::zap_labels(values)
  if (all(is.na(codes) | codes %in% attr(values, "labels"))) haven::as_factor(values) else codes
}
