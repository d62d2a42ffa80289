# Which measurements tell of the day's ozone reading? Written for the package Boruta, but for the next line.
library(shadowsel)

data(Ozone, package = "mlbench")
days <- na.omit(Ozone)
set.seed(1)
result <- Boruta(V4 ~ ., data = days, doTrace = 2, ntree = 500)
print(result)

# Boxes, with the names drawn by hand.
plot(result, xlab = "", xaxt = "n")
medians <- apply(result$ImpHistory, 2, function(scores) median(scores[is.finite(scores)]))
axis(1, at = seq_along(medians), labels = names(sort(medians)), las = 2, cex.axis = 0.7)

if (any(result$finalDecision == "Tentative")) result <- TentativeRoughFix(result)
print(attStats(result))
print(getConfirmedFormula(result))
selected <- getSelectedAttributes(result)
