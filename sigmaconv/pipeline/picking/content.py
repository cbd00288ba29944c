"""What a game holds, in the form in which its copies are compared."""

from collections.abc import Hashable, Mapping
from operator import attrgetter
from typing import NamedTuple

from sigmaconv.formats.common import gaps
from sigmaconv.model.game import TEXT_TAGS, Game, file_title, label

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
_UNKNOWN = ("?", "????.??.??")  # As in games that Sigma imported from PGN.


Notes = Mapping[int | None, tuple[int | None, str]]
"""The glyph and the text of each ply that has either. None is for text whose ply is lost."""

Fact = tuple[str | int | None, Hashable]
"""A tag's name and its value; or a ply, and its glyph or its text."""

_NO_NOTES: Notes = {}


class GameContent(NamedTuple):
    """Everything in a game that must not be lost when it is dropped."""

    line: str
    """Its start and its moves, as `FEN:UCI UCI `, so that a game cut short has a prefix."""
    tags: tuple[Hashable, ...]
    """None for each that is not set."""
    notes: Notes
    file_title: str
    is_named: bool
    """Whether its tags name it, so that it needs no other copy's file title."""
    is_partial: bool

    @property
    def has_moves(self) -> bool:
        return not self.line.endswith(":")

    @property
    def completeness(self) -> tuple[int, int]:
        """A measure by which a game is at least as great as any that it includes."""
        texts = [str(tag) for tag in self.tags if tag is not None]
        texts += [text for _, text in self.notes.values()]
        pieces = (piece for text in texts for piece in gaps.authors_pieces(text))
        glyphs = sum(nag is not None for nag, _ in self.notes.values())
        return len(self.line), sum(map(len, pieces)) + glyphs + bool(self.file_title)

    def facts(self) -> list[Fact]:
        """Return each tag, glyph and text, with its place."""
        tags: list[Fact] = [
            pair for pair in zip(_FIELDS, self.tags, strict=True) if pair[1] is not None
        ]
        return tags + [(ply, each) for ply, note in self.notes.items() for each in note if each]

    def sure_facts(self) -> list[Fact]:
        """Return those of `facts` that a game must have just as they are, to include this one."""
        if not self.is_partial:
            return self.facts()
        tags = (fact for fact in self.facts() if fact[0] in _FIELDS)
        return [(name, value) for name, value in tags if not gaps.has_hole(str(value))]

    def includes(self, other: "GameContent") -> bool:
        """Whether `other` holds nothing that this one lacks."""
        if other.file_title not in ("", self.file_title) and not self.is_named:
            return False
        if other.is_partial:
            return self._includes_remains(other)
        return (
            self.line == other.line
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
            if not (
                _is_within(str(theirs), str(ours or "")) if has_gap else theirs in (None, ours)
            ):
                return False
        anywhere = "\n\n".join(text for _, text in self.notes.values())
        return all(
            nag in (None, self._note(ply)[0])
            and _is_within(text, anywhere if ply is None else self._note(ply)[1])
            for ply, (nag, text) in other.notes.items()
        )

    def _note(self, ply: int | None) -> tuple[int | None, str]:
        return self.notes.get(ply, (None, ""))


def content_of(game: Game) -> GameContent:
    line = f"{game.fen or ''}:{''.join([move.uci + ' ' for move in game.moves])}"
    pairs = zip(_values(game), _BLANK, strict=True)
    tags = tuple([None if value == blank or value in _UNKNOWN else value for value, blank in pairs])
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
    is_named = not title and bool(label(game).strip("?- "))
    return GameContent(line, tags, notes or _NO_NOTES, title, is_named, is_partial)


def _put_back_stranded(notes: dict[int | None, tuple[int | None, str]], last_ply: int) -> None:
    """The notes of lost moves stand in the last comment, each after a mark that gives its ply."""
    nag, comment = notes[last_ply]
    own, stranded = gaps.split_stranded(comment)
    notes[last_ply] = nag, own
    for ply, glyph, text in stranded:
        nag, earlier = notes.get(ply, (None, ""))
        notes[ply] = glyph or nag, f"{earlier}\n\n{text}" if earlier else text


def _is_within(damaged: str, text: str) -> bool:
    return all(piece in text for piece in gaps.authors_pieces(damaged))
