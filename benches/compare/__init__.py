"""The scoreboard behind `cargo xtask compare`. Only the programs in `peers` need more than Python itself."""
