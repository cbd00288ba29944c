"""The signs with which an author judges a move."""

GLYPHS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!"}
"""Sigma's glyphs, by the number that they share with PGN's NAGs."""

NAGS = {glyph: nag for nag, glyph in GLYPHS.items()}
FIGURINES = "♔♕♖♗♘"
