# Random classed columns and formulas, against R's own reading of them.

# Each makes a column from whole numbers, some of which are NA.
makers <- list(
  double = function(n) n / 7, integer = as.integer, logical = function(n) n > 20,
  factor = function(n) factor(letters[n %% 4 + 1]), ordered = function(n) ordered(n %% 5, 4:0),
  text = function(n) letters[n %% 3 + 1], date = function(n) as.Date("2020-01-01") + n,
  moment = function(n) as.POSIXct("2020-01-01", "Asia/Tokyo") + 60 * n,
  difftime = function(n) as.difftime(n, units = "weeks"), as_is = I, series = stats::ts, scaled = scale,
  roman = utils::as.roman, hexadecimal = function(n) as.hexmode(as.integer(n)),
  period = function(n) lubridate::hours(n %/% 6) + lubridate::minutes(10 * (n %% 6)),
  duration = function(n) lubridate::dminutes(n), long = function(n) bit64::as.integer64(n) * 1000L,
  survey = function(n) haven::labelled_spss(replace(n, is.na(n), 99), c(refused = 99), na_values = 99)
)

random_side <- function(names, depth = 2) {
  if (depth == 0 || runif(1) < 0.2) {
    return(as.name(sample(c(names, "."), 1)))
  }
  left <- random_side(names, depth - 1)
  operator <- sample(c("+", "+", "*", ":", "-", "^"), 1)
  if (operator == "^") call("^", call("(", left), 2) else call(operator, left, call("(", random_side(names, depth - 1)))
}

# A column as plain numbers or a plain factor, by R's own methods.
plain <- function(values) {
  if (is.character(values) || (is.factor(values) && !is.ordered(values))) {
    return(factor(values))
  }
  replace(as.double(values), as.vector(is.na(values)), NA)
}

test_that("a formula selects as its model frame does", {
  for (package in c("bit64", "haven", "lubridate")) skip_if_not_installed(package)
  compared <- 0
  for (seed in 1:60) {
    set.seed(seed)
    numbers <- replicate(5, replace(sample(40, 80, TRUE), sample(80, 4), NA) + 0, simplify = FALSE)
    table <- data.frame(y = rowSums(do.call(cbind, numbers), na.rm = TRUE) + rnorm(80))
    kinds <- sample(names(makers), 5)
    for (column in 1:5) table[[kinds[column]]] <- makers[[kinds[column]]](numbers[[column]])
    formula <- eval(call("~", quote(y), call("+", random_side(kinds), random_side(kinds))))
    terms <- stats::terms(formula, data = table)
    if (length(labels(terms)) == 0) next
    used <- names(which(rowSums(attr(terms, "factors")) > 0))
    frame <- stats::model.frame(terms, table, na.action = stats::na.pass)
    run <- function(...) suppressWarnings(shadowsel(..., seed = 1, trials = 3, importance = "gain", threads = 1))
    ours <- run(formula, table)
    expect_setequal(names(ours$finalDecision), used)
    expected <- run(data.frame(lapply(frame[names(ours$finalDecision)], plain)), table$y)
    expect_equal(ours$ImpHistory, expected$ImpHistory, label = paste(seed, deparse1(formula)))
    compared <- compared + 1
  }
  expect_gt(compared, 50)
})
