\name{Boruta}
\alias{Boruta}
\alias{Boruta.default}
\alias{Boruta.formula}
\title{Run a script that was written for the package Boruta}
\description{
Takes the arguments of that package's \code{Boruta()}, and runs \code{\link{shadowsel}} with its default evidence.
Give \code{preset = "r"} for the classic method: permutation importance in a forest of 500 trees.
}
\usage{
Boruta(x, ...)

\method{Boruta}{default}(x, y, pValue = 0.01, mcAdj = TRUE, maxRuns = 100, doTrace = 0,
  holdHistory = TRUE, getImp = NULL, ...)

\method{Boruta}{formula}(formula, data = NULL, pValue = 0.01, mcAdj = TRUE, maxRuns = 100,
  doTrace = 0, holdHistory = TRUE, getImp = NULL, ...)
}
\arguments{
  \item{x, y, formula, data}{As for \code{\link{shadowsel}}, except that a numeric target is always a quantity.}
  \item{pValue}{The level of the tests of hits, which \code{shadowsel()} calls \code{alpha}. Below 0.05, it is also the
    highest q-value that is confirmed.}
  \item{mcAdj}{Whether those tests have Bonferroni's correction.}
  \item{maxRuns}{The most trials. With fewer than 20, the result has no error rate.}
  \item{doTrace}{1 gives a message when columns are decided, and 2 or more one after every trial.}
  \item{holdHistory}{\code{FALSE} leaves out \code{ImpHistory}, and so the plots and \code{attStats()}.}
  \item{getImp}{Your own \code{function(x, y, ...)}, which gives a score for each column of \code{x}. See below.}
  \item{...}{Any role or option of \code{\link{shadowsel}}, and ranger's \code{num.trees} (or \code{ntree}),
    \code{num.threads}, \code{max.depth}, \code{min.bucket} and \code{case.weights}. An argument that only ranger has,
    such as \code{class.weights}, makes ranger score the classic contest, with a warning. With your own
    \code{getImp}, all but \code{seed}, \code{preset} and \code{checkpoint} go to that function.}
}
\section{Your own importance}{
The function gets a data frame of the columns not yet rejected and of their shadows, named \code{shadow1},
\code{shadow2} and so on. The columns keep their types, and their order changes in each trial. It must give one number
for each, in that order or by name. Higher is better, and \code{NA} counts as 0, with a warning. Each trial sets its
own seed first, and R's generator is restored afterwards. This is the classic contest, which has no error rate.
The original's own are \link[=getImpRfZ]{here too}.
}
\value{
As for \code{\link{shadowsel}}. With the default evidence, \code{ImpHistory} is rescaled to resemble the original's
Z-scores: the average shadow has 0 and the best 2.5.
}
\references{
Kursa, M. B. and Rudnicki, W. R. (2010). Feature selection with the Boruta package. \emph{Journal of Statistical
Software}, 36(11), 1--13.
}
\examples{
set.seed(1)
flowers <- cbind(iris, noise = rnorm(150), more_noise = runif(150))
Boruta(Species ~ ., data = flowers, num.threads = 2)
Boruta(Species ~ ., data = flowers, preset = "r", num.threads = 2)

correlation <- function(x, y, ...) abs(cor(x, y, ...))[, 1]
Boruta(mtcars[-1], mtcars$mpg, getImp = correlation, method = "spearman")
}
