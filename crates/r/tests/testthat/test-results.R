test_that("a result's forms agree", {
  table <- planted()
  table$twin <- table$a + rnorm(300, sd = 0.1)
  result <- shadowsel(y ~ ., table, top = 2, seed = 1)
  frame <- as.data.frame(result)
  expect_setequal(frame$name[frame$decision == "accepted"], c("a", "b", "twin"))
  expect_identical(frame$direction[match(c("a", "b"), frame$name)], c("higher", "lower"))
  expect_setequal(frame$name[frame$correlated_group %in% 1], c("a", "twin"))
  expect_identical(getSelectedAttributes(result), c("a", "b"))
  expect_setequal(frame$name[!is.na(frame$short_list)], c("a", "b"))
  expect_equal(attStats(result)[frame$name, "medianImp"], frame$median_importance)
  expect_output(print(result), "Short list: a, b")
  expect_output(print(summary(result)), "3 accepted, 0 tentative, 2 rejected")
  expect_identical(update(result, top = NULL)$finalDecision, result$finalDecision)
  expect_warning(TentativeRoughFix(result), "unchanged")
})

test_that("a column has the decision of its best set", {
  result <- shadowsel(y ~ ., planted(), sets = list(first = c("a", "c"), second = c("c", "d")), seed = 1)
  expect_identical(as.character(result$finalDecision), c("Confirmed", "Confirmed", "Confirmed", "Rejected"))
  expect_setequal(as.data.frame(result)$name, c("first", "second", "b"))
  expect_identical(getSelectedAttributes(result), c("a", "b", "c"))
})

test_that("a saved object opens whole, and holds no rows", {
  table <- planted(20000)
  result <- shadowsel(y ~ a + b + c, table, groups = rep(1:10000, 2), trees = 5)
  expect_lt(length(serialize(result, NULL)), 20000)
  file <- tempfile()
  saveRDS(result, file)
  expect_identical(readRDS(file), result)

  # Made by `Boruta(mpg ~ log(wt) + hp + qsec, mtcars, seed = 1)`.
  stored <- readRDS(test_path("fixtures", "object-1.rds"))
  expect_identical(stored$format_version, 1L)
  expect_identical(deparse(getConfirmedFormula(stored)), "mpg ~ log(wt) + hp + qsec")
  expect_equal(attStats(stored)["hp", "medianImp"], with(as.data.frame(stored), median_importance[name == "hp"]))
  expect_output(print(stored), "3 accepted")
  stored$format_version <- 2L
  expect_error(print(stored), "newer version")
  stored$format_version <- 1L
  stored$json <- substr(stored$json, 1, 200)
  expect_error(summary(stored), "cut")
})

test_that("the report has the sections that its data allows", {
  table <- planted()
  names(table)[1] <- "<script>a"
  table$w <- rep(1:2, 150)
  file <- tempfile(fileext = ".html")
  page <- function(...) paste(readLines(save_report(..., file = file), encoding = "UTF-8"), collapse = "\n")
  result <- shadowsel(y ~ . - d, table, weights = "w", adjust = "c")
  expect_no_match(page(result), "How each feature acts</h2>")
  whole <- page(result, data = table)
  expect_match(whole, "How each feature acts</h2>")
  expect_no_match(whole, "<script>a", fixed = TRUE)
  expect_identical(page(result, data = table, threads = 1), whole)
  expect_gt(nchar(sub("<h2.*", "", page(result, data = table[300:1, ]))), nchar(sub("<h2.*", "", whole)) + 50)

  result <- shadowsel(table[1:3], table$y, weights = table$w)
  expect_error(save_report(result, file, table[1:3], table$y), "give them again")
  expect_error(save_report(result, file, table[1:3], weights = table$w), "give its target")
  expect_match(page(result, data = table[1:3], y = table$y, weights = table$w), "How each feature acts</h2>")
  expect_error(save_report(result, file.path(file, "report.html")), "cannot write")
})

test_that("boxes stand in the order of their medians, which scripts rely on", {
  result <- shadowsel(y ~ ., planted(), seed = 1)
  file <- tempfile(fileext = ".pdf")
  pdf(file, compress = FALSE, useKerning = FALSE)
  plot(result)
  plot(result, sort = FALSE, whichShadow = c(TRUE, FALSE, FALSE), col = "grey", las = 2)
  plot(result, top = 1, whichShadow = logical(3))
  plotImpHistory(result)
  dev.off()
  drawn <- sub(".*[(](.*)[)] Tj", "\\1", grep("[)] Tj$", readLines(file, warn = FALSE), value = TRUE, useBytes = TRUE))
  expect_identical(
    drawn[drawn %in% colnames(result$ImpHistory)],
    c(names(sort(apply(result$ImpHistory, 2, median))), "a", "b", "c", "d", "shadowMax", "a")
  )
})

