\name{shadowsel}
\alias{shadowsel}
\alias{shadowsel-package}
\alias{shadowsel.default}
\alias{shadowsel.formula}
\title{Find the columns of a table that matter}
\description{
In each trial, shadowsel adds shuffled copies of the columns, called shadows, fits a model and scores every
column. A column is confirmed if it beats the shadows far more often than not, and its q-value is at most 0.05.
About 5\% of the confirmed columns, or fewer, are then noise. That rate is measured, not proved.
}
\usage{
shadowsel(x, ...)

\method{shadowsel}{default}(x, y, ...)

\method{shadowsel}{formula}(formula, data = NULL, ...)
}
\arguments{
  \item{x}{A data frame, a tibble, a matrix or a \code{Matrix}. Nothing needs encoding or filling.}
  \item{y}{The target: a factor, text, logicals, numbers, a right-censored \code{Surv}, or a data frame of several
    targets. It may hold no \code{NA}.}
  \item{formula}{Such as \code{y ~ .}, \code{y ~ . - id}, \code{log(y) ~ a + b}, \code{Surv(time, status) ~ .} or
    \code{cbind(y1, y2) ~ .}. Rows without a target are dropped, with a warning.}
  \item{data}{The data frame that holds the formula's columns.}
  \item{...}{Roles and options, by the names below.}
}
\section{Roles}{
\describe{
  \item{\code{task}}{\code{"classification"} or \code{"regression"}. By default, a numeric target with two values, or
    with up to ten whole ones, is classes.}
  \item{\code{keep}}{Columns that are in every model and never tested. These four take names, positions or a mask.}
  \item{\code{adjust}}{Covariates. They are kept, and a column is confirmed only for what it adds to them.
    Rows that lack one are left out.}
  \item{\code{categorical}}{Columns of numbers that are labels.}
  \item{\code{drop}}{Columns to leave out.}
  \item{\code{weights}}{Sampling weights. These seven take a value for each row, or the name of a column.}
  \item{\code{counts}}{How many independent rows each row stands for, as in a contingency table.}
  \item{\code{groups}}{Subjects with repeated measures.}
  \item{\code{strata}}{Batches or sites. Several names, or a data frame, give a stratum for each combination.}
  \item{\code{time}}{When each row was observed: dates or numbers, in any order and with ties.}
  \item{\code{event}}{Makes \code{y} a survival time, and says whether each ended in the event.}
  \item{\code{entry}}{With \code{event}, when each row came under observation. \code{Surv(start, stop, event)} gives both.}
  \item{\code{event_value}}{The value of \code{event}, or the state of a \code{Surv}, that is the event.}
  \item{\code{block}}{Rows are in time order, and runs of this many move together.}
  \item{\code{sets}}{A named list of columns that are tested as one, such as pathways.}
}
}
\section{Options}{
These are the flags of the command line, with underscores for dashes.
\describe{
  \item{\code{seed}}{The same seed gives the same result as on the command line and in Python. By default it is drawn
    from R's generator, so \code{set.seed()} fixes it.}
  \item{\code{threads}}{By default, one for each core. It never changes the result.}
  \item{\code{fdr}}{Confirm every column whose q-value is at most this.}
  \item{\code{strict}}{\code{TRUE} holds the chance of any false confirmation to \code{alpha}.}
  \item{\code{independent}}{\code{TRUE} says that the rows are independent. By default they are examined for copies,
    synthetic rows, subjects and order, and a column that passes only by those is tentative.}
  \item{\code{trials}, \code{alpha}}{The most trials (100), and the level of each test (0.05).}
  \item{\code{percentile}, \code{correction}, \code{min_shadows}}{The percentile of the shadows that a hit must beat
    (100); \code{"bonferroni"}, \code{"two-step"} or \code{"none"}; the fewest shadows in a trial.}
  \item{\code{rough_fix}, \code{patience}}{Settle tentative columns without a test; stop after this many trials that
    decide nothing.}
  \item{\code{minimal}, \code{top}, \code{score}}{Find the shortest list that predicts about as well as all confirmed
    columns, or the best of this length, by \code{"log-loss"}, \code{"auc"}, \code{"accuracy"}, \code{"rmse"},
    \code{"average-precision"}, \code{"r2"}, \code{"mae"} or \code{"c-index"}.}
  \item{\code{signals}}{Also find the separate signals among the confirmed columns.}
  \item{\code{repeats}}{Repeat the selection on this many half-samples, to measure its stability.}
  \item{\code{preset}}{\code{"r"}, \code{"borutapy"}, \code{"borutashap"} or \code{"borutashap-train"}:
    that tool's method.}
  \item{\code{importance}}{\code{"shap"}, \code{"oob-shap"}, \code{"gain"}, \code{"split-count"},
    \code{"permutation"}, or a function as \code{getImp} of \code{\link{Boruta}}. Each runs Boruta's classic contest,
    which has no error rate unless you give \code{fdr} or \code{strict}.}
  \item{\code{learner}}{\code{"forest"}, \code{"extra-trees"}, \code{"tree"} or \code{"boosting"}.}
  \item{\code{trees}, \code{max_depth}, \code{min_leaf}, \code{cuts}, \code{mtry}, \code{tree_rows}, \code{sample}}{The
    size of each trial's model, and the rows that it explains. By default they follow the table's shape.}
  \item{\code{checkpoint}}{A file that records each trial. The same call, with the same seed, carries on from it.}
  \item{\code{progress}}{Whether to show a line of progress. By default it shows in an interactive session.}
}
}
\value{
A list of the classes \code{shadowsel} and \code{Boruta}, which holds no rows of data and can be saved with
\code{saveRDS()}.
\item{finalDecision}{A factor of \code{Tentative}, \code{Confirmed} and \code{Rejected}, named by the columns. A kept
  column is confirmed, and one that could not be tested is rejected. With sets, a column has the decision of its best
  set. Columns that are dropped, or only have a role, are absent.}
\item{ImpHistory}{The model's scores, with a row for each trial and \code{-Inf} where a column took no part. One that
  could not be tested has a 0 in the first row. The last three columns are \code{shadowMax}, \code{shadowMean} and \code{shadowMin}.}
\item{signals}{With \code{signals = TRUE}, a data frame of each signal's \code{lead}, the \code{p_value} of what that adds
  to the other leads, and a list of the \code{stand_ins} that the data cannot tell from it.}
\item{json}{The whole result, as \code{shadowsel select --save} writes it.}
\item{timeTaken, impSource, call}{The time, how the columns were scored, and the call.}
}
\seealso{
\code{\link{getSelectedAttributes}}, \code{\link{summary.shadowsel}}, \code{\link{plot.shadowsel}},
\code{\link{save_report}}, \code{\link{step_shadowsel}}
}
\examples{
set.seed(1)
flowers <- cbind(iris, noise = rnorm(150), more_noise = runif(150))
result <- shadowsel(Species ~ ., flowers, threads = 2)
result
getSelectedAttributes(result)

# The two columns that predict best together.
shadowsel(mtcars[-1], mtcars$mpg, top = 2, threads = 2)

if (requireNamespace("survival", quietly = TRUE)) {
  shadowsel(survival::Surv(time, status) ~ ., survival::veteran, adjust = "age", threads = 2)
}
}
