"""The sections and figures that answer questions about Lost Cities by experiment."""
