"""A user's text files and spreadsheets, and the errors that tell of them."""
