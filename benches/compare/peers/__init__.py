"""Programs that each run one other tool in a process of its own, and print JSON on their last line."""
