"""Loops that answer a question: they stop a game to alter it, or watch it closely."""
