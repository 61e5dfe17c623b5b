"""A sweep, a comparison or a replay from end to end."""
