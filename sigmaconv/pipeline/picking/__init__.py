"""Which games are written, and in what order."""
