test_that("Boruta() says which method it ran", {
  table <- planted()
  printed <- function(...) paste(capture.output(print(Boruta(y ~ ., table, ...))), collapse = " ")
  expect_match(gsub(" +", " ", printed()), "shadowsel's default evidence.*preset = \"r\"")
  expect_match(printed(preset = "r", ntree = 20), "classic contest on permutation")
  expect_match(printed(getImp = getImpExtraGini, ntree = 20), "classic contest on gain")
})

test_that("the original's arguments reach the run", {
  table <- planted()
  table$y <- round(table$y / 3)
  result <- Boruta(y ~ ., table, 0.02, FALSE, 25, num.trees = 7, ntree = 9, max.depth = 3, mtry = 2, num.threads = 0)
  expect_equal(
    fields(result)$settings[c("alpha", "correction", "trials", "trees", "max-depth", "mtry", "task")],
    list(alpha = 0.02, correction = "none", trials = 25, trees = 7, `max-depth` = 3, mtry = 2, task = "regression")
  )
  expect_identical(fields(Boruta(y ~ ., table, case.weights = abs(table$d)))$weights, "weights")
  expect_identical(fields(Boruta(y ~ ., table, fdr = 0.1))$rule, "fdr")
  expect_error(Boruta(y ~ ., table, split = "gini"), "no option `split`")
  expect_identical(figures(Boruta(y ~ ., table, seed = 1, verbose = FALSE)), figures(Boruta(y ~ ., table, seed = 1)))
  expect_error(Boruta(y ~ ., table, maxRuns = 0), "`maxRuns`")
  light <- Boruta(y ~ ., table, holdHistory = FALSE)
  expect_null(light$ImpHistory)
  expect_error(attStats(light), "holdHistory")
  expect_true("a" %in% getSelectedAttributes(light))
  messages <- capture_messages(result <- Boruta(y ~ ., table, doTrace = 2))
  expect_length(messages, nrow(result$ImpHistory))
  expect_lt(length(capture_messages(Boruta(y ~ ., table, doTrace = 1))), 5)
})

test_that("the original's functions accept our object, and agree with ours", {
  skip_if_not_installed("Boruta")
  table <- planted(80)
  expect_warning(result <- Boruta(y ~ ., table, preset = "r", ntree = 50, maxRuns = 6, seed = 1), "trials")
  expect_s3_class(result, "Boruta")
  expect_equal(Boruta::attStats(result), attStats(result))
  expect_true(any(result$finalDecision == "Tentative"))
  for (last in c(Inf, 2, 3)) {
    theirs <- Boruta::TentativeRoughFix(result, last)
    expect_identical(theirs$finalDecision, TentativeRoughFix(result, last)$finalDecision)
  }
  expect_identical(TentativeRoughFix(result)$maxRuns, 6)
  table$constant <- 1
  table$id <- paste0("row", 1:80)
  result <- suppressWarnings(Boruta(y ~ ., table))
  expect_identical(Boruta::getSelectedAttributes(result), getSelectedAttributes(result))
  expect_identical(Boruta::getConfirmedFormula(result)[[3]], getConfirmedFormula(result)[[3]])
  expect_identical(Boruta::attStats(result)$decision, attStats(result)$decision)
  pdf(NULL)
  on.exit(dev.off())
  expect_no_error(getS3method("plot", "Boruta", envir = asNamespace("Boruta"))(result))
  expect_no_error(Boruta::plotImpHistory(result))
})

test_that("getImp scores each trial on real columns and shuffled copies, with their types", {
  table <- mixed()
  x <- table[names(table) != "y"]
  seen <- list()
  importance <- function(x, y, use) {
    seen[[length(seen) + 1]] <<- list(x = x, y = y, scores = correlation(x, y, use = use))
    sort(seen[[length(seen)]]$scores)
  }
  comment(importance) <- "a correlation"
  result <- suppressWarnings(Boruta(x, table$y, getImp = importance, use = "pairwise", maxRuns = 20))
  expect_identical(result$impSource, "a correlation")
  expect_length(seen, nrow(result$ImpHistory))
  first <- seen[[1]]
  expect_identical(first$y, table$y)
  expect_identical(first$x[names(x)], x)
  shadows <- first$x[startsWith(names(first$x), "shadow")]
  expect_setequal(lapply(shadows, sort), lapply(x, sort))
  expect_false(any(shadows %in% x))
  expect_identical(result$ImpHistory[1, names(x)], first$scores[names(x)])
  expect_identical(result$ImpHistory[[1, "shadowMax"]], max(first$scores[names(shadows)]))
  expect_true(all(c("number", "flag") %in% getSelectedAttributes(result)))
})

