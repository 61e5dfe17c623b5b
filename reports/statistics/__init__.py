"""Estimates and their intervals, from tables of any size. Nothing here knows of a page."""
