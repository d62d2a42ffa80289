# Which frequency bands tell a mine from a rock? Written for the package Boruta, but for the next line.
library(shadowsel)

data(Sonar, package = "mlbench")
set.seed(2)
result <- Boruta(Sonar[1:60], Sonar$Class, maxRuns = 40, pValue = 0.01, mcAdj = TRUE)
print(result)
plot(result, sort = FALSE, las = 2, cex.axis = 0.6, main = "Sonar")
plotImpHistory(result)

figures <- attStats(result)
plot(normHits ~ meanImp, data = figures, col = figures$decision)
print(head(figures[order(-figures$meanImp), ]))
selected <- getSelectedAttributes(result, withTentative = FALSE)
