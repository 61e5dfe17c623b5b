"""The sections that any game has without a question being asked."""
