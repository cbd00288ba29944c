"""The side lines that were typed into comments: a position, moves and texts in, lines out."""
