"""Playing series of games in parallel, and keeping their rows in a run folder."""
