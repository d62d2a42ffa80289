test_that("every kind of table gives one result", {
  skip_if_not_installed("Matrix")
  skip_if_not_installed("tibble")
  set.seed(1)
  x <- matrix(rbinom(2000 * 8, 1, 0.04) * rpois(2000 * 8, 3), 2000, dimnames = list(NULL, letters[1:8]))
  x[, "h"] <- 0
  x[5, "c"] <- NA
  y <- x[, "a"] - x[, "b"] + rnorm(2000, sd = 0.3)
  expected <- shadowsel(x, y, seed = 1)
  expect_identical(getSelectedAttributes(expected), c("a", "b"))
  for (table in list(as.data.frame(x), tibble::as_tibble(x), Matrix::Matrix(x, sparse = TRUE))) {
    expect_identical(shadowsel(table, y, seed = 1)$json, expected$json)
  }
  expect_identical(getSelectedAttributes(shadowsel(unname(x), y, seed = 1)), c("X1", "X2"))
})

test_that("a column's class decides how it is read", {
  skip_if_not_installed("bit64")
  table <- planted()
  ranks <- as.integer(cut(table$a, 8))
  with_column <- function(values) {
    table$a <- values
    shadowsel(y ~ ., table, seed = 1)$ImpHistory
  }
  as_numbers <- with_column(ranks)
  start <- as.POSIXct("2020-01-01", tz = "UTC")
  numeric_forms <- list(
    ordered(letters[9 - ranks], rev(letters[1:8])), as.difftime(ranks, units = "days"), scale(ranks),
    bit64::as.integer64(ranks - 4), as.character(ranks + 0.5), I(ranks)
  )
  for (values in numeric_forms) expect_identical(with_column(values), as_numbers)
  for (values in list(start + ranks, as.POSIXlt(start + ranks))) {
    expect_identical(suppressWarnings(with_column(values), classes = "shadowsel_warning"), as_numbers)
  }
  as_levels <- with_column(factor(ranks))
  expect_false(identical(as_levels, as_numbers))
  expect_identical(with_column(as.character(ranks)), as_levels)
  with_gaps <- replace(letters[ranks], 1:20, NA)
  expect_identical(with_column(replace(with_gaps, 1:20, " ")), with_column(with_gaps))
  expect_identical(with_column(addNA(with_gaps)), with_column(with_gaps))
})

test_that("long whole numbers stay apart as groups and as labels", {
  skip_if_not_installed("bit64")
  table <- planted()
  subjects <- rep(101:200, each = 3)
  expected <- shadowsel(y ~ ., table, groups = as.character(subjects), seed = 1)
  long <- bit64::as.integer64("9007199254740992000") + subjects
  expect_identical(shadowsel(y ~ ., table, groups = long, seed = 1)$json, expected$json)
  expect_length(shadowsel:::read_labels(c(1e15 + 1, 1e15 + 2, 0, -0), "id")$levels, 3)
})

test_that("formulas name, compute and remove columns", {
  table <- planted()
  tested <- function(formula, ...) names(shadowsel(formula, table, ...)$finalDecision)
  expect_identical(tested(y ~ . - c - 1), c("a", "b", "d"))
  expect_identical(tested(y ~ -1 + a * b + (c + a)^2), c("a", "b", "c"))
  expect_identical(tested(y ~ a + b, adjust = "d"), c("a", "b", "d"))
  names(table)[2] <- "b `2`"
  result <- shadowsel(I(y * 2) ~ exp(a) + . - a, table, strict = TRUE)
  expect_identical(coef(lm(getConfirmedFormula(result), table)), coef(lm(I(y * 2) ~ exp(a) + `b \`2\``, table)))
  expect_identical(getConfirmedFormula(suppressWarnings(shadowsel(y ~ c + d, table, seed = 1)))[[3]], 1)
  expect_identical(shadowsel(table, y ~ ., seed = 1)$json, shadowsel(y ~ ., table, seed = 1)$json)
})

test_that("a formula takes as many columns as a study of genes has", {
  set.seed(1)
  table <- as.data.frame(matrix(rnorm(40 * 20000), 40))
  table$y <- table$V7 + rnorm(40, sd = 0.1)
  expect_true("V7" %in% getSelectedAttributes(shadowsel(y ~ ., table, trees = 5, threads = 2)))
  long <- reformulate(paste0("V", 1:3000), "y")
  expect_length(shadowsel:::formula_design(long, table, list())$x, 3000)
})

