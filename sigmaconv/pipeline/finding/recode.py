"""Text in another encoding.

Readers decode as MacRoman, which gives each byte its own character, so it can be decoded again.
"""

import codecs
import string
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from sigmaconv.formats.common.fields import ENCODING
from sigmaconv.formats.common.holes import FILL_BYTES
from sigmaconv.model.checked import changed
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import OptionError
from sigmaconv.model.game import (
    HEADER_TEXTS,
    TEXT_TAGS,
    Game,
    Header,
    Move,
    damage_in_words,
    in_game,
)
from sigmaconv.model.library import Library, Position, Unreached
from sigmaconv.model.problems import Problem, in_file, loss, with_option

_ASCII = string.ascii_letters + string.digits + " []():!?\n"
_ESCAPES = rb"+2AA- \ud800 " + b"\xff"  # UTF-7 and its like make of this what no file can hold.

Value = TypeVar("Value", Header, Move, Problem, Library, Position, Unreached)


def checked_codec(name: str) -> str:
    """The codec's usual name. It must keep ASCII as it is, like every script of the Mac."""
    with suppress(LookupError, TypeError, ValueError):
        _ESCAPES.decode(name, "backslashreplace").encode()
        if _ASCII.encode().decode(name) == _ASCII:
            return codecs.lookup(name).name
    advice = "try mac_cyrillic, mac_latin2, latin-1 or shift_jis"
    raise OptionError(f"{name!r} is not an encoding that a Sigma file can have; {advice}")


def fill_letters(codec: str) -> bytes:
    """Return the fill bytes that are letters in `codec`. Nobody draws out those of MacRoman."""
    if codec == codecs.lookup(ENCODING).name:
        return b""
    return bytes(byte for byte in FILL_BYTES if bytes([byte]).decode(codec, "ignore").isalpha())


def recoded(contents: Contents, codec: str) -> Contents:
    """Return `contents` with all their text in `codec`."""
    text, library = _Decoder(codec), contents.library
    header = text.of(contents.header, *HEADER_TEXTS)
    if library:
        library = replace(
            text.of(library, "description"),
            positions=tuple(text.of(each, "eco", "comment") for each in library.positions),
            unreached=tuple(text.of(each, "eco", "comment") for each in library.unreached),
        )
    recode = partial(_recoded_game, codec, contents.name)
    contents = contents.with_problems(*text.problems())
    return replace(contents, header=header, library=library, recode=recode)


def _recoded_game(codec: str, path: str, game: Game) -> Game:
    text = _Decoder(codec)
    texts = {name: text.decode(getattr(game, name)) for name in ("comment", *TEXT_TAGS)}
    moves = tuple(text.of(move, "comment") if move.comment else move for move in game.moves)
    problems = tuple(_Decoder(codec).of(each, "game_name", "reason") for each in game.problems)
    game = changed(game, **texts, moves=moves, problems=problems)
    if not (new := text.problems()):
        return game
    named = (in_file(path, in_game(replace(game, file=""), problem)) for problem in new)
    damage = "; ".join(filter(None, [game.damage, damage_in_words(new)]))
    return changed(game, problems=(*problems, *named), damage=damage, status="partial")


class _Decoder:
    """Decodes anew, and notes the bytes that the codec lacks. Each stays, as in `\\x81`."""

    def __init__(self, codec: str) -> None:
        self.codec = codec
        self.lacking = b""

    def of(self, value: Value, *names: str) -> Value:
        """`value` with the text of these fields decoded."""
        texts: dict[str, Any] = {name: self.decode(getattr(value, name)) for name in names}
        return replace(value, **texts)

    def problems(self) -> list[Problem]:
        message = (
            f"its text has bytes that {self.codec} lacks, such as 0x{self.lacking.hex().upper()}; "
            "they are written as numbers"
        )
        problem = loss("source_encoding", message)
        return [with_option(problem, "source_encoding", "chooses another")] if self.lacking else []

    def decode(self, text: str) -> str:
        stored = text.encode(ENCODING)
        try:
            return stored.decode(self.codec)
        except UnicodeDecodeError as error:
            self.lacking = self.lacking or stored[error.start : error.start + 1]
            return stored.decode(self.codec, "backslashreplace")
