# The original's sources of importance, and its wrappers of them.

# The original's own function, for what is no part of this package.
from_original <- function(name, advice = "") {
  if (!requireNamespace("Boruta", quietly = TRUE)) {
    refuse(name, "() needs the original package here; run install.packages(\"Boruta\")", advice)
  }
  getExportedValue("Boruta", name)
}

# As `getImp`, one with `built_in` options runs on the built-in forest. Called by itself, it is the original's.
adapter <- function(name, description, built_in = NULL) {
  force(name)
  scores <- function(x, y, ...) from_original(name, ", or leave `getImp` out")(x, y, ...)
  structure(scores, comment = description, built_in = built_in)
}

getImpRfZ <- adapter("getImpRfZ", "ranger's permutation Z-scores", list(preset = "r"))
getImpRfGini <- adapter("getImpRfGini", "ranger's impurity", list(preset = "r", importance = "gain"))
getImpRfRaw <- adapter("getImpRfRaw", "ranger's permutation importance")
getImpExtraZ <- adapter(
  "getImpExtraZ", "permutation Z-scores in ranger's extra trees", list(preset = "r", learner = "extra-trees")
)
getImpExtraGini <- adapter(
  "getImpExtraGini", "impurity in ranger's extra trees",
  list(preset = "r", learner = "extra-trees", importance = "gain")
)
getImpExtraRaw <- adapter("getImpExtraRaw", "permutation importance in ranger's extra trees")
getImpLegacyRfZ <- adapter("getImpLegacyRfZ", "randomForest's permutation Z-scores")
getImpLegacyRfGini <- adapter("getImpLegacyRfGini", "randomForest's impurity")
getImpLegacyRfRaw <- adapter("getImpLegacyRfRaw", "randomForest's permutation importance")
getImpFerns <- adapter("getImpFerns", "random ferns")
getImpXgboost <- adapter("getImpXgboost", "XGBoost's gain")

imputeTransdapter <- function(adapter = getImpRfZ) {
  from_original("imputeTransdapter", ", or leave `getImp` out, since missing values need no filling")(adapter)
}

decohereTransdapter <- function(adapter = getImpRfZ) from_original("decohereTransdapter")(adapter)

conditionalTransdapter <- function(groups, adapter = getImpRfZ) {
  from_original("conditionalTransdapter", ", or give the groups as `strata`")(groups, adapter)
}

# A result that the original made.
is_originals <- function(x) inherits(x, "Boruta") && !inherits(x, "shadowsel")