test_that("names are kept exactly, and are safe to print", {
  table <- planted()
  names(table)[1:3] <- c("gr\u00f6\u00dfe \u6e29\u5ea6", "=a\033[31m<b>", "shadowMax")
  result <- shadowsel(table[1:4], table$y, strict = TRUE)
  expect_identical(getSelectedAttributes(result), names(table)[1:2])
  expect_setequal(as.data.frame(result)$name, names(table)[1:4])
  expect_false(any(grepl("\033", capture.output(print(result), print(summary(result))))))
  names(table)[1] <- iconv("gr\u00f6\u00dfe", "UTF-8", "latin1")
  expect_identical(getSelectedAttributes(shadowsel(table[1:4], table$y))[1], "gr\u00f6\u00dfe")
})

test_that("bad input is an error that says where", {
  table <- planted()
  x <- table[1:4]
  y <- table$y
  changed <- function(values) replace(x, "c", list(values))
  expect_error(shadowsel(x, replace(y, 7, NA)), "\"y\" is NA in row 7")
  expect_error(shadowsel(x, replace(y, 7, Inf)), "infinite in row 7")
  expect_error(shadowsel(x, y[-1]), "299 values, but the table has 300")
  expect_error(shadowsel(x), "`y`")
  expect_error(shadowsel(x, NULL), "0 values")
  expect_error(shadowsel(x, rep("a", 300)), "only one class")
  expect_error(shadowsel(x[0, ], y[0]), "has 0")
  expect_error(shadowsel(x[0], y), "no column to test")
  expect_error(shadowsel(y, y), "must be a data frame")
  expect_error(shadowsel(changed(as.list(y)), y), "\"c\" has type list")
  expect_error(shadowsel(changed(y * 1i), y), "\"c\" has type complex")
  expect_error(shadowsel(changed(cbind(y, y)), y), "\"c\" holds 2 columns")
  expect_error(shadowsel(changed(replace(y, 9, "n.d.")), y), "\"c\" holds numbers, but row 9 holds the text \"n.d.\"")
  expect_error(shadowsel(changed(`Encoding<-`(rep("\xe9", 300), "UTF-8")), y), "\"c\" holds text that is not valid")
  expect_error(shadowsel(x, as.Date("2020-01-01") + abs(y), event = x$a > 0), "holds dates")
  expect_error(shadowsel(abs(y) ~ ., x, event = ifelse(x$a > 0, 1, NA)), "every censored row")
  expect_error(shadowsel(x, y, keep = "e"), "`keep` names \"e\"")
  expect_error(shadowsel(x, y, drop = 9), "`drop` must be")
  expect_error(shadowsel(x, y, weights = replace(abs(x$d), 4, -1)), "`weights` is -1 in row 4")
  expect_error(shadowsel(x, y, groups = 1:5), "`groups` has 5 values")
  expect_error(shadowsel(x, y, sets = c("a", "b")), "`sets` must be")
  expect_error(shadowsel(y ~ e, table), "names \"e\"")
  expect_error(shadowsel(y ~ . - e, table), "removes \"e\"")
  expect_error(shadowsel(y ~ a + strata(b), table), "cannot hold strata\\(b\\)")
  expect_error(shadowsel(~a, table), "needs a target")
  table$y[1] <- NA
  expect_error(suppressWarnings(shadowsel(y ~ ., table, groups = replace(1:300, 9, NA))), "NA in row 9")
})

test_that("bad options are named as arguments", {
  table <- planted()
  refused <- function(pattern, ...) expect_error(shadowsel(y ~ ., table, ...), pattern, fixed = TRUE)
  refused("no option `trails`; the nearest is `trials`", trails = 10)
  refused("`min_leaf` is 0", min_leaf = 0)
  refused("`trees` is 2.5, but must be a whole number", trees = 2.5)
  refused("`seed` is -1", seed = -1)
  refused("`threads` is", threads = -1)
  refused("`learner` is \"svm\"", learner = "svm")
  refused("`alpha` must be one", alpha = c(0.1, 0.2))
  refused("`trials` must be one", trials = NA)
  refused("`fdr` cannot be combined with strict = TRUE", fdr = 0.1, strict = TRUE)
  refused("needs its name", 10)
  refused("`block` must be", block = 0.5)
})

test_that("every role and option is in the help page", {
  page <- paste(as.character(tools::Rd_db("shadowsel")[["shadowsel.Rd"]]), collapse = "")
  names <- c(.Call("option_names", PACKAGE = "shadowsel"), shadowsel:::all_roles)
  expect_identical(Filter(function(name) !grepl(paste0("\\code{", name, "}"), page, fixed = TRUE), names), character())
})

