"""Opening libraries, which are graphs of positions and not games."""
