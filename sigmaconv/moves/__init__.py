"""Chess: packed bits to legal moves and back, and set-up positions."""
