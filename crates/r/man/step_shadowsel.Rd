\name{step_shadowsel}
\alias{step_shadowsel}
\title{Select columns in a recipe}
\description{
A step for the package recipes, which removes the columns that \code{\link{shadowsel}} does not confirm. Within a
workflow each resample selects afresh, so its score is honest. Case weights count.
}
\usage{
step_shadowsel(recipe, ..., outcome = NULL, options = list(), include_tentative = FALSE,
  min_features = 0, role = NA, skip = FALSE, id = recipes::rand_id("shadowsel"))
}
\arguments{
  \item{recipe}{A recipe.}
  \item{...}{Selectors of the columns to test, such as \code{all_predictors()}.}
  \item{outcome}{The name of the target. By default, the recipe's outcomes.}
  \item{options}{A list of roles and options of \code{\link{shadowsel}}. Give a role as the name of a column.}
  \item{include_tentative}{Whether tentative columns stay.}
  \item{min_features}{The best of the rest fill the selection up to this many columns, kept ones included.}
  \item{role, skip, id}{As for any step.}
}
\value{
The recipe with the step added. Once it is prepared, \code{tidy()} lists the columns that the step removes, and the
step's \code{result} is the selection.
}
\examples{
if (requireNamespace("recipes", quietly = TRUE)) {
  set.seed(1)
  flowers <- cbind(iris, noise = rnorm(150))
  steps <- recipes::recipe(Species ~ ., flowers) |>
    step_shadowsel(recipes::all_predictors(), options = list(threads = 2))
  recipes::bake(recipes::prep(steps), flowers)
}
}
