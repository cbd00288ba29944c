"""Bytes in, model out. `sigmaconv.detection` picks the reader for a file."""
