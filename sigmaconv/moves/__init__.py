"""Chess: packed bits to legal moves and back, set-up positions, and following checked moves."""
