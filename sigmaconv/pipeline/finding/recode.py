"""Text in another script. The readers take each byte for MacRoman, which keeps them all apart."""

import codecs
import string
from dataclasses import replace
from typing import Any, TypeVar

from sigmaconv.formats.common.fields import ENCODING
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import OptionError
from sigmaconv.model.game import (
    HEADER_TEXTS,
    TEXT_TAGS,
    Game,
    Header,
    Move,
    in_game,
    mark_validated,
)
from sigmaconv.model.library import Library, Position, Unreached
from sigmaconv.model.problems import Problem, cause_of, loss

_ASCII = string.ascii_letters + string.digits + " []():!?\n"

Value = TypeVar("Value", Header, Game, Move, Library, Position, Unreached)


def checked_codec(name: str) -> str:
    """The codec's usual name. It must keep ASCII as it is, like every script of the Mac."""
    try:
        if _ASCII.encode().decode(name) == _ASCII:
            return codecs.lookup(name).name
    except (LookupError, TypeError, ValueError):
        pass
    advice = "try mac_cyrillic, mac_latin2, latin-1 or shift_jis"
    raise OptionError(f"{name!r} is not an encoding that a Sigma file can have; {advice}")


def recoded_file(contents: Contents, codec: str) -> Contents:
    """`contents` with its header, or its library, in `codec`."""
    text, library = _Decoder(codec), contents.library
    header = text.of(contents.header, *HEADER_TEXTS)
    if library:
        library = replace(
            text.of(library, "description"),
            positions=tuple(text.of(each, "eco", "comment") for each in library.positions),
            unreached=tuple(text.of(each, "eco", "comment") for each in library.unreached),
        )
    problems = (*contents.problems, *text.problems())
    return replace(contents, header=header, library=library, problems=problems)


def recoded_game(game: Game, codec: str) -> Game:
    text = _Decoder(codec)
    moves = tuple(text.of(move, "comment") if move.comment else move for move in game.moves)
    new = replace(text.of(game, "comment", *TEXT_TAGS), moves=moves)
    # Their messages start with the game's name, which has changed.
    problems = [replace(problem, message=cause_of(problem)) for problem in game.problems]
    named = tuple(in_game(new, problem) for problem in (*problems, *text.problems()))
    return mark_validated(
        replace(new, problems=named, status="partial" if text.lacking else new.status)
    )


class _Decoder:
    """Decodes anew, and notes the bytes that the codec lacks. Each stays, as in `\\x81`."""

    def __init__(self, codec: str) -> None:
        self.codec = codec
        self.lacking = b""

    def of(self, value: Value, *names: str) -> Value:
        """`value` with the text of these fields decoded."""
        texts: dict[str, Any] = {name: self._decode(getattr(value, name)) for name in names}
        return replace(value, **texts)

    def problems(self) -> list[Problem]:
        message = (
            f"its text has bytes that {self.codec} lacks, such as 0x{self.lacking.hex().upper()}; "
            "they are written as numbers; try another --source-encoding"
        )
        return [loss("source_encoding", message)] if self.lacking else []

    def _decode(self, text: str) -> str:
        stored = text.encode(ENCODING)
        try:
            return stored.decode(self.codec)
        except UnicodeDecodeError as error:
            self.lacking = self.lacking or stored[error.start : error.start + 1]
            return stored.decode(self.codec, "backslashreplace")
