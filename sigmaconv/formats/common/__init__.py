"""What the readers of all versions share."""
