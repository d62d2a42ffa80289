"""What a run needs from Python: the table, the options, and the user's estimator."""
