"""A copy of a designer's own file, with some of a list's cells changed and all else as it was."""
