\name{srx}
\docType{data}
\alias{srx}
\title{A table in which the target is the exclusive or of two columns}
\description{
Every combination of five flags. \code{Y} is true where \code{A} and \code{B} differ, and \code{N1} to \code{N3} have no
bearing on it. \code{AoB}, \code{AnB} and \code{nA} are \code{A} or \code{B}, \code{A} and \code{B}, and not \code{A}.
}
\usage{data(srx)}
\format{A data frame of 32 rows and 9 factors.}
\source{Worked out from its definition by Miron Kursa, in the package Boruta.}
