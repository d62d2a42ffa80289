# Plots in base graphics. The default colours are Okabe and Ito's green, yellow, red and blue.

plot.shadowsel <- function(x, colCode = c("#009E73", "#F0E442", "#D55E00", "#0072B2"), sort = TRUE,
                           whichShadow = c(TRUE, TRUE, TRUE), col = NULL, xlab = "", ylab = "Importance",
                           top = NULL, ...) {
  history <- history_of(x)
  if (!is.logical(whichShadow) || length(whichShadow) != 3 || anyNA(whichShadow)) {
    refuse("`whichShadow` must be three of TRUE or FALSE, for the best, the mean and the worst shadow")
  }
  fields <- fields_of(x)
  feature_names <- field_of(features_by_column(fields, names(x$finalDecision)), "name", NA_character_)
  place <- rank(match(feature_names, fields$ranked), ties.method = "first")
  shown <- which(c(place <= if (is.null(top)) Inf else check_count(top, "top"), whichShadow))
  scores <- lapply(shown, function(column) history[is.finite(history[, column]), column])
  if (check_switch(sort, "sort")) {
    ascending <- order(vapply(scores, stats::median, 0))
    shown <- shown[ascending]
    scores <- scores[ascending]
  }
  names(scores) <- encodeString(colnames(history)[shown])

  # A hollow box is a confirmed column that the model itself makes little use of.
  is_hollow <- is.null(col) & shown %in% which(feature_names %in% fields$below_line)
  colours <- column_colours(x, colCode, col)[shown]
  arguments <- list(col = replace(colours, is_hollow, NA), border = darker(colours), xlab = xlab, ylab = ylab)
  # A caller who styles the axis gets boxplot()'s own.
  draws_names <- !any(c("las", "xaxt", "cex.axis", "names", "horizontal", "axes", "at", "add") %in% ...names())
  if (draws_names) arguments$xaxt <- "n"
  do.call(graphics::boxplot, c(list(scores), utils::modifyList(arguments, list(...))))
  if (draws_names) draw_names(names(scores), has_title = !identical(xlab, ""))
  if (is.null(col) && sort && !"horizontal" %in% ...names()) draw_legend(colCode, any(is_hollow))
  invisible(x)
}

plotImpHistory <- function(x, colCode = c("#009E73", "#F0E442", "#D55E00", "#0072B2"), col = NULL, type = "l",
                           lty = 1, pch = 0, xlab = "Trial", ylab = "Importance", ...) {
  history <- history_of(x)
  history[!is.finite(history)] <- NA
  colours <- column_colours(x, colCode, col)
  graphics::matplot(history, col = colours, type = type, lty = lty, pch = pch, xlab = xlab, ylab = ylab, ...)
  invisible(x)
}

# For outlines, which are all that shows of a flat or narrow box.
darker <- function(colours) grDevices::adjustcolor(colours, red.f = 0.7, green.f = 0.7, blue.f = 0.7)

# One for each column of the history.
column_colours <- function(x, colCode, col) {
  if (!is.null(col)) {
    return(rep_len(col, ncol(x$ImpHistory)))
  }
  if (length(colCode) != 4) refuse("`colCode` must be four colours: confirmed, tentative, rejected and shadow")
  colCode[c(match(x$finalDecision, c("Confirmed", "Tentative", "Rejected")), 4, 4, 4)]
}

# Upright names that fit the margin as it is. Widening it would misplace whatever the caller adds afterwards.
draw_names <- function(names, has_title) {
  line <- graphics::par("csi")
  room <- if (has_title) (graphics::par("mgp")[1] - 0.7) * line else graphics::par("mai")[1] - 0.8 * line
  widths <- graphics::strwidth(names, "inches")
  size <- max(0.55, min(1, room / max(widths), 0.8 * graphics::par("pin")[1] / length(names) / line))
  # A name that is still too long loses its middle.
  half <- pmax(1, floor((nchar(names) * room / (size * widths) - 2) / 2))
  shortened <- paste0(substr(names, 1, half), "..", substring(names, nchar(names) - half + 1))
  labels <- ifelse(size * widths > 1.001 * room, shortened, names)
  graphics::axis(1, seq_along(names), labels, las = 2, cex.axis = size, mgp = c(3, 0.6, 0), tcl = -0.3)
}

draw_legend <- function(colCode, has_hollow) {
  rows <- c(1, if (has_hollow) 2, 3:5)
  graphics::legend(
    "topleft",
    legend = c("Confirmed", "Confirmed, little used by the model", "Tentative", "Rejected", "Shadow")[rows],
    fill = colCode[c(1, NA, 2:4)][rows], border = darker(colCode[c(1, 1:4)][rows]), bty = "n", cex = 0.8
  )
}
