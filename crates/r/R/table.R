# A data frame, a matrix or a sparse matrix, read a column at a time so that it is never copied whole.

# Its `names`, its number of `rows`, a function for a column's `values`, and one to `read` a column for Rust.
as_table <- function(x, argument = "x") {
  if (inherits(x, "Matrix")) {
    loadNamespace("Matrix")
    x <- Reduce(methods::as, c("dMatrix", "generalMatrix", "CsparseMatrix"), x)
  }
  if (!is.data.frame(x) && !is.matrix(x) && !inherits(x, "dgCMatrix")) {
    refuse("`", argument, "` must be a data frame, a matrix or a Matrix, not ", listed(class(x)[1]))
  }
  names <- colnames(x)
  if (is.null(names)) names <- character(ncol(x))
  is_unnamed <- is.na(names) | !nzchar(names)
  names[is_unnamed] <- paste0("X", which(is_unnamed))
  names <- as_utf8(names, paste0("a column name of `", argument, "`"))
  unique_names <- make.unique(names)
  renamed <- unique_names[unique_names != names]
  names <- unique_names
  values <- function(index) if (is.data.frame(x)) .subset2(x, index) else unname(x[, index])
  read <- function(index) {
    if (!inherits(x, "dgCMatrix")) {
      return(read_column(values(index), names[index]))
    }
    stored <- seq.int(x@p[index] + 1, length.out = x@p[index + 1] - x@p[index])
    list(name = names[index], kind = "sparse", rows = x@i[stored], values = x@x[stored])
  }
  list(names = names, rows = nrow(x), values = values, read = read, renamed = renamed)
}

# The table, after a warning of any names that it changed.
noted <- function(table) {
  if (length(table$renamed) > 0) {
    warn(paste0("Some columns share a name, so the later ones are called ", listed(table$renamed), "."))
  }
  table
}

# The names of the columns that an argument gives by name, by position or as a mask.
columns_named <- function(table, columns, argument) {
  if (is.null(columns) || is.character(columns) || is.factor(columns)) {
    columns <- as_utf8(as.character(columns), paste0("`", argument, "`"))
    unknown <- setdiff(columns, table$names)
    if (length(unknown) > 0) refuse("`", argument, "` names ", listed(unknown), ", which the table does not have")
    return(columns)
  }
  is_mask <- is.logical(columns) && length(columns) == length(table$names) && !anyNA(columns)
  if (!is_mask && !(is.numeric(columns) && all(columns %in% seq_along(table$names)))) {
    refuse("`", argument, "` must be names of columns, their positions, or TRUE or FALSE for each")
  }
  table$names[columns]
}
