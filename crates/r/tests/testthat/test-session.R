test_that("set.seed fixes the result, on any number of threads", {
  table <- planted()
  run <- function(seed, ...) {
    set.seed(seed)
    shadowsel(y ~ ., table, ...)$json
  }
  expect_identical(run(1, threads = 1), run(1, threads = 2))
  expect_false(identical(run(1), run(2)))
  set.seed(1)
  before <- .Random.seed
  shadowsel(y ~ ., table, seed = 5, importance = function(x, y) correlation(x, y) + runif(ncol(x)))
  expect_identical(.Random.seed, before)
})

test_that("forked processes select too", {
  skip_on_os("windows")
  table <- planted()
  run <- function(seed) shadowsel(y ~ ., table, seed = seed, threads = 2)$json
  expected <- lapply(1:3, run)
  expect_identical(parallel::mclapply(1:3, run, mc.cores = 2), expected)
})

test_that("an interrupt ends a run, whose checkpoint carries on", {
  skip_on_os("windows")
  table <- planted()
  run <- function(...) shadowsel(y ~ ., table, importance = "shap", strict = TRUE, trees = 200, seed = 1, ...)
  file <- tempfile()
  interrupt_at_trial_3 <- function(event) {
    if (identical(event$done, 3)) {
      tools::pskill(Sys.getpid(), tools::SIGINT)
      Sys.sleep(5)
    }
  }
  arguments <- list(importance = "shap", strict = TRUE, trees = 200, seed = 1, checkpoint = file)
  design <- shadowsel:::formula_design(y ~ ., table, arguments)
  outcome <- tryCatch(shadowsel:::run_selection(design, NULL, interrupt_at_trial_3), interrupt = function(e) "heard")
  expect_identical(outcome, "heard")
  expect_gte(sum(grepl("\"trial\"", readLines(file))), 3)
  expect_identical(run(checkpoint = file)$json, run()$json)
  expect_error(run(checkpoint = file, min_leaf = 50), "other settings")
})

test_that("an interrupt is heard within a long trial", {
  skip_on_os("windows")
  table <- planted(20000)
  outcome <- tryCatch(
    {
      system(paste0("(sleep 1; kill -INT ", Sys.getpid(), ")"), wait = FALSE)
      shadowsel(y ~ ., table, importance = "shap", strict = TRUE, trees = 300, trials = 100000, threads = 1)
    },
    interrupt = function(e) "heard"
  )
  expect_identical(outcome, "heard")
})

test_that("a checkpoint knows its importance function", {
  table <- planted()
  file <- tempfile()
  expect_s3_class(shadowsel(y ~ ., table, seed = 1, importance = correlation, checkpoint = file), "shadowsel")
  other <- function(x, y) -correlation(x, y)
  expect_error(shadowsel(y ~ ., table, seed = 1, importance = other, checkpoint = file), "checkpoint was made")

  method <- "pearson"
  calls <- 0
  by_method <- function(x, y) {
    calls <<- calls + 1
    correlation(x, y, method = method)
  }
  file <- tempfile()
  first <- shadowsel(y ~ ., table, seed = 1, importance = by_method, checkpoint = file)
  expect_identical(shadowsel(y ~ ., table, seed = 1, importance = by_method, checkpoint = file)$json, first$json)
  method <- "spearman"
  expect_error(shadowsel(y ~ ., table, seed = 1, importance = by_method, checkpoint = file), "checkpoint was made")

  settings <- list2env(list(sign = 1))
  made <- function(...) function(x, y) settings$sign * correlation(x, y, ...)
  file <- tempfile()
  run <- function(...) Boruta(y ~ ., table, seed = 1, getImp = made(...), checkpoint = file)
  run(method = "pearson")
  expect_error(run(method = "kendall"), "checkpoint was made")
  settings$sign <- -1
  expect_error(run(method = "pearson"), "checkpoint was made")
})

test_that("progress shows once a run is slow, and warnings are R's", {
  table <- planted()
  slow <- function(x, y) {
    Sys.sleep(0.07)
    correlation(x, y)
  }
  expect_match(capture_messages(shadowsel(y ~ ., table, importance = slow, progress = TRUE))[1], "Trial .* of")
  table$leak <- table$y
  expect_warning(shadowsel(y ~ ., table), "leak", class = "shadowsel_warning")
})
