# Prints the columns that a recipe's step keeps. The arguments: a table, the options, and the step's two own.

library(shadowsel)
given <- commandArgs(trailingOnly = TRUE)
table <- read.csv(given[1])
options <- eval(str2lang(paste0("list(", given[2], ")")))
tentative <- as.logical(given[3])
fewest <- as.integer(given[4])

recipe <- step_shadowsel(
  recipes::recipe(y ~ ., table), recipes::all_predictors(),
  options = options, include_tentative = tentative, min_features = fewest
)
trained <- recipes::prep(recipe)
kept <- setdiff(names(recipes::bake(trained, NULL)), "y")
stopifnot(fewest > 0 || identical(kept, getSelectedAttributes(trained$steps[[1]]$result, tentative)))
cat(kept)
