"""Sigma Chess 5 and 6. Read `schema`, `files` and `record` first; `repair` is for damage."""
