\name{getImpRfZ}
\alias{getImpRfZ}
\alias{getImpRfGini}
\alias{getImpRfRaw}
\alias{getImpExtraZ}
\alias{getImpExtraGini}
\alias{getImpExtraRaw}
\alias{getImpLegacyRfZ}
\alias{getImpLegacyRfGini}
\alias{getImpLegacyRfRaw}
\alias{getImpFerns}
\alias{getImpXgboost}
\alias{imputeTransdapter}
\alias{decohereTransdapter}
\alias{conditionalTransdapter}
\title{The sources of importance of the package Boruta}
\description{
As the \code{getImp} of \code{\link{Boruta}}, \code{getImpRfZ}, \code{getImpRfGini}, \code{getImpExtraZ} and
\code{getImpExtraGini} run the classic method on the built-in forest or extra trees. In any other use, these names call
the original package's function of the same name, and say so if it is not installed.
}
\usage{
getImpRfZ(x, y, ...)
getImpRfGini(x, y, ...)
getImpRfRaw(x, y, ...)
getImpExtraZ(x, y, ...)
getImpExtraGini(x, y, ...)
getImpExtraRaw(x, y, ...)
getImpLegacyRfZ(x, y, ...)
getImpLegacyRfGini(x, y, ...)
getImpLegacyRfRaw(x, y, ...)
getImpFerns(x, y, ...)
getImpXgboost(x, y, ...)

imputeTransdapter(adapter = getImpRfZ)
decohereTransdapter(adapter = getImpRfZ)
conditionalTransdapter(groups, adapter = getImpRfZ)
}
\arguments{
  \item{x, y}{The columns and the target.}
  \item{...}{Arguments of the model.}
  \item{adapter}{A source of importance to wrap.}
  \item{groups}{A factor, within whose levels importance is measured.}
}
\value{A score for each column or, from a wrapper, a function that gives those.}
\examples{
Boruta(Species ~ ., data = iris, getImp = getImpExtraGini, num.threads = 2)
}
