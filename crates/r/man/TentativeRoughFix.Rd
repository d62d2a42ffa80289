\name{TentativeRoughFix}
\alias{TentativeRoughFix}
\title{Settle the tentative columns without a test}
\description{
Confirms a tentative column if its median score is above the median of the best shadow's, or if the scans gave it hits
in most trials and its q-value did not hold it back. It rejects the others. This is a guess, so the list then has no error rate, and a result of \code{fdr} or
\code{strict} is refused.
}
\usage{
TentativeRoughFix(x, averageOver = Inf)
}
\arguments{
  \item{x}{A result of \code{\link{shadowsel}} or \code{\link{Boruta}}.}
  \item{averageOver}{How many of the last trials count. By default, all do.}
}
\value{The result with nothing tentative. Its \code{originalDecision} holds the decisions from before.}
\examples{
set.seed(1)
unsettled <- Boruta(mpg ~ ., mtcars, preset = "r", maxRuns = 12, num.threads = 2)
unsettled$finalDecision
TentativeRoughFix(unsettled)$finalDecision
}
