"""Sigma's files, a folder for each version: bytes in, model out. `table` lists them."""
