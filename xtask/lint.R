# Lints all R code, from the repository's top folder.

# lintr looks up a name in the installed package or else here, and the lints come before any build.
sources <- c(list.files("crates/r/R", full.names = TRUE), "crates/r/tests/testthat/helper-tables.R")
for (file in sources) source(file)

options(lintr.linter_file = normalizePath("crates/r/.lintr"))
lints <- lapply(c("crates/r", "benches", "xtask"), lintr::lint_dir, pattern = "[.]R$")
for (found in Filter(length, lints)) print(found)
quit(status = as.integer(any(lengths(lints) > 0)))
