"""The signs with which an author judges a move, and those for the pieces."""

GLYPHS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!"}
"""Sigma's glyphs, by the number that they share with PGN's NAGs."""

NAGS = {glyph: nag for nag, glyph in GLYPHS.items()}
ENGLISH, FIGURINES = "KQRBN", "♔♕♖♗♘"
