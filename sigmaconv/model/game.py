"""A game and its moves. Fields are named as in the JSON."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

import chess

from sigmaconv.model.checked import Checkable, changed
from sigmaconv.model.comments import readable
from sigmaconv.model.dates import pgn_date, year_of
from sigmaconv.model.errors import FormatError, NoSuchIndexError
from sigmaconv.model.formats import without_extension
from sigmaconv.model.from_chess import fields_of, notes_of
from sigmaconv.model.letters import author_letters
from sigmaconv.model.problems import Problem, loss, losses
from sigmaconv.model.telling import warn_or_raise
from sigmaconv.model.text import counted
from sigmaconv.sidelines.glyphs import GLYPHS as GLYPHS
from sigmaconv.sidelines.score import Score

if TYPE_CHECKING:
    import chess.pgn

Result = Literal["*", "1/2-1/2", "1-0", "0-1"]
HeadingType = Literal["none", "game_no", "chapter", "section"]
Status = Literal["ok", "partial", "recovered", "lost"]

VARIATIONS_TAG = {"SigmaVariations": "taken from the comments by sigmaconv"}
"""For a game that gained variations, so that nobody takes them for the author's own."""

HIGHEST_NUMBER = 100_000_000
HEADER_TEXTS = ("title", "author", "description")
TEXT_TAGS = ("white", "black", "event", "site", "date", "round", "eco", "annotator", "heading")


@dataclass(frozen=True, slots=True)
class Header:
    """What a collection says about itself."""

    title: str = ""
    author: str = ""
    description: str = ""
    publishing: bool = False


