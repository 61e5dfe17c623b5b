"""Single games that a person follows: played at the terminal, or kept for the report."""
