"""`tune`: the smallest change to a design that meets its targets (`docs/balancing.md`)."""
