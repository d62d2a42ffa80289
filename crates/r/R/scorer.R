# Scores trials with a user's importance function.

# Stands for an infinite score. A sum of many such is still finite.
largest_score <- 1e300

check_scorer <- function(design) {
  beyond <- names(Filter(Negate(is.null), design$arguments[c("adjust", "weights", "event", "entry")]))
  if (length(beyond) > 0 || length(design$targets) > 1) {
    what <- if (length(beyond) > 0) paste0("`", beyond[1], "`") else "several targets"
    refuse("an importance function gets only `x` and one `y`, which may be a Surv, so it cannot run with ", what)
  }
}

# Its `name`, and the `code` and `values` by which a checkpoint knows it.
describe_scorer <- function(importance, is_recorded) {
  values <- if (is_recorded) deparse1(values_read_by(importance), control = c("niceNames", "hexNumeric"))
  list(name = c(comment(importance), "an importance function")[1], code = deparse1(importance), values = values)
}

# A value in a form that is the same in every session. A function is its code and what it reads from outside itself.
values_read_by <- function(value, callers = list()) {
  is_own_environment <- is.environment(value) && environmentName(value) == ""
  if (is_own_environment && !any(vapply(callers, identical, NA, value))) {
    return(values_read_by(as.list.environment(value, sorted = TRUE), c(callers, value)))
  }
  if (is.list(value)) {
    return(lapply(unclass(value), values_read_by, callers))
  }
  if (!is.function(value)) {
    return(if (is.atomic(value) || is.language(value)) value)
  }
  if (is.primitive(value) || isNamespace(environment(value)) || any(vapply(callers, identical, NA, value))) {
    return(deparse1(value))
  }
  # What a function assigns to is a log or a count, and no setting.
  globals <- suppressWarnings(codetools::findGlobals(value))
  names <- sort(setdiff(globals, assigned_outside(body(value))), method = "radix")
  outside <- mget(names, environment(value), inherits = TRUE, ifnotfound = list(NULL))
  is_packages <- vapply(outside, function(it) is.primitive(it) || isNamespace(environment(it)), NA)
  is_packages <- is_packages & !names %in% ls(environment(value))
  # A function that another made may read that one's dots.
  dots <- if (exists("...", environment(value), inherits = FALSE)) eval(quote(list(...)), environment(value))
  list(deparse1(value), values_read_by(c(outside[!is_packages], dots), c(callers, value)))
}

assigned_outside <- function(code) {
  if (!is.call(code)) {
    return(NULL)
  }
  sets_a_part <- identical(code[[1]], as.name("<-")) && is.call(code[[2]])
  own <- if (sets_a_part || identical(code[[1]], as.name("<<-"))) all.vars(code[[2]])[1]
  c(own, unlist(lapply(Filter(is.call, as.list(code)), assigned_outside)))
}

# A function from a trial, which holds only row numbers, to its scores.
trial_scorer <- function(importance, table, target) {
  function(trial) {
    about <- trial$about
    cells <- matrix(trial$cells, nrow = length(about$rows))
    sources <- match(about$sources, table$names)
    x <- lapply(seq_along(sources), function(column) table$values(sources[column])[cells[, column]])
    is_shadow <- about$is_shadow == 1
    unused <- setdiff(paste0("shadow", seq_along(c(sources, table$names))), table$names)
    names(x) <- replace(about$sources, is_shadow, unused[seq_len(sum(is_shadow))])
    scores <- with_seed(about$seed, importance(as_frame(x, nrow(cells)), target[about$rows]))
    check_scores(scores, names(x))
  }
}

# Each trial has its own seed, so that a run that resumes ends as an unbroken one. R's own stream is left as it was.
with_seed <- function(seed, code) {
  before <- globalenv()[[".Random.seed"]]
  session <- globalenv()
  on.exit(if (is.null(before)) rm(".Random.seed", envir = session) else session[[".Random.seed"]] <- before)
  set.seed(seed)
  code
}

check_scores <- function(scores, columns) {
  if (!is.numeric(scores) || length(scores) != length(columns)) {
    refuse(
      "the importance function must give ", length(columns), " numbers, one for each column of its `x`, but gave ",
      length(scores), " of class ", listed(class(scores)[1])
    )
  }
  # Some libraries sort their scores.
  if (setequal(names(scores), columns)) scores <- scores[columns]
  if (anyNA(scores)) warn("The importance function gave NA or NaN, which counts as 0.")
  pmin(pmax(replace(as.double(scores), is.na(scores), 0), -largest_score), largest_score)
}
