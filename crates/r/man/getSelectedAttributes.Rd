\name{getSelectedAttributes}
\alias{getSelectedAttributes}
\alias{getConfirmedFormula}
\alias{getNonRejectedFormula}
\title{The selected columns, as names or as a formula}
\description{
The confirmed and the kept columns, in the table's order. After a selection with \code{top}, its short list stands in
for the confirmed. The formulas need a selection that was given one.
}
\usage{
getSelectedAttributes(x, withTentative = FALSE)

getConfirmedFormula(x)

getNonRejectedFormula(x)
}
\arguments{
  \item{x}{A result of \code{\link{shadowsel}} or \code{\link{Boruta}}.}
  \item{withTentative}{Whether to add the tentative columns, as \code{getNonRejectedFormula()} does.}
}
\value{A character vector, or a formula. Without any column, the formula's right side is \code{1}.}
\examples{
result <- shadowsel(mpg ~ ., mtcars, top = 3, threads = 2)
getSelectedAttributes(result)
lm(getConfirmedFormula(result), mtcars)
}
