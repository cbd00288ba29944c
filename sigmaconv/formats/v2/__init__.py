"""Sigma Chess 2 and earlier: single games."""
