"""What any card game can be built from."""
