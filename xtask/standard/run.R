# Holds shadowsel to the standard analysis of each table in studies.R: what that finds beyond doubt must be accepted.
# From the repository's top folder, with SHADOWSEL_BINARY set: Rscript xtask/standard/run.R [--quick] [NAME ...]

library(survival)
source("xtask/standard/studies.R")

required_below <- 1e-5

tested_terms <- function(study) {
  labels <- labels(terms(study$tested))
  setNames(labels, vapply(labels, function(label) all.vars(str2lang(label)), ""))
}

# Standard models drop rows with gaps, so shadowsel does not get them either.
complete_rows <- function(study, columns) {
  rows <- as.data.frame(study$data)
  further <- all.vars(reformulate(c(study$slopes, study$intercepts)))
  droplevels(rows[complete.cases(rows[c(columns, further)]), ])
}

model_name <- function(study) {
  plain <- c(linear = "lm", logistic = "glm binomial", count = "glm quasipoisson", cox = "coxph", clogit = "clogit",
             ordinal = "polr")
  grouped <- c(linear = "lmer", logistic = "glmer binomial", count = "glmer poisson", cox = "coxph cluster")
  (if (is.null(study$groups)) plain else grouped)[[study$kind]]
}

fit_standard <- function(study, rows, tested) {
  if (length(study$counts)) rows <- rows[rep(seq_len(nrow(rows)), rows[[study$counts]]), ]
  rows$stratum_label <- if (length(study$strata)) interaction(rows[study$strata], drop = TRUE)
  # Counts vary more than Poisson's law allows. An effect for each row, or else quasipoisson, takes that up.
  rows$row_label <- seq_len(nrow(rows))
  intercepts <- c(study$intercepts, if (study$kind == "count") "row_label")
  strata <- if (study$kind %in% c("cox", "clogit")) "strata(stratum_label)" else "stratum_label"
  random <- c(sprintf("(%s | %s)", study$slopes, study$groups), sprintf("(1 | %s)", intercepts))
  groups <- if (study$kind == "cox") sprintf("cluster(%s)", study$groups) else random
  design <- c(labels(terms(study$adjust)), if (length(study$strata)) strata, if (length(study$groups)) groups)
  response <- switch(study$kind, cox = sprintf("Surv(%s)", toString(c(study$entry, study$target, study$event))),
                     ordinal = sprintf("ordered(%s)", study$target), study$target)
  formula <- reformulate(c("1", tested, design), str2lang(response))
  # A variance of 0 is a valid estimate, so lme4 need not remark on it.
  linear <- lme4::lmerControl("bobyqa", check.conv.singular = "ignore")
  general <- lme4::glmerControl("bobyqa", check.conv.singular = "ignore")
  switch(model_name(study),
    "lm" = lm(formula, rows),
    "glm binomial" = glm(formula, binomial, rows),
    "glm quasipoisson" = glm(formula, quasipoisson, rows),
    "lmer" = lme4::lmer(formula, rows, REML = FALSE, control = linear),
    "glmer binomial" = lme4::glmer(formula, rows, binomial, control = general),
    "glmer poisson" = lme4::glmer(formula, rows, poisson, control = general),
    "polr" = MASS::polr(formula, rows),
    "clogit" = clogit(formula, rows),
    coxph(formula, rows)
  )
}

# The p-value of each tested column's whole term, given all the others.
standard_p_values <- function(study, rows) {
  tested <- tested_terms(study)
  full <- fit_standard(study, rows, tested)
  p_value <- function(term) {
    # A clustered Cox model's likelihood ignores the clusters; only its robust variance knows of them.
    if (model_name(study) == "coxph cluster") {
      own <- full$assign[[term]]
      wald <- sum(coef(full)[own] * solve(vcov(full)[own, own], coef(full)[own]))
      return(pchisq(wald, length(own), lower.tail = FALSE))
    }
    reduced <- fit_standard(study, rows, setdiff(tested, term))
    if (model_name(study) %in% c("lm", "glm quasipoisson")) return(anova(reduced, full, test = "F")[2, "Pr(>F)"])
    freedom <- attr(logLik(full), "df") - attr(logLik(reduced), "df")
    pchisq(2 * c(logLik(full) - logLik(reduced)), freedom, lower.tail = FALSE)
  }
  p_values <- vapply(tested, p_value, 0)
  stopifnot("a standard model gave no p-value" = !anyNA(p_values))
  p_values
}

