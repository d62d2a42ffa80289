# `a` and `b` drive `y`, and the others are noise, without even a chance correlation.
planted <- function(rows = 300, seed = 1) {
  set.seed(seed)
  table <- data.frame(a = rnorm(rows), b = rnorm(rows), c = rnorm(rows), d = runif(rows))
  table$y <- 2 * table$a - table$b + rnorm(rows, sd = 0.5)
  table[c("c", "d")] <- stats::resid(stats::lm(cbind(c, d) ~ a + b + y, table))
  table
}

# A column of each kind that moves `y`, and missing values in most.
mixed <- function(rows = 400) {
  set.seed(2)
  table <- data.frame(
    number = round(rnorm(rows), 3), count = rpois(rows, 4), noise = round(rnorm(rows), 3),
    factor = factor(sample(c("red", "green", "blue"), rows, TRUE), c("red", "green", "blue", "unused")),
    text = sample(c("north", "south", "\u00e9ast"), rows, TRUE), flag = runif(rows) < 0.5,
    day = as.Date("2020-01-01") + sample(900, rows, TRUE)
  )
  effects <- cbind(
    table$number, table$count / 2, 2 * (table$factor == "green"), 2 * (table$text == "south"), 2 * table$flag,
    as.double(table$day) / 250
  )
  table$y <- round(rowSums(effects) + rnorm(rows, sd = 0.5), 3)
  for (name in c("number", "count", "factor", "text", "flag", "day")) table[sample(rows, 10), name] <- NA
  table
}

fields <- function(result) shadowsel:::fields_of(result)

# What two runs that are the same have in common, whatever their targets are called.
figures <- function(result) fields(result)[c("features", "shadows")]

# What the command line finds in the table, given these flags.
on_command_line <- function(table, flags) {
  program <- Sys.getenv("SHADOWSEL_BINARY")
  testthat::skip_if(program == "", "SHADOWSEL_BINARY does not name the command line")
  file <- tempfile(fileext = ".csv")
  utils::write.csv(table, file, row.names = FALSE, fileEncoding = "UTF-8")
  saved <- tempfile(fileext = ".json")
  system2(program, c("select", shQuote(file), flags, "--save", shQuote(saved)), stdout = FALSE, stderr = FALSE)
  shadowsel:::new_result(paste(readLines(saved, encoding = "UTF-8"), collapse = "\n"), character())
}

correlation <- function(x, y, ...) abs(stats::cor(data.matrix(x), as.double(y), ...))[, 1]
