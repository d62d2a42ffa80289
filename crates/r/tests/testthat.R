library(testthat)
library(shadowsel)

test_check("shadowsel")
