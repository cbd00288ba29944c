"""What the page shows of each Sigma file. Every game is read, so that the counts are true."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from glue.drop import Drop, Found, Search, Shown, Summary
from glue.output import Part, parts_of, targets_for
from glue.scripts import USUAL, Script, scripts_for
from glue.words import (
    Note,
    Tell,
    as_place,
    as_sentence,
    deleted_left_out,
    details,
    notes_on,
    on_copies,
    sentences,
)
from sigmaconv import FileInfo
from sigmaconv.api.client import (
    Progress,
    Repeats,
    counted,
    fingerprints,
    losses,
    printable,
    summarise,
    tally,
    without_code,
)

TOGETHER = "all"
"""The key of the card of all files."""


@dataclass
class Card:
    """One file, or all together."""

    key: str
    files: list[Shown]
    """Those that its downloads hold."""
    title: str
    targets: list[str]
    author: str = ""
    path: str = ""
    kind: str = ""
    games: int = 0
    deleted: int = 0
    """How many deleted games were left out."""
    parts: list[Part] = field(default_factory=list)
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
    """Sentences on the damaged copies that were passed over, or that mend each other."""
    damaged_copies: int
    """How many of these have no card."""
    pgn: list[Note]
    others: list[str]
    """The paths of the files that were passed over without a note."""


def survey(drop: Drop, tell: Tell) -> Survey:
    _summarise(drop, tell)
    (files, groups, of_copies), searches = drop.distinct, drop.searches.values()
    summaries = {key: each.summaries[drop.codec_of(each)] for key, each in files.items()}
    readable = {key: each for key, each in summaries.items() if _is_readable(each.info)}
    cards = [_card(files[key], drop.codec_of(files[key])) for key in readable]
    if together := _together(cards):
        together.repeats = _repeats(summaries[each.key] for each in together.files)
    unreadable = (each.info for key, each in summaries.items() if key not in readable)
    notes = notes_on(each for info in unreadable for each in info.problems)
    notes += [note for search in searches for note in search.notes]
    notes += notes_on(losses(of_copies))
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
        copies=[sentence for group in groups for sentence in on_copies(group)],
        damaged_copies=sum(len(group.damaged) - bool(group.mended) for group in groups),
        pgn=[note for search in searches for note in search.pgn],
        others=[path for search in searches for path in search.others if path not in noted],
    )


def _summarise(drop: Drop, tell: Tell) -> None:
    """Read each file in the usual script, for its samples, and in the chosen one, unless done.

    The bar goes by bytes, since a file's games are not counted until it is read.
    """
    wanted = [
        (each, codec)
        for each in drop.distinct.files.values()
        for codec in dict.fromkeys([USUAL, drop.codec_of(each)])
        if codec not in each.summaries
    ]
    total, bytes_before, games_before = sum(len(each.file.data) for each, _ in wanted) or 1, 0, 0

    def progress(found: Found, done: int, games: int) -> None:
        text = f"{counted(games_before + done, 'game')} read · {as_place(found.file.path)}"
        tell(text, (bytes_before + len(found.file.data) * done / (games or 1)) / total)

    for each, codec in wanted:
        progress(each, 0, 0)
        summary = _summary(each, codec, drop.reading.include_deleted, partial(progress, each))
        each.summaries[codec] = summary
        bytes_before += len(each.file.data)
        games_before += summary.info.games or 0


def _summary(found: Found, codec: str, include_deleted: bool, progress: Progress) -> Summary:
    seen: list[bytes] = []
    info = summarise(
        found.file,
        every_game=True,
        include_deleted=include_deleted,
        source_encoding=codec,
        progress=progress,
        on_game=lambda game: seen.extend(fingerprints([game])),
    )
    return Summary(info, seen)


def _repeats(summaries: Iterable[Summary]) -> str:
    repeats = Repeats()
    for number, each in enumerate(summaries):
        repeats.add(number, each.fingerprints)
    return " ".join(as_sentence(problem.reason) for problem in repeats.problems())


def _is_readable(info: FileInfo) -> bool:
    return info.games is not None or info.positions is not None


def _what_it_gave(search: Search) -> str:
    if search.found:
        return counted(len(search.found), "Sigma Chess file")
    if any(note.is_loss for note in search.notes):
        return "not read"
    return "PGN, which is passed over" if search.pgn and not search.others else "nothing found"


def _card(found: Found, codec: str) -> Card:
    info = found.summaries[codec].info
    problems, samples = info.problems, found.summaries[USUAL].info.samples or ()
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
    outcome += f" {deleted_left_out(info.deleted or 0)}"
    return Card(
        found.key,
        [Shown(found.key, printable(info.path), found.digest)],
        printable(info.title or info.mac_name),
        targets_for(games=games.saved, libraries=int(bool(info.positions))),
        author=printable(info.author or ""),
        path=printable(info.path),
        kind=info.kind,
        games=games.saved,
        deleted=info.deleted or 0,
        parts=parts_of(info.contents or ()),
        outcome=printable(outcome.rstrip()),
        is_loss=bool(losses(problems)),
        details=details(without_code(problems, "mended"), info.path),  # `Survey.copies` has that.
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
        marked = "marked file" if damaged == 1 else f"{damaged:,} marked files"
        outcome += f" See the {marked} below for what was lost."
    if deleted := sum(card.deleted for card in cards):
        outcome += f" {deleted_left_out(deleted)}"
    if any(card.has_accents for card in usable):
        outcome += " Before you download, check the words after “Garbled?” below."
    files = [each for card in usable for each in card.files]
    targets = targets_for(games=games, libraries=libraries)
    codes = sorted({code for card in usable for code in card.codes})
    return Card(TOGETHER, files, "All together", targets, outcome=outcome, codes=codes)
