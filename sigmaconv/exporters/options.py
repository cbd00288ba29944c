"""The options of writing, each declared once: its type, its default, and its flag."""

import codecs
from dataclasses import dataclass
from typing import Annotated, Literal, TypedDict, get_args, get_origin, get_type_hints

from sigmaconv.model.errors import OptionError
from sigmaconv.model.flags import Flag
from sigmaconv.model.letters import author_letters
from sigmaconv.model.text import check_text

Notation = Literal["short", "long", "figurine"]
Diagrams = Literal["pictures", "text"]
AddDiagrams = Literal["none", "final", "comments"]
Paper = Literal["a4", "letter"]
Split = int | Literal["lichess"] | None


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to write; docs/command-line.md lists each."""

    encoding: Annotated[
        str, Flag("PGN", "PGN's encoding: utf-8 unless told; latin-1 for old programs.", "CODEC")
    ] = "utf-8"
    wrap: Annotated[bool, Flag("PGN", "Wrap PGN's comments too, at 79 columns.")] = False
    split: Annotated[
        Split, Flag("Output", "Write parts of N games, or that fit a study.", "N|lichess")
    ] = None
    diagrams: Annotated[Diagrams, Flag("Books", "Markdown's boards.")] = "pictures"
    notation: Annotated[Notation, Flag("Books", "How the moves are written.")] = "short"
    piece_letters: Annotated[
        str, Flag("Books", "For another language, such as KDTLS.", "KQRBN")
    ] = "KQRBN"
    flip: Annotated[bool, Flag("Books", "Draw the boards from Black's side.")] = False
    variations: Annotated[
        bool, Flag("PGN", "Add the side lines in comments to PGN, as variations.")
    ] = False
    comment_letters: Annotated[
        str | None,
        Flag("Reading", "The piece letters in comments; else those that fit the moves.", "KDTLS"),
    ] = None
    title: Annotated[str | None, Flag("Joining", "A title for the output.", "TEXT")] = None
    author: Annotated[str | None, Flag("Joining", "An author for the output.", "TEXT")] = None
    add_diagrams: Annotated[
        AddDiagrams, Flag("Books", "Draw a board at each game's end, or at each comment.")
    ] = "none"
    paper: Annotated[Paper, Flag("Books", "The size of a PDF's pages.")] = "a4"
    worksheet: Annotated[
        bool, Flag("Books", "Make a PDF of exercises, with the solutions at the back.")
    ] = False

    def __post_init__(self) -> None:
        try:
            ("[?]" * 30).encode(self.encoding)  # Long, for `idna` takes only short text.
        except (LookupError, TypeError, ValueError):
            raise OptionError(f"{self.encoding!r} is not a text encoding; try latin-1") from None
        object.__setattr__(self, "encoding", codecs.lookup(self.encoding).name)
        if self.split not in (None, "lichess") and not (type(self.split) is int and self.split > 0):
            raise OptionError(f"split takes a number of games or 'lichess', not {self.split!r}")
        for name, kind in _KINDS.items():
            if get_origin(kind) is Literal and getattr(self, name) not in get_args(kind):
                raise OptionError(f"{name} must be one of {', '.join(get_args(kind))}")
        for name in "title", "author":
            if (text := getattr(self, name)) is not None:
                check_text(name, text)
        if len(self.piece_letters) != 5 or not self.piece_letters.isalpha():
            raise OptionError(
                "piece letters are five, for king, queen, rook, bishop and knight, such as KDTLS"
            )
        if self.comment_letters is not None:
            object.__setattr__(self, "comment_letters", author_letters(self.comment_letters))


_KINDS = get_type_hints(Options)


class OutputOptions(TypedDict, total=False):
    """The fields of `Options` again, since only in this form can mypy check `**options`."""

    encoding: str
    wrap: bool
    split: Split
    diagrams: Diagrams
    notation: Notation
    piece_letters: str
    flip: bool
    variations: bool
    comment_letters: str | None
    title: str | None
    author: str | None
    add_diagrams: AddDiagrams
    paper: Paper
    worksheet: bool