design_flags <- function(study) {
  repeated <- function(flag, values) c(rbind(rep(flag, length(values)), values))
  covariates <- all.vars(study$adjust)
  c(if (length(covariates)) c("--adjust", paste(covariates, collapse = ",")), repeated("--strata", study$strata),
    repeated("--groups", study$groups), repeated("--event", study$event), repeated("--entry", study$entry),
    repeated("--counts", study$counts))
}

# Returns the result's features, or what shadowsel said if it failed.
run_shadowsel <- function(study, rows, binary) {
  files <- c(table = tempfile(fileext = ".csv"), result = tempfile(), notes = tempfile())
  on.exit(unlink(files))
  # A CSV file has no order of levels, so grades go as numbers.
  if (study$kind == "ordinal") rows[[study$target]] <- as.integer(rows[[study$target]])
  write.csv(rows, files[["table"]], row.names = FALSE)
  # Levels such as 1, 2 and 3 would be read as numbers, so whatever the model takes as a factor is declared.
  factors <- Filter(function(term) is.factor(eval(str2lang(term), rows)),
                    c(tested_terms(study), labels(terms(study$adjust))))
  task <- c(linear = "regression", count = "regression", logistic = "classification", clogit = "classification",
            ordinal = "auto", cox = "auto")[[study$kind]]
  arguments <- c("select", files[["table"]], "--target", study$target, "--task", task, "--format", "json",
                 if (length(factors)) c("--categorical", paste(all.vars(reformulate(factors)), collapse = ",")),
                 design_flags(study))
  status <- system2(binary, shQuote(arguments), stdout = files[["result"]], stderr = files[["notes"]])
  if (status != 0) return(paste(c("status", status, readLines(files[["notes"]])), collapse = " "))
  jsonlite::fromJSON(files[["result"]])$features
}

# Prints the table's line, and returns its required and missed columns as "table column".
compare <- function(name, study, binary) {
  columns <- c(all.vars(study$tested), all.vars(study$adjust), study$strata, study$groups, study$event, study$entry,
               study$counts)
  rows <- complete_rows(study, columns)
  p_values <- standard_p_values(study, rows)
  required <- names(which(p_values < required_below))
  features <- run_shadowsel(study, rows[columns], binary)
  failed <- is.character(features)
  missed <- if (failed) required else setdiff(required, features$name[features$decision == "accepted"])
  shown <- if (failed) "error" else sprintf("%s (p %.1e, q %.2g)", missed, p_values[missed],
                                            as.numeric(features$q_value[match(missed, features$name)]))
  cells <- c(name, nrow(rows), paste(design_flags(study), collapse = " "), model_name(study), toString(required),
             toString(shown))
  cat("|", paste(cells, collapse = " | "), "|\n")
  list(required = required, missed = sprintf("%s %s", name, missed), error = if (failed) paste(name, features))
}

binary <- Sys.getenv("SHADOWSEL_BINARY")
if (!nzchar(Sys.which(binary))) stop("Set SHADOWSEL_BINARY to the shadowsel program.")
arguments <- commandArgs(trailingOnly = TRUE)
chosen <- union(if ("--quick" %in% arguments) quick_tables, setdiff(arguments, "--quick"))
if (!length(chosen)) chosen <- names(studies)
excepted_tables <- vapply(exceptions, `[[`, "", "table")
unknown <- setdiff(c(chosen, excepted_tables), names(studies))
if (length(unknown)) stop("studies.R has no table named ", toString(unknown))

# A model's warning then comes just before its table's line.
options(warn = 1)
cat("| Table | Rows | Flags | Model | Required | Missed |\n|---|--:|---|---|---|---|\n")
outcomes <- Map(compare, chosen, studies[chosen], binary)
gathered <- function(part) unlist(lapply(outcomes, `[[`, part), use.names = FALSE)
required <- gathered("required")
missed <- gathered("missed")
cat(sprintf("\n%d tables, %d required columns, %d accepted.\n", length(chosen), length(required),
            length(required) - length(missed)))

known <- exceptions[excepted_tables %in% chosen]
excepted <- vapply(known, function(entry) paste(entry[["table"]], entry[["column"]]), "")
writeLines(sprintf("- Exception, %s: %s", excepted, vapply(known, `[[`, "", "cause")))
problems <- c(sprintf("Missed, and not an exception: %s", setdiff(missed, excepted)),
              sprintf("An exception, but no longer missed: %s", setdiff(excepted, missed)),
              sprintf("shadowsel failed: %s", gathered("error")))
writeLines(problems, stderr())
quit(status = as.integer(length(problems) > 0))