test_that("the recipes step removes what is not confirmed", {
  skip_if_not_installed("recipes")
  table <- planted()
  table$w <- recipes::importance_weights(rep(1:2, 150))
  step_on <- function(...) step_shadowsel(recipes::recipe(y ~ ., table), ..., options = list(seed = 1))
  steps <- step_on(recipes::all_predictors())
  expect_identical(recipes::tidy(steps, 1)$terms, "recipes::all_predictors()")
  prepared <- unserialize(serialize(recipes::prep(steps), NULL))
  expect_named(recipes::bake(prepared, table[1:5, ]), c("a", "b", "w", "y"), ignore.order = TRUE)
  expect_identical(recipes::tidy(prepared, 1)$terms, c("c", "d"))
  expect_identical(fields(prepared$steps[[1]]$result)$weights, "weights")
  expect_true("shadowsel" %in% recipes::required_pkgs(prepared))
  expect_match(paste(capture_messages(print(prepared)), collapse = ""), "shadowsel removed")
  expect_length(recipes::tidy(recipes::prep(step_on(c("c", "d"), min_features = 1)), 1)$terms, 1)
  expect_identical(nrow(recipes::tidy(recipes::prep(step_on()), 1)), 0L)
})

test_that("a saved result holds no row, however the call was made", {
  table <- planted(60)
  table$name <- sprintf("Patient-%03d", 1:60)
  x <- table[1:4]
  marks <- c(lapply(c(table$a[1], table$y[1]), writeBin, raw(), endian = "big"), "Patient-001")
  holds_a_row <- function(object) {
    bytes <- serialize(object, NULL)
    any(vapply(marks, function(mark) length(grepRaw(mark, bytes, fixed = TRUE)) > 0, NA))
  }
  expect_true(holds_a_row(table$name) && holds_a_row(x))
  results <- list(
    do.call(Boruta, list(y ~ a + b, data = table)),
    do.call(shadowsel, list(y ~ a + b, data = quote(table), groups = table$name)),
    Map(Boruta, list(x), list(table$y))[[1]],
    do.call(Boruta, list(x, table$y, getImp = function(x, y, ...) correlation(x, y), maxRuns = 11)),
    eval(bquote(shadowsel(I(.(table$y)) ~ b + c, table))),
    rlang::eval_tidy(rlang::call2("Boruta", x = rlang::quo(x), y = rlang::quo(table$y)))
  )
  for (result in results) expect_false(holds_a_row(result))
  direct <- shadowsel(y ~ . - name, table, keep = c("a", "b"), seed = 1)
  expect_identical(update(direct)$json, direct$json)
  long <- do.call(shadowsel, list(reformulate(rep("a", 3000), "y"), table))
  expect_identical(all.vars(long$call), c("y", "a", "omitted"))
})

test_that("decisions that were changed by hand count", {
  result <- shadowsel(y ~ ., planted(), seed = 1)
  result$finalDecision[c("a", "c", "d")] <- c("Rejected", "Confirmed", "Tentative")
  expect_identical(getSelectedAttributes(result), c("b", "c"))
  expect_identical(all.vars(getNonRejectedFormula(result)), c("y", "b", "c", "d"))
})

test_that("a step works on a worker that never loaded the package", {
  skip_if_not_installed("recipes")
  recipe <- step_shadowsel(recipes::recipe(y ~ ., planted()), recipes::all_predictors(), options = list(seed = 1))
  # The selector would bring along the tests' environment, which lies in the package.
  recipe$steps[[1]]$terms <- rlang::new_quosures(list(rlang::new_quosure(quote(a:d), globalenv())))
  file <- tempfile(fileext = ".rds")
  saveRDS(recipe, file)
  code <- sprintf("cat(names(recipes::bake(recipes::prep(readRDS(%s)), NULL)))", deparse(file))
  expect_identical(system2(file.path(R.home("bin"), "Rscript"), c("-e", shQuote(code)), stdout = TRUE), "a b y")
})

test_that("signals name each cause with its stand-ins", {
  table <- transform(planted(), twin = -a, near = b + rnorm(300))
  result <- shadowsel(y ~ ., table, signals = TRUE, seed = 1)
  sets <- Map(function(lead, stand_ins) sort(c(lead, stand_ins)), result$signals$lead, result$signals$stand_ins)
  expect_setequal(unname(sets), list(c("a", "twin"), "b"))
  expect_output(print(result), "Leads of the signals")
  expect_null(shadowsel(y ~ ., table, seed = 1)$signals)
})
