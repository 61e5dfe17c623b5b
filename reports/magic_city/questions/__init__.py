"""The sections and figures that answer questions about Magic City by experiment."""
