# Runs a package's Boruta() at its defaults, and prints JSON. Arguments: PACKAGE TABLE THREADS SEED [TRIALS].
package <- commandArgs(trailingOnly = TRUE)[1]
arguments <- commandArgs(trailingOnly = TRUE)[-1]
library(package, character.only = TRUE)

table <- read.csv(arguments[1], check.names = FALSE, colClasses = "numeric")
trials <- if (length(arguments) > 3) as.integer(arguments[4]) else 100
target <- if ("event" %in% names(table)) survival::Surv(table$y, table$event) else factor(table$y)
features <- table[setdiff(names(table), c("event", "y"))]
set.seed(as.integer(arguments[3]))
time <- system.time(
  result <- Boruta(features, target, maxRuns = trials, num.threads = as.integer(arguments[2]))
)
accepted <- paste(sprintf('"%s"', getSelectedAttributes(result)), collapse = ", ")
cat(sprintf(
  '{"accepted": [%s], "fit_seconds": %f, "version": "%s"}\n',
  accepted, time[["elapsed"]], format(packageVersion(package))
))
