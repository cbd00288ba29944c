"""The letters with which an author writes the pieces."""

from sigmaconv.model.errors import OptionError


def author_letters(letters: str) -> str:
    """`letters` in capitals, as moves have them. Raises `OptionError` unless they are five."""
    capitals = letters.upper() if isinstance(letters, str) else ""
    if not (len(capitals) == len(set(capitals)) == 5 and capitals.isalpha()):
        raise OptionError(
            "comment letters are five different ones, for king, queen, rook, bishop and knight, "
            "such as KDTLS"
        )
    return capitals
