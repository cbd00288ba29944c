"""Sigma Chess 5 and 6: single games and collections, of the same records."""
