# What tells how long a lung cancer patient survives? Written for the package Boruta, but for the next line.
library(shadowsel)
library(survival)

set.seed(3)
result <- Boruta(Surv(time, status) ~ ., data = veteran, maxRuns = 30, num.threads = 2)
print(result)
plot(result)
print(coxph(getNonRejectedFormula(result), data = veteran))
selected <- getSelectedAttributes(result)
