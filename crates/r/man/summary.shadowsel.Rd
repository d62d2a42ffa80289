\name{summary.shadowsel}
\alias{summary.shadowsel}
\alias{print.summary.shadowsel}
\alias{print.shadowsel}
\alias{as.data.frame.shadowsel}
\alias{attStats}
\title{A result's figures}
\description{
\code{print()} gives the verdict and the first names of each decision. \code{summary()} gives the ranked table with its
notes, as the command line prints it, and a paragraph for the methods of a paper. \code{as.data.frame()} and \code{attStats()} give the figures.
}
\usage{
\method{print}{shadowsel}(x, ...)

\method{summary}{shadowsel}(object, ...)

\method{as.data.frame}{shadowsel}(x, row.names = NULL, optional = FALSE, ...)

attStats(x)
}
\arguments{
  \item{x, object}{A result of \code{\link{shadowsel}} or \code{\link{Boruta}}.}
  \item{row.names}{Names for the rows, if you want any.}
  \item{optional, ...}{Not used.}
}
\value{
\code{as.data.frame()} has a row for each tested column or set, the best first, and the columns of the command
line's CSV. A figure that was not measured is \code{NA}.
\item{name, decision}{The decision is \code{"accepted"} (Boruta's \code{Confirmed}), \code{"tentative"} or
  \code{"rejected"}.}
\item{reason}{Why it is not accepted: \code{"hits"}, \code{"q-value"}, \code{"dependence"}, \code{"constant"} or
  \code{"constant-within-strata"}.}
\item{q_value}{The share of noise to expect in a list of this column and all surer ones.}
\item{found_by, partner}{The evidence that found it: \code{model}, \code{alone}, \code{residual}, \code{spread},
\code{pair} or \code{triple};
  and the other column of a pair.}
\item{direction, marks, level, target}{Which way it acts, and of which class, level and target that speaks.}
\item{effect_low, effect_high, effect_missing}{The target's mean, share or event rate where the column is low, high and
  missing.}
\item{observed, through}{The rows in which it has a value, and whether it acts through its \code{"values"}, through being
  \code{"missing"}, or \code{"both"}.}
\item{hits, trials, median_importance}{The trials in which it beat the shadows, those that it took part in, and the
  median of the model's scores.}
\item{hit_p_value, adjusted_p_value}{The first is no error rate. The second is that of \code{strict = TRUE}.}
\item{stability, rough_fixed}{The share of half-samples that accepted it; whether the rough fix decided it.}
\item{correlated_group, short_list}{Its group of columns that stand in for one another, and its place in the short list.}

\code{attStats()} has a row for each column, in the table's order: \code{meanImp}, \code{medianImp}, \code{minImp},
\code{maxImp}, \code{normHits} and \code{decision}. \code{normHits} is the share of the run's trials in which the column
earned a hit, on any kind of evidence.
}
\examples{
set.seed(1)
flowers <- cbind(iris, noise = rnorm(150), more_noise = runif(150))
result <- shadowsel(Species ~ ., flowers, threads = 2)
summary(result)
as.data.frame(result)[c("name", "decision", "q_value")]
attStats(result)
}
