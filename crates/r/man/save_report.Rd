\name{save_report}
\alias{save_report}
\title{Write the HTML report}
\description{
One file that makes no network request and holds no row of the data. Given the table again, it adds cross-validated
scores, and a chart of how each confirmed column acts.
}
\usage{
save_report(x, file, data = NULL, y = NULL, ...)
}
\arguments{
  \item{x}{A result of \code{\link{shadowsel}} or \code{\link{Boruta}}.}
  \item{file}{The file to write. An old one stays whole until the new one is.}
  \item{data}{The table that was selected from. The report of another table opens with a warning.}
  \item{y}{The target, unless the selection had a formula.}
  \item{...}{\code{threads}, and any of \code{weights}, \code{groups}, \code{strata} and \code{event} that the
    selection was given as values.}
}
\value{\code{file}, invisibly.}
\examples{
result <- shadowsel(mpg ~ ., mtcars, threads = 2)
save_report(result, tempfile(fileext = ".html"), mtcars, threads = 2)
}
