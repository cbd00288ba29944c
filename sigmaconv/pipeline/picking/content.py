"""What a game holds, in the form in which its copies are compared."""

from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from sigmaconv.formats.common import gaps
from sigmaconv.model.dates import comparable_date
from sigmaconv.model.game import TEXT_TAGS, Game, file_title, label
from sigmaconv.model.text import single_spaced

_FIELDS = (
    *TEXT_TAGS,
    "result",
    "white_elo",
    "black_elo",
    "heading_type",
    "page_break",
    "include_info",
)
_values = attrgetter(*_FIELDS)
_BLANK = _values(Game())
_UNKNOWN = ("", "?", "????.??.??")  # As in games that Sigma imported from PGN.
_SNIPPET = 4

Notes = Mapping[int | None, tuple[int | None, str]]
"""The glyph and the text of each ply that has either. None is for text whose ply is lost."""

Fact = tuple[str | int | None, Hashable]
"""A tag's name and its value; a ply, and its glyph or its text; or a snippet."""

_NO_NOTES: Notes = {}


class GameContent(NamedTuple):
    """Everything in a game that must not be lost when it is dropped."""

    line: str
    """Its start and its moves, as `FEN:UCI UCI `, so that a game cut short has a prefix."""
    tags: tuple[Hashable, ...]
    """None for each that is not set."""
    notes: Notes
    """Like the tags, single-spaced: a trip through Sigma's PGN changes the white space."""
    line_breaks: int
    """How many its notes had. In a damaged game some are ours, so none count."""
    file_title: str
    is_named: bool
    """Whether its tags name it, so that it needs no other copy's file title."""
    is_partial: bool

    @property
    def has_moves(self) -> bool:
        return not self.line.endswith(":")

    @property
    def completeness(self) -> tuple[int, int, int]:
        """A sort key that puts a game no lower than any that it includes."""
        size = sum(map(len, self._pieces())) + bool(self.file_title)
        return len(self.line), size, self.line_breaks

    def facts(self) -> list[Fact]:
        """Return each tag, glyph and text, with its place."""
        tags: list[Fact] = [
            pair for pair in zip(_FIELDS, self.tags, strict=True) if pair[1] is not None
        ]
        return tags + [(ply, each) for ply, note in self.notes.items() for each in note if each]

    def snippets(self) -> set[Fact]:
        """Return each run of a few letters in its texts, by which a damaged copy can find it."""
        starts = ((text, at) for text in self._pieces() for at in range(len(text) - _SNIPPET + 1))
        return {("snippet", text[at : at + _SNIPPET]) for text, at in starts}

    def sure_facts(self) -> list[Fact]:
        """Return the facts and snippets that a game must have, to include this one."""
        if not self.is_partial:
            return self.facts()
        whole = (fact for fact in self.facts() if fact[0] in _FIELDS or isinstance(fact[1], int))
        return [*(fact for fact in whole if not gaps.has_hole(str(fact[1]))), *self.snippets()]

    def includes(self, other: "GameContent") -> bool:
        """Whether `other` holds nothing that this one lacks."""
        if other.file_title not in ("", self.file_title) and not self.is_named:
            return False
        if other.is_partial:
            return self._includes_remains(other)
        return (
            self.line == other.line
            and self.line_breaks >= other.line_breaks
            and all(
                theirs in (None, ours) for ours, theirs in zip(self.tags, other.tags, strict=True)
            )
            and all(
                nag in (None, self._note(ply)[0]) and text in ("", self._note(ply)[1])
                for ply, (nag, text) in other.notes.items()
            )
        )

    def _includes_remains(self, other: "GameContent") -> bool:
        """Whether all that is left of a damaged game is here."""
        # Damage that took all the moves may have taken the set-up too.
        if not (self.line.startswith(other.line) or other.line == ":"):
            return False
        for ours, theirs in zip(self.tags, other.tags, strict=True):
            has_gap = isinstance(theirs, str) and gaps.has_hole(theirs)
            fits = _is_within(str(theirs), str(ours or "")) if has_gap else theirs in (None, ours)
            if not fits:
                return False
        anywhere = "\n\n".join(text for _, text in self.notes.values())
        return all(
            nag in (None, self._note(ply)[0])
            and _is_within(text, anywhere if ply is None else self._note(ply)[1])
            for ply, (nag, text) in other.notes.items()
        )

    def _note(self, ply: int | None) -> tuple[int | None, str]:
        return self.notes.get(ply, (None, ""))

    def _pieces(self) -> Iterator[str]:
        return gaps.authors_pieces("\n\n".join([str(value) for _, value in self.facts()]))


def content_of(game: Game) -> GameContent:
    line = f"{game.fen or ''}:{''.join([move.uci + ' ' for move in game.moves])}"
    values = zip(_FIELDS, _values(game), _BLANK, strict=True)
    tags = tuple([None if it == blank else _comparable(tag, it) for tag, it, blank in values])
    notes: dict[int | None, tuple[int | None, str]] = {
        ply: (move.nag, move.comment)
        for ply, move in enumerate(game.moves, start=1)
        if move.nag or move.comment
    }
    if game.nag or game.comment:
        notes[0] = game.nag, game.comment
    is_partial, title = game.status == "partial", file_title(game)
    if is_partial and len(game.moves) in notes:
        _put_back_stranded(notes, len(game.moves))
    breaks = 0 if is_partial else sum(text.strip().count("\n") for _, text in notes.values())
    notes = {ply: (nag, single_spaced(text)) for ply, (nag, text) in notes.items()}
    is_named = not title and bool(label(game).strip("?- "))
    return GameContent(line, tags, notes or _NO_NOTES, breaks, title, is_named, is_partial)


@lru_cache(maxsize=1 << 16)
def _comparable(tag: str, value: Hashable) -> Hashable:
    if isinstance(value, str):
        value = comparable_date(single_spaced(value)) if tag == "date" else single_spaced(value)
    return None if value in _UNKNOWN else value


def _put_back_stranded(notes: dict[int | None, tuple[int | None, str]], last_ply: int) -> None:
    """Move the notes of lost moves from the last comment to their plies. A gap parts any two."""
    nag, comment = notes[last_ply]
    own, stranded = gaps.split_stranded(comment)
    notes[last_ply] = nag, own
    for ply, glyph, text in stranded:
        nag, earlier = notes.get(ply, (None, ""))
        notes[ply] = glyph or nag, f"{earlier}{gaps.hole(0)}{text}" if earlier else text


def _is_within(damaged: str, text: str) -> bool:
    return all(piece in text for piece in gaps.authors_pieces(damaged))