@dataclass(frozen=True, slots=True)
class Move:
    """A half-move, with the glyph and the text that follow it. It is immutable.

    Attributes:
        uci: The move by its squares, such as `"g1f3"`.
        san: The move in short notation, such as `"Nf3"`. If you leave it out, it is worked out
            when the game joins a `Collection` or is written.
        nag: Its glyph, from 1 to 6 for `!` `?` `!!` `??` `!?` `?!`, or None.
        comment: The author's text after it.

    >>> sigmaconv.read("samples/tutorial.gc5")[1].moves[0].san
    'e4'
    """

    uci: str
    san: str = ""
    nag: int | None = None
    comment: str = ""


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Game(Checkable):
    """One entry of a collection: a game, a position, or only text.

    It is immutable: `dataclasses.replace(game, white="Tal")` gives a changed copy.

    Attributes:
        number: Its place in its collection, from 1.
        white, black, event, site, date, round, eco, annotator: Text as it was typed; may be empty.
        result: `"1-0"`, `"0-1"`, `"1/2-1/2"`, or `"*"` if it is unknown.
        white_elo, black_elo: The ratings, or None.
        heading, heading_type, page_break, include_info: How it is laid out in its book.
        fen: Its set-up position; None for the normal start.
        comment, nag: The text and the glyph before the first move.
        moves: Its half-moves, each a `Move`.
        status: `"ok"`; `"recovered"` if it was found by scanning; `"partial"` if some of it is
            lost; `"lost"` if only its place is left.
        deleted: Whether its owner had deleted it.
        problems: What is odd or lost in it.
        damage: What its losses are, in words that do not name the game; empty if it has none.
        file: The name of the file that it came from, without any folder.
        single: Whether it was that file's one game. The last four do not count in `==`.

    >>> [game] = sigmaconv.read("samples/tutorial.gc5").select(player="morphy")
    >>> game.result, len(game.moves)
    ('1-0', 33)
    """

    number: int = 1
    white: str = ""
    black: str = ""
    event: str = ""
    site: str = ""
    date: str = ""
    round: str = ""
    result: Result = "*"
    white_elo: int | None = None
    black_elo: int | None = None
    eco: str = ""
    annotator: str = ""
    heading: str = ""
    heading_type: HeadingType = "none"
    page_break: bool = False
    include_info: bool = True
    fen: str | None = None
    comment: str = ""
    nag: int | None = None
    moves: tuple[Move, ...] = ()
    status: Status = "ok"
    deleted: bool = False
    problems: tuple[Problem, ...] = field(default=(), compare=False)
    damage: str = field(default="", compare=False)
    file: str = field(default="", compare=False)
    single: bool = field(default=False, compare=False)

    @property
    def year(self) -> int | None:
        """The year of its date, if that was typed in full."""
        return year_of(self.date)

    def board(self, ply: int | None = None) -> chess.Board:
        """Return the `chess.Board` after `ply` half-moves: 0 is the start, None the end.

        Raises `NoSuchIndexError` for a ply that the game does not have.
        """
        if ply is not None and not 0 <= ply <= len(self.moves):
            raise NoSuchIndexError(f"no ply {ply}: the game has plies 0 to {len(self.moves)}")
        try:
            board = chess.Board(self.fen or chess.STARTING_FEN)
            for move in self.moves[:ply]:
                board.push_uci(move.uci)
        except ValueError as error:
            raise FormatError(f"game {self.number}: {error}") from None
        return board

    @classmethod
    def from_chess(cls, game: chess.pgn.Game) -> Game:
        """Make a game from the tags, the main line, the comments and the glyphs of python-chess's.

        Variations, other tags and other NAGs have no place in it: a `SigmaWarning` names them.
        A `[#]` in a comment becomes the line `[DIAGRAM]`.
        """
        left_out: list[str] = []
        fields, board, moves = fields_of(game, left_out), game.board(), []
        for node in game.mainline():
            san = board.san_and_push(node.move)
            moves.append(Move(node.move.uci(), san, **notes_of(node, left_out)))
        made = cls(**fields, **notes_of(game, left_out), moves=tuple(moves))
        if left_out:
            said = f"a Sigma Chess game has no place for {', '.join(dict.fromkeys(left_out))}"
            warn_or_raise([in_game(made, loss("no_place", said))], strict=False)
        return made

    def to_chess(
        self, *, variations: bool = False, comment_letters: str | None = None
    ) -> chess.pgn.Game:
        """Return the game as a `chess.pgn.Game`, with its tags, comments and NAGs.

        Args:
            variations: Add the side lines that its comments hold as text.
            comment_letters: The piece letters that the author used in those, as in `"KDTLS"`.
                By default, those with which the most moves are legal.
        """
        game = new_pgn_game(self)
        node: chess.pgn.GameNode = game
        for move in self.moves:
            node = add_pgn_move(node, move.uci, move.nag, move.comment)
        if variations:
            letters = () if comment_letters is None else (author_letters(comment_letters),)
            _add_variations(game, score_of(self), letters)
        return game

    def play(self, *, flip: bool = False, comment_letters: str | None = None) -> object:
        """Return something that a notebook shows as a board, on which you step through the game.

        Args:
            flip: Show the board from Black's side.
            comment_letters: The piece letters of the side lines in its comments, as in `"KDTLS"`.
                By default, those with which the most moves are legal.
        """
        from sigmaconv.exporters.book.notebook import player  # Jinja2 is slow to import.

        return player(_with_sans(self), flip=flip, comment_letters=comment_letters)

    def __repr__(self) -> str:
        facts = [counted(len(self.moves), "ply", "plies")]
        facts += [self.result] if self.result != "*" else []
        facts += [self.status] if self.status != "ok" else []
        facts += ["deleted"] if self.deleted else []
        return f"<Game {self.number} {label(self)!r}: {', '.join(facts)}>"

    def _repr_html_(self) -> str:
        from sigmaconv.exporters.book.notebook import game_page  # Jinja2 is slow to import.

        return game_page(_with_sans(self))


def score_of(game: Game) -> Score:
    """Return the game with its comments as a book shows them."""
    comments = [readable(game.comment), *[m.comment and readable(m.comment) for m in game.moves]]
    return Score(game.fen, [move.uci for move in game.moves], comments)


def new_pgn_game(game: Game) -> chess.pgn.Game:
    """Return a game of python-chess with the tags and the first comment of `game`."""
    import chess.pgn  # Slow to import, and a conversion does not need it.

    made = chess.pgn.Game()
    made.headers.update(pgn_tags(game))
    made.comments = [game.comment] if game.comment else []
    return made


def add_pgn_move(
    node: chess.pgn.GameNode, uci: str, nag: int | None, comment: str = ""
) -> chess.pgn.ChildNode:
    return node.add_variation(chess.Move.from_uci(uci), comment=comment, nags=[nag] if nag else [])


