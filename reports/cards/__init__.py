"""The card loop, for any game with a list of cards: values, pairs and suggested changes."""
