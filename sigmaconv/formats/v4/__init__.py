"""Sigma Chess 3 and 4: single games and collections, of the same records."""
