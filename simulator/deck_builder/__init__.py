"""A deck-builder that is made of a sheet and a few rule values."""
