"""What any section may ask of a run: its points, its named figures and its questions."""
