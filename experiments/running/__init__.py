"""Playing a series of games in parallel, part by part."""
