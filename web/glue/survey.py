"""What the page shows of each Sigma file. Every game is read, so that the counts are true."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from glue.drop import Drop, Found, Search
from glue.output import targets_for
from glue.scripts import USUAL, Script, scripts_for
from glue.words import Note, Tell, as_place, as_sentence, details, notes_on, sentences
from sigmaconv import FileInfo, Game
from sigmaconv.api.client import (
    Repeats,
    counted,
    fingerprints,
    losses,
    printable,
    summarise,
    tally,
    with_code,
)

TOGETHER = "all"
"""The key of the card of all files."""


@dataclass
class Card:
    """One file, or all together."""

    key: str
    files: list[str]
    """The keys of the files that its downloads hold."""
    title: str
    targets: list[str]
    author: str = ""
    path: str = ""
    kind: str = ""
    games: int = 0
    outcome: str = ""
    is_loss: bool = False
    details: list[str] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)
    """Those of its problems."""
    scripts: list[Script] = field(default_factory=list)
    has_accents: bool = False
    """Whether its samples have letters beyond ASCII, and not only marks such as quotes."""
    codec: str = USUAL
    repeats: str = ""
    """A sentence on the games that its downloads hold more than once."""


@dataclass
class Survey:
    cards: list[Card]
    together: Card | None
    items: dict[int, str]
    """What each item gave, in a few words, by its id."""
    removed: dict[str, str]
    """The path of each Sigma file that the user has removed, by its key."""
    notes: list[Note]
    copies: list[str]
    """A sentence on each damaged copy that was passed over, or that was mended."""
    pgn: list[Note]
    others: list[str]
    """The paths of the files that were passed over without a note."""


def survey(drop: Drop, tell: Tell) -> Survey:
    _summarise(drop, tell)
    files, searches = drop.files(), drop.searches.values()
    infos = {key: each.summaries[drop.codec_of(each)] for key, each in files.items()}
    readable = {key: info for key, info in infos.items() if _is_readable(info)}
    cards = [_card(files[key], drop.codec_of(files[key])) for key in readable]
    if together := _together(cards):
        together.repeats = _repeats([files[key] for key in together.files])
    unreadable = (info for key, info in infos.items() if key not in readable)
    notes = notes_on(each for info in unreadable for each in info.problems)
    notes += [note for search in searches for note in search.notes]
    of_copies = drop.problems_of_copies()
    notes += notes_on(losses(of_copies))
    of_copies = [
        *of_copies,
        *(problem for each in files.values() for problem in each.file.problems),
    ]
    noted = {note.path for note in notes}
    found = (each for search in searches for each in search.found)
    return Survey(
        cards,
        together,
        items={id: _what_it_gave(search) for id, search in drop.searches.items()},
        removed={
            each.key: printable(each.file.path)
            for each in found
            if each.key in drop.reading.removed
        },
        notes=notes,
        copies=[
            printable(f"“{as_place(each.file)}” {each.reason}.")
            for each in with_code(of_copies, "damaged_copy", "mended")
        ],
        pgn=[note for search in searches for note in search.pgn],
        others=[path for search in searches for path in search.others if path not in noted],
    )


def _summarise(drop: Drop, tell: Tell) -> None:
    """Read each file in the usual script, for its samples, and in the chosen one, unless done.

    The bar goes by bytes, since a file's games are not counted until it is read.
    """
    wanted = [
        (each, codec)
        for each in drop.files().values()
        for codec in dict.fromkeys([USUAL, drop.codec_of(each)])
        if codec not in each.summaries
    ]
    total, bytes_before, games_before = sum(len(each.file.data) for each, _ in wanted) or 1, 0, 0

    def progress(found: Found, done: int, games: int) -> None:
        text = f"{counted(games_before + done, 'game')} read · {as_place(found.file.path)}"
        tell(text, (bytes_before + len(found.file.data) * done / (games or 1)) / total)

    for each, codec in wanted:
        progress(each, 0, 0)
        each.summaries[codec] = summarise(
            each.file,
            every_game=True,
            include_deleted=drop.reading.include_deleted,
            source_encoding=codec,
            progress=partial(progress, each),
            on_game=partial(_note_fingerprint, each, codec),
        )
        bytes_before += len(each.file.data)
        games_before += each.summaries[codec].games or 0


def _note_fingerprint(found: Found, codec: str, game: Game) -> None:
    if codec == USUAL:
        found.fingerprints += fingerprints([game])


def _repeats(files: Sequence[Found]) -> str:
    repeats = Repeats()
    for number, each in enumerate(files):
        repeats.add(number, each.fingerprints)
    return " ".join(as_sentence(problem.reason) for problem in repeats.problems())


def _is_readable(info: FileInfo) -> bool:
    return info.games is not None or info.positions is not None


def _what_it_gave(search: Search) -> str:
    if search.found:
        return counted(len(search.found), "Sigma Chess file")
    if any(note.is_loss for note in search.notes):
        return "could not be read"
    return "PGN, which is passed over" if search.pgn and not search.others else "nothing found"


def _card(found: Found, codec: str) -> Card:
    info = found.summaries[codec]
    problems, samples = info.problems, found.summaries[USUAL].samples or ()
    games, deleted = tally(problems, info.games or 0), sum(g.deleted for g in info.contents or ())
    if info.positions:
        outcome = f"It holds {counted(info.positions, 'position')}."
        outcome += f" {sentences(problems)}" if losses(problems) else " Nothing was lost."
    elif losses(problems):
        outcome = sentences(problems, games)
    elif games.saved:
        outcome = f"{counted(games.saved, 'game')}. Nothing was lost."
    else:
        outcome = "It holds no games."
    if deleted:
        outcome += f" The count includes {counted(deleted, 'deleted game')}."
    return Card(
        found.key,
        [found.key],
        printable(info.title or info.mac_name),
        targets_for(games=games.saved, libraries=int(bool(info.positions))),
        author=printable(info.author or ""),
        path=printable(info.path),
        kind=info.kind,
        games=games.saved,
        outcome=printable(outcome),
        is_loss=bool(losses(problems)),
        details=details(problems, info.path),
        codes=sorted({problem.code for problem in problems}),
        scripts=scripts_for(samples),
        has_accents=any(char.isalpha() and not char.isascii() for char in "".join(samples)),
        codec=codec,
    )


def _together(cards: Sequence[Card]) -> Card | None:
    usable = [card for card in cards if card.targets]
    if len(usable) < 2:
        return None
    games, libraries = sum(card.games for card in usable), sum(not card.games for card in usable)
    held = [counted(games, "game")] if games else []
    held += [counted(libraries, "opening library", "opening libraries")] if libraries else []
    outcome = f"{' and '.join(held)}, from {counted(len(usable), 'file')}."
    if damaged := sum(card.is_loss for card in cards):
        outcome += f" See the {counted(damaged, 'marked file')} below for what was lost."
    if any(card.has_accents for card in usable):
        outcome += " Before you download, check the words after “Garbled?” below."
    files = [card.key for card in usable]
    targets = targets_for(games=games, libraries=libraries)
    codes = sorted({code for card in usable for code in card.codes})
    return Card(TOGETHER, files, "All together", targets, outcome=outcome, codes=codes)
