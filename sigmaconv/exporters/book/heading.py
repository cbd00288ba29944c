"""What stands above a game, and for it in the contents."""

from dataclasses import dataclass

from sigmaconv.exporters.book.text import one_line
from sigmaconv.model.game import Game, HeadingType, file_title

_STATUS_MARKS = {"partial": "damaged", "recovered": "recovered", "lost": "lost"}


@dataclass(frozen=True, slots=True)
class Heading:
    number: int
    title: str
    players: str
    kind: HeadingType
    page_break: bool
    info: tuple[str, ...]
    """Up to two lines: who played, unless that is the title; then where, when and how."""
    hides_info: bool
    """Whether the game has info that its author chose not to show."""
    marks: tuple[str, ...]
    """A word for each way in which the game is not plainly whole."""

    @property
    def anchor(self) -> str:
        return f"game-{self.number}"

    @property
    def divides_book(self) -> bool:
        return self.kind in ("chapter", "section")


def heading_of(game: Game) -> Heading:
    players, circumstances = _players(game), _circumstances(game)
    title = _title(game)
    if circumstances and game.result != "*":
        circumstances.append(game.result)
    info = (players if players != title else "", " · ".join(circumstances))
    marks = ["deleted"] if game.deleted else []
    marks += [_STATUS_MARKS[game.status]] if game.status != "ok" else []
    return Heading(
        number=game.number,
        title=title,
        players=players,
        kind=game.heading_type,
        page_break=game.page_break,
        info=tuple(filter(None, info)) if game.include_info else (),
        hides_info=not game.include_info and bool(players or circumstances),
        marks=tuple(marks),
    )


def _title(game: Game) -> str:
    """A stored heading is shown even where its type is `none`: it has no other place."""
    heading, numbered = one_line(game.heading or file_title(game)), f"Game {game.number}"
    if game.heading_type == "game_no":
        return f"{numbered}: {heading}" if heading else numbered
    return heading or (game.include_info and _players(game)) or numbered


def _players(game: Game) -> str:
    sides = [
        (_known(name) or "?") + (f" ({elo})" if elo is not None else "")
        for name, elo in ((game.white, game.white_elo), (game.black, game.black_elo))
    ]
    return "" if sides == ["?", "?"] else " – ".join(sides)


def _circumstances(game: Game) -> list[str]:
    facts = [
        ("", game.event),
        ("", game.site),
        ("", game.date.removesuffix(".??").removesuffix(".??")),
        ("round ", game.round),
        ("", game.eco),
        ("notes by ", game.annotator),
    ]
    return [label + known for label, value in facts if (known := _known(value))]


def _known(value: str) -> str:
    """Games imported from PGN hold question marks for what is unknown."""
    return "" if value in ("?", "????") else one_line(value)
