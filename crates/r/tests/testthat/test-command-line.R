test_that("one seed gives the command line's result on every kind of column", {
  table <- mixed()
  ours <- suppressWarnings(shadowsel(y ~ ., table, seed = 7))
  expect_identical(figures(ours), figures(on_command_line(table, "--target y --seed 7")))
  expect_setequal(getSelectedAttributes(ours), setdiff(names(table), c("noise", "y")))
})

test_that("roles and options mean what the flags do", {
  table <- round(planted(), 4)
  table$site <- rep(c("x", "y", "z"), 100)
  table$subject <- rep(1:100, each = 3)
  table$w <- rep(0:4, 60)
  table$class <- factor(ifelse(table$y > 0, "up", "down"), c("up", "down"))
  same <- function(columns, flags, ...) {
    used <- table[c("a", "b", "c", "d", columns)]
    expect_identical(figures(shadowsel(..., used, seed = 0)), figures(on_command_line(used, flags)), label = flags)
  }
  same("class", "--target class --strict", class ~ ., strict = TRUE)
  same("y", "--target y --fdr 0.1 --top 1 --repeats 2", y ~ ., fdr = 0.1, top = 1, repeats = 2)
  same("y", "--target y --preset r --trees 30 --mtry 0.5", y ~ ., preset = "r", trees = 30, mtry = 0.5)
  same("y", "--target y --adjust a --keep d --drop c", y ~ ., adjust = "a", keep = "d", drop = "c")
  same("y", "--target y --block 10 --min-leaf 3 --cuts all", y ~ ., block = 10, min_leaf = 3, cuts = "all")
  same(c("y", "w", "site"), "--target y --weights w --strata site", y ~ ., weights = "w", strata = "site")
  same(c("y", "w", "site"), "--target y --strata w --strata site", y ~ ., strata = c("w", "site"))
  same(c("y", "w", "site"), "--target y --strata w --strata site", y ~ . - w - site, strata = table[c("w", "site")])
  same(c("y", "subject"), "--target y --groups subject", y ~ ., groups = "subject")
  same(c("y", "subject"), "--target y --time subject", y ~ ., time = "subject")
  same("y", "--target y --independent", y ~ ., independent = TRUE)
  same(c("y", "w"), "--target y --categorical w", y ~ ., categorical = "w")
  same(c("y", "class"), "--target y --target class", cbind(y, class) ~ .)
})

test_that("a Surv target and a missing one are read as the command line reads them", {
  skip_if_not_installed("survival")
  table <- survival::lung
  table$time[3] <- NA
  expect_warning(ours <- shadowsel(survival::Surv(time, status) ~ ., table, seed = 0), "Dropped 1 of 228")
  expect_identical(figures(ours), figures(on_command_line(table, "--target time --event status")))
  expect_true(all(c("sex", "ph.ecog") %in% getSelectedAttributes(ours, withTentative = TRUE)))
})

test_that("Boruta() with the preset is the command line's classic method", {
  table <- round(planted(100), 4)
  ours <- Boruta(y ~ ., table, preset = "r", seed = 0)
  theirs <- on_command_line(table, "--target y --preset r")
  expect_identical(figures(ours), figures(theirs))
  expect_identical(fields(ours)$settings$trials, fields(theirs)$settings$trials)
})

test_that("the rough fix after a run decides as the option does within one", {
  table <- round(planted(60), 4)
  unsettled <- suppressWarnings(shadowsel(y ~ ., table, importance = "shap", trials = 4, seed = 0))
  expect_true(any(unsettled$finalDecision == "Tentative"))
  within <- on_command_line(table, "--target y --importance shap --trials 4 --rough-fix")
  expect_identical(
    as.data.frame(TentativeRoughFix(unsettled))[c("name", "decision", "rough_fixed")],
    as.data.frame(within)[c("name", "decision", "rough_fixed")]
  )
})
