# Refusing bad arguments, in words that name them.

refuse <- function(...) stop(..., call. = FALSE)

# The first few names, safe to print.
listed <- function(names, most = 5, quote = "\"") {
  shown <- paste(encodeString(utils::head(names, most), quote = quote), collapse = ", ")
  if (length(names) > most) paste(shown, "and", length(names) - most, "more") else shown
}

is_scalar <- function(value) is.atomic(value) && length(value) == 1 && !is.na(value)

is_word <- function(value) is_scalar(value) && is.character(value)

check_switch <- function(value, argument) {
  if (!isTRUE(value) && !isFALSE(value)) refuse("`", argument, "` must be TRUE or FALSE")
  value
}

check_count <- function(value, argument, least = 1) {
  is_whole <- is_scalar(value) && is.numeric(value) && value == round(value)
  if (!is_whole || value < least || value > .Machine$integer.max) {
    refuse("`", argument, "` must be a whole number, from ", least, " to ", .Machine$integer.max)
  }
  as.integer(value)
}

check_path <- function(value, argument) {
  if (!is_word(value) || !nzchar(value)) refuse("`", argument, "` must be the name of a file")
  as_utf8(path.expand(value), paste0("`", argument, "`"))
}

# Rust reads only UTF-8. enc2utf8() alone would spell bad bytes out as "<e9>", and so change a name silently.
as_utf8 <- function(text, what) {
  is_bad <- !validEnc(text) | Encoding(text) == "bytes"
  if (any(is_bad)) {
    refuse(
      what, " holds text that is not valid in its encoding, such as ", listed(text[is_bad], 1),
      "; read the file with its `fileEncoding`"
    )
  }
  # A session in the C locale leaves UTF-8 unmarked.
  is_unmarked <- Encoding(text) == "unknown" & is.na(iconv(text, "", "UTF-8")) & validUTF8(text)
  if (any(is_unmarked)) Encoding(text[is_unmarked]) <- "UTF-8"
  enc2utf8(text)
}

# The options that were given. Rust checks their values.
check_options <- function(options) {
  known <- .Call("option_names", PACKAGE = "shadowsel")
  given <- names(options)
  if (length(options) > 0 && (is.null(given) || !all(nzchar(given)))) {
    refuse("every option needs its name, as in `trials = 200`")
  }
  unknown <- setdiff(given, known)
  if (length(unknown) > 0) {
    nearest <- known[which.min(utils::adist(unknown[1], known))]
    refuse("there is no option `", unknown[1], "`; the nearest is `", nearest, "`, and ?shadowsel lists them all")
  }
  if (anyDuplicated(given)) refuse("`", given[anyDuplicated(given)], "` is given twice")
  options <- Filter(Negate(is.null), options)
  for (name in names(options)) {
    value <- options[[name]]
    is_plain <- is.character(value) || is.logical(value) || (is.numeric(value) && all(is.finite(value)))
    if (!is_scalar(value) || !is_plain) refuse("`", name, "` must be one finite number, one word, TRUE or FALSE")
  }
  options
}
