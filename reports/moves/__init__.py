"""What each kind of move is worth, in any game; and each card, where moves name a sheet's rows."""
