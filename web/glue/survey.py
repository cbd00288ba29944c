"""What the page shows of each Sigma file. Every game is read, so that the counts are true."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import sigmaconv
from glue.drop import Choices, Drop
from glue.output import targets_for
from glue.scripts import USUAL, Script, scripts_for
from glue.words import Note, details, notes_on, sentences
from sigmaconv import FileInfo
from sigmaconv.api.client import FileProblem, Progress, counted, losses, printable, tally


@dataclass
class Card:
    """One file, or all together. `files` are places in the drop's list."""

    files: list[int]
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


@dataclass
class Survey:
    cards: list[Card]
    together: Card | None
    notes: list[Note]
    scripts: list[Script] | None
    """None if another script was chosen; the page then keeps those that it has."""


def survey(drop: Drop, choices: Choices, progress: Progress) -> Survey:
    cards: list[Card] = []
    samples: list[str] = []
    unreadable: list[FileProblem] = []
    for index, file in enumerate(drop.files):
        [info] = sigmaconv.info(
            file,
            every_game=True,
            include_deleted=choices.include_deleted,
            source_encoding=choices.source_encoding,
            progress=progress,
        )
        if info.games is None and info.positions is None:
            unreadable += [FileProblem(info.path, problem) for problem in info.problems]
        else:
            cards.append(_card(index, info))
            samples += info.samples or ()
    scripts = scripts_for(samples) if choices.source_encoding == USUAL else None
    return Survey(cards, _together(cards), [*notes_on(unreadable), *drop.notes], scripts)


def _card(index: int, info: FileInfo) -> Card:
    problems = info.problems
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
        [index],
        printable(info.title or info.mac_name),
        targets_for(games=games.saved, libraries=int(bool(info.positions))),
        author=printable(info.author or ""),
        path=printable(info.path),
        kind=info.kind,
        games=games.saved,
        outcome=printable(outcome),
        is_loss=bool(losses(problems)),
        details=details(problems),
        codes=sorted({problem.code for problem in problems}),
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
    files = [index for card in usable for index in card.files]
    targets = targets_for(games=games, libraries=libraries)
    codes = sorted({code for card in usable for code in card.codes})
    return Card(files, "All together", targets, outcome=outcome, codes=codes)
