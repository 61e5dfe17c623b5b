"""`learned`, for every game: a small network, and the self-play that trains it."""
