"""PGN: games, opening libraries, and the syntax that they share."""
