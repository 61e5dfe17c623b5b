"""The run folder: its manifest, its parts and their tables."""