def _add_variations(tree: chess.pgn.Game, score: Score, letters: tuple[str, ...]) -> None:
    from sigmaconv.sidelines.finder import variations  # Its patterns are slow to compile.

    main: list[chess.pgn.GameNode] = [tree, *tree.mainline()]
    pending = [(main[ply], nodes) for ply, nodes in variations(score, letters).items()]
    tree.headers.update(VARIATIONS_TAG if pending else {})
    for parent, nodes in pending:
        for node in nodes:
            pending.append((add_pgn_move(parent, node.uci, node.nag), list(node.replies.values())))


def _with_sans(game: Game) -> Game:
    """Return `game` with the SAN of each move, if they were given by their squares alone."""
    if all(move.san for move in game.moves):
        return game
    played, board = game.board().move_stack, game.board(0)
    pairs = zip(game.moves, played, strict=True)
    return replace(game, moves=tuple(replace(m, san=board.san_and_push(p)) for m, p in pairs))


def first_ply(game: Game) -> int:
    """How many half-moves lie before its start, going by the move number of its set-up."""
    return game.board(0).ply() if game.fen else 0


def numbered(ply: int, san: str) -> str:
    """Such as `3. Bb5` or `3... a6`, for the move made after `ply` half-moves."""
    return f"{ply // 2 + 1}{'...' if ply % 2 else '.'} {san}"


def line_of(sans: Iterable[str]) -> str:
    """Moves from the normal start, such as `1. e4 e5 2. Nf3`."""
    return " ".join(san if ply % 2 else numbered(ply, san) for ply, san in enumerate(sans))


def label(game: Game) -> str:
    """What to call a game in a message or a list; may be empty."""
    players = f"{game.white or '?'} - {game.black or '?'}" if game.white or game.black else ""
    return file_title(game) or game.heading or players or game.event


def file_title(game: Game) -> str:
    """A single game's file name, which Sigma showed as its title; empty if it has another name."""
    if not game.single or (game.heading + game.white + game.black + game.event).strip("? "):
        return ""
    return without_extension(game.file)


def in_game(game: Game, problem: Problem) -> Problem:
    """Return `problem` as one of `game`, which must have the number that it has in its file."""
    return replace(problem, game=game.number, game_in_file=game.number, game_name=label(game))


def damage_in_words(problems: Iterable[Problem]) -> str:
    """Return the `damage` of a game with these problems."""
    return "; ".join(dict.fromkeys(problem.reason for problem in losses(problems)))


def renumbered(game: Game, number: int) -> Game:
    problems = tuple(replace(problem, game=number) for problem in game.problems)
    return changed(game, number=number, problems=problems)


def uniquely_numbered(games: Iterable[Game]) -> Iterator[Game]:
    """Yield `games`. One whose number is taken gets the next above all others."""
    taken = bytearray(1)
    for game in games:
        if not 0 < game.number <= HIGHEST_NUMBER or taken[game.number : game.number + 1] == b"\1":
            game = renumbered(game, len(taken))
        taken.extend(bytes(max(0, game.number + 1 - len(taken))))
        taken[game.number] = 1
        yield game


def pgn_tags(game: Game) -> dict[str, str]:
    """The game's fields under their PGN names, the Seven Tag Roster first."""
    date, title = pgn_date(game.date), file_title(game)
    tags = {
        "Event": title or game.event or game.heading or "?",
        "Site": game.site or "?",
        "Date": date,
        "Round": game.round or "?",
        "White": game.white or "?",
        "Black": game.black or "?",
        "Result": game.result,
    }
    for name, value in (
        ("OriginalDate", game.date != date and game.date),
        ("WhiteElo", game.white_elo is not None and str(game.white_elo)),
        ("BlackElo", game.black_elo is not None and str(game.black_elo)),
        ("ECO", game.eco),
        ("Annotator", game.annotator),
        ("SetUp", game.fen and "1"),
        ("FEN", game.fen),
        ("ChapterName", title or game.heading),
        ("SigmaLayout", _layout_words(game)),
        ("SigmaStatus", game.status != "ok" and game.status),
        ("SigmaDeleted", game.deleted and "1"),
    ):
        if value:
            tags[name] = value
    return tags


def _layout_words(game: Game) -> str:
    words: list[str] = [game.heading_type] if game.heading_type != "none" else []
    words += ["pagebreak"] if game.page_break else []
    words += [] if game.include_info else ["hideinfo"]
    return " ".join(words)
