"""Magic City's own part of the report."""
