"""The figures and sections that every game has."""
