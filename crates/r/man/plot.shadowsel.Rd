\name{plot.shadowsel}
\alias{plot.shadowsel}
\alias{plotImpHistory}
\title{Plot the scores of each column}
\description{
\code{plot()} draws a box of each column's scores over the trials, beside those of the best, the mean and the worst
shadow. \code{plotImpHistory()} draws a line for each.

These are the model's scores alone. A hollow box is a column that was confirmed on other evidence, or by its q-value,
though the model makes little use of it. Long names lose their middle, unless \code{par(mar = )} gives them room.
}
\usage{
\method{plot}{shadowsel}(x, colCode = c("#009E73", "#F0E442", "#D55E00", "#0072B2"), sort = TRUE,
  whichShadow = c(TRUE, TRUE, TRUE), col = NULL, xlab = "", ylab = "Importance",
  top = NULL, ...)

plotImpHistory(x, colCode = c("#009E73", "#F0E442", "#D55E00", "#0072B2"), col = NULL,
  type = "l", lty = 1, pch = 0, xlab = "Trial", ylab = "Importance", ...)
}
\arguments{
  \item{x}{A result of \code{\link{shadowsel}} or \code{\link{Boruta}}.}
  \item{colCode}{The colours of confirmed, tentative and rejected columns, and of shadows.}
  \item{sort}{Whether boxes go by their medians, or in the table's order.}
  \item{whichShadow}{Whether to draw the best, the mean and the worst shadow.}
  \item{col}{A colour for each column of \code{x$ImpHistory}, in place of \code{colCode}.}
  \item{top}{Draws only this many of the best columns.}
  \item{xlab, ylab, type, lty, pch, ...}{Go to \code{\link[graphics]{boxplot}} or \code{\link[graphics]{matplot}}.}
}
\value{\code{x}, invisibly.}
\examples{
set.seed(1)
flowers <- cbind(iris, noise = rnorm(150), more_noise = runif(150))
result <- shadowsel(Species ~ ., flowers, threads = 2)
plot(result)
plotImpHistory(result)
}
