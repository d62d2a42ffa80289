# Waits for work that Rust does on a thread of its own. R stays free to hear an interrupt, and to score trials.

warn <- function(text) warning(warningCondition(text, class = "shadowsel_warning"))

# The text that the job ends in. `show` takes each event of progress, and `score` each trial that R must score.
await <- function(job, show = function(event) NULL, score = NULL) {
  force(job)
  on.exit(.Call("Job_close", job, PACKAGE = "shadowsel"))
  repeat {
    event <- .Call("Job_listen", job, PACKAGE = "shadowsel")
    switch(event$kind,
      done = return(event$text),
      progress = show(event),
      warning = warn(event$text),
      trial = .Call("Job_tell", job, score(event), PACKAGE = "shadowsel")
    )
    # R looks for an interrupt only every thousand steps, but always when it sleeps.
    Sys.sleep(0)
  }
}

describe_progress <- function(event) {
  if (is.null(event$counts)) {
    return(sprintf("Short list: %d of %d models", event$done, event$most))
  }
  counts <- paste(event$counts, c("confirmed", "tentative", "rejected"), collapse = ", ")
  sprintf("Trial %d of at most %d: %s", event$done, event$most, counts)
}

# One line that is rewritten, once a run has lasted half a second. `show(NULL)` wipes it.
progress_line <- function() {
  next_time <- Sys.time() + 0.5
  width <- 0
  function(event) {
    if (is.null(event)) {
      if (width > 0) message("\r", strrep(" ", width), "\r", appendLF = FALSE)
    } else if (Sys.time() >= next_time) {
      line <- describe_progress(event)
      width <<- max(width, nchar(line))
      next_time <<- Sys.time() + 0.1
      message("\r", formatC(line, width = -width), appendLF = FALSE)
    }
  }
}

# A message for each trial, or only for those that decide something.
progress_log <- function(every_trial) {
  last <- NULL
  function(event) {
    if (is.null(event$counts)) {
      return(invisible())
    }
    decided <- event$counts[-2]
    if (every_trial || (any(decided > 0) && !identical(decided, last))) message(describe_progress(event))
    last <<- decided
  }
}
