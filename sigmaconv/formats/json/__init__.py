"""Our own JSON, as an input."""
