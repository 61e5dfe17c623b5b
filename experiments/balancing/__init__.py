"""Meeting design targets: `check` and `tune` (`docs/balancing.md`)."""
