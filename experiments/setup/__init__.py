"""From an experiment file to checked points."""
