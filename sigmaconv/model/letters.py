"""The signs with which an author writes moves: piece letters and glyphs."""

from sigmaconv.model.errors import OptionError

GLYPHS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!"}
"""Sigma's glyphs, by the number that they share with PGN's NAGs."""


def author_letters(letters: str) -> str:
    """`letters` in capitals, as moves have them. Raises `OptionError` unless they are five."""
    capitals = letters.upper() if isinstance(letters, str) else ""
    if not (len(capitals) == len(set(capitals)) == 5 and capitals.isalpha()):
        raise OptionError(
            "comment letters are five different ones, for king, queen, rook, bishop and knight, "
            "such as KDTLS"
        )
    return capitals
