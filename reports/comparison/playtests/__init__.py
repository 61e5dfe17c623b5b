"""Games that people played, beside the simulated ones (`docs/playtests.md`)."""
