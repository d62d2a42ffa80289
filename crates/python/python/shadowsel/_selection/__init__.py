"""`BorutaSelector` and its parts. The native `Run` makes every decision; a scorer only scores a trial."""