test_that("getImp may be ranger's, may give odd scores, and may fail", {
  table <- planted()
  odd <- function(x, y) ifelse(names(x) == "a", Inf, ifelse(names(x) == "b", NaN, -Inf))
  warnings <- capture_warnings(result <- Boruta(y ~ ., table, getImp = odd))
  expect_match(warnings, "counts as 0")
  expect_identical(getSelectedAttributes(result), c("a", "b"))
  expect_error(Boruta(y ~ ., table, getImp = function(x, y) 1:2), "one for each column")
  failing <- function(x, y) stop(errorCondition("no luck", class = "mine"))
  expect_error(Boruta(y ~ ., table, getImp = failing), class = "mine")
  expect_error(shadowsel(y ~ ., table, importance = correlation, adjust = "a"), "`adjust`")

  skip_if_not_installed("Boruta")
  skip_if_not_installed("survival")
  run <- function() {
    set.seed(1)
    formula <- survival::Surv(time, status) ~ karno + trt
    Boruta(formula, survival::veteran, getImp = Boruta::getImpRfZ, ntree = 20, num.threads = 1, maxRuns = 15)
  }
  result <- run()
  expect_identical(getSelectedAttributes(result), "karno")
  expect_identical(run()$json, result$json)
})

test_that("scripts for the original run with only the library line changed", {
  skip_if_not_installed("mlbench")
  skip_if_not_installed("survival")
  pdf(NULL)
  on.exit(dev.off())
  selected_by <- function(name) {
    script <- new.env()
    file <- system.file("tutorials", name, package = "shadowsel")
    suppressMessages(capture.output(source(file, local = script)))
    script$selected
  }
  # The nine of Kursa and Rudnicki (2010).
  expect_setequal(selected_by("ozone.R"), paste0("V", c(1, 5, 7:13)))
  expect_true(all(paste0("V", c(9:12, 36, 48, 49)) %in% selected_by("sonar.R")))
  expect_true(all(c("karno", "celltype") %in% selected_by("survival.R")))
})

test_that("every name of the original is here, and its results and adapters work", {
  skip_if_not_installed("Boruta")
  expect_identical(setdiff(getNamespaceExports("Boruta"), getNamespaceExports("shadowsel")), character())
  srx_of <- function(package) get(utils::data("srx", package = package, envir = environment()))
  rows_of <- function(table) sort(do.call(paste, table[sort(names(table))]))
  expect_identical(rows_of(srx_of("shadowsel")), rows_of(srx_of("Boruta")))

  table <- planted(100)
  # Called from within this package, the original's generic would find this package's methods.
  theirs <- eval(bquote(Boruta::Boruta(y ~ ., .(table), maxRuns = 12, num.trees = 30, num.threads = 1)), baseenv())
  expect_identical(getSelectedAttributes(theirs, TRUE), Boruta::getSelectedAttributes(theirs, TRUE))
  expect_identical(attStats(theirs), Boruta::attStats(theirs))
  expect_identical(getNonRejectedFormula(theirs)[[3]], Boruta::getNonRejectedFormula(theirs)[[3]])

  selected <- function(...) getSelectedAttributes(Boruta(y ~ ., table, maxRuns = 15, ntree = 30, num.threads = 1, ...))
  expect_contains(selected(getImp = function(x, y, ...) getImpRfZ(x, y, ...)), "a")
  expect_contains(selected(getImp = imputeTransdapter()), "a")
  expect_warning(expect_contains(selected(min.node.size = 3), "a"), "Only ranger has `min.node.size`")
})

test_that("importances are near the original's Z-scores", {
  skip_if_not_installed("Boruta")
  skip_if_not_installed("mlbench")
  table <- get(utils::data("PimaIndiansDiabetes", package = "mlbench", envir = environment()))[1:300, ]
  set.seed(1)
  theirs <- Boruta::attStats(Boruta::Boruta(diabetes ~ ., table, maxRuns = 11, num.threads = 1))$medianImp
  ours <- attStats(Boruta(diabetes ~ ., table))$medianImp
  expect_true(all(ours[theirs > 8] > 4) && all(ours[theirs < 2] < 4))
  expect_lt(abs(log(median(ours[theirs > 4] / theirs[theirs > 4]))), log(2))
})

test_that("a matrix in a formula, repeated names and a class of one row run", {
  table <- planted()
  z <- as.matrix(table[1:4])
  y <- table$y
  result <- Boruta(y ~ z)
  expect_identical(getSelectedAttributes(result), c("za", "zb"))
  expect_equal(unname(coef(lm(getConfirmedFormula(result)))), unname(coef(lm(y ~ a + b, table))))
  colnames(z)[2] <- "a"
  expect_warning(expect_identical(getSelectedAttributes(Boruta(z, y)), c("a", "a.1")), "share a name")
  classes <- replace(ifelse(y > 0, "high", "low"), 1, "hgih")
  expect_warning(expect_identical(getSelectedAttributes(Boruta(table[1:4], classes)), c("a", "b")), "only one row")
})
