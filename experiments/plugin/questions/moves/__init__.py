"""What each kind of move is worth, in any game (`docs/card-values.md`)."""
