"""The sections and figures that answer questions about any game by experiment."""
