"""Questions: experiments beside the plain games, each with a table of its own."""