test_that("competing risks need the event's name, and left censoring is refused", {
  skip_if_not_installed("survival")
  table <- survival::pbc[c("time", "status", "bili", "trt")]
  x <- table[3:4]
  states <- survival::Surv(table$time, factor(table$status, 0:2, c("alive", "transplant", "death")))
  expect_error(shadowsel(x, states), "`event_value`")
  expect_identical(
    figures(shadowsel(x, states, event_value = "death", seed = 1)),
    figures(shadowsel(time ~ ., table, event = "status", event_value = 2, seed = 1))
  )
  expect_error(shadowsel(x, survival::Surv(table$time, table$status > 0, type = "left")), "\"left\"")
})

test_that("dates give the order of shuffled rows, and the verdict says so", {
  set.seed(1)
  walks <- as.data.frame(apply(matrix(rnorm(400 * 10), 400), 2, cumsum))
  walks <- transform(walks, y = 0.6 * V1 + cumsum(rnorm(400)), day = as.Date("2020-01-01") + 1:400)[sample(400), ]
  found <- shadowsel(y ~ ., walks, seed = 0)
  expect_identical(getSelectedAttributes(found), "V1")
  expect_output(print(found), "Along \"day\"")
  expect_identical(getSelectedAttributes(shadowsel(y ~ . - day, walks, time = walks$day, seed = 0)), "V1")
  expect_gt(length(getSelectedAttributes(shadowsel(y ~ . - day, walks, independent = TRUE, seed = 0))), 4)
})

test_that("a formula that removes interactions leaves the columns that terms() does", {
  table <- planted(50)
  formulas <- c(y ~ a * b + c - a:b, y ~ .^2 - a:b, y ~ a * b - a, y ~ . + a:b - c, y ~ log(d + 9) * a - a:log(d + 9))
  for (formula in formulas) {
    expected <- unique(unlist(strsplit(labels(terms(formula, data = table)), ":")))
    expect_setequal(names(shadowsel:::formula_design(formula, table, list())$x), expected)
  }
})

test_that("a class's own methods say what its values are", {
  skip_if_not_installed("haven")
  skip_if_not_installed("lubridate")
  read <- function(values) shadowsel:::read_column(values, "v")
  expect_identical(read(lubridate::hm(c("8:30", "0:01"))), read(c(30600, 60)))
  expect_identical(read(haven::labelled_spss(c(1.5, 999), c(refused = 999), na_values = 999)), read(c(1.5, NA)))
  expect_identical(read(haven::labelled(c(2, 1, NA), c(no = 1, yes = 2))), read(factor(c("yes", "no", NA))))
})

test_that("any sparse matrix, and a Surv with a factor of two levels, are read", {
  table <- planted(100)
  sparse <- Matrix::Matrix(as.matrix(table[1:4]) > 0, sparse = TRUE)
  found <- function(x, y = table$y) figures(shadowsel(x, y, seed = 1))
  for (x in list(sparse, methods::as(sparse, "TsparseMatrix"))) expect_identical(found(x), found(sparse * 1))
  times <- function(status) survival::Surv(exp(table$y), status)
  died <- table$c > -1
  expect_identical(found(sparse, times(factor(died, labels = c("alive", "dead")))), found(sparse, times(died)))
})

test_that("intervals, counts and ordered factors are read as R's models read them", {
  skip_if_not_installed("survival")
  visits <- survival::cgd[c("id", "tstart", "tstop", "status", "treat", "inherit", "height")]
  by_formula <- shadowsel(survival::Surv(tstart, tstop, status) ~ ., visits, groups = "id", seed = 1)
  by_names <- shadowsel(tstop ~ ., visits, groups = "id", entry = "tstart", event = "status", seed = 1)
  expect_identical(getSelectedAttributes(by_formula), "treat")
  expect_identical(as.data.frame(by_formula), as.data.frame(by_names))

  passengers <- shadowsel(Survived ~ ., as.data.frame(Titanic), counts = "Freq", seed = 1)
  sex <- subset(as.data.frame(passengers), name == "Sex")
  shares <- proportions(marginSums(Titanic, c("Sex", "Survived")), "Sex")[, "Yes"]
  expect_equal(sort(c(sex$effect_low, sex$effect_high)), sort(unname(shares)))
  expect_match(gsub("\n", " ", summary(passengers)), "Methods: We tested 3 columns .* in 2,201 rows")

  table <- planted()
  table$y <- cut(table$y, c(-Inf, -1, 1, Inf), c("poor", "fair", "good"), ordered_result = TRUE)
  graded <- as.data.frame(shadowsel(y ~ ., table, seed = 1))
  expect_identical(graded$direction[match(c("a", "b"), graded$name)], c("higher", "lower"))
})
