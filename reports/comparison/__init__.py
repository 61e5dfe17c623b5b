"""What changed between two runs: their inputs, and their figures."""
