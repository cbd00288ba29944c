"""What the page shows of each Sigma file. Every game is read, so that the counts are true."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from glue.drop import Choices, Drop
from glue.output import targets_for
from glue.scripts import USUAL, Sampler, Script
from glue.words import Note, details, notes_on, sentences
from sigmaconv import FormatError, Game, Problem, SigmaFile
from sigmaconv.advice import tally
from sigmaconv.model.contents import Contents
from sigmaconv.model.problems import Progress, in_file, loss, losses
from sigmaconv.model.text import counted, printable
from sigmaconv.pipeline.finding.read import read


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
    readable, notes = _read_all(drop.files, choices)
    sampler, cards = Sampler(), []
    total, done = sum(contents.size for contents in readable.values()), 0
    for index, contents in readable.items():
        # JSON is in Unicode already.
        is_sampled = choices.source_encoding == USUAL and drop.files[index].format != "json"
        games = contents.games(_after(done, total, progress))
        problems, deleted = _go_through(contents, games, sampler if is_sampled else None)
        cards.append(_card(index, drop.files[index], contents, problems, deleted))
        done += contents.size
    scripts = sampler.scripts() if choices.source_encoding == USUAL else None
    return Survey(cards, _together(cards), [*notes, *drop.notes], scripts)


def _read_all(
    files: Sequence[SigmaFile], choices: Choices
) -> tuple[dict[int, Contents], list[Note]]:
    readable, problems = {}, []
    for index, file in enumerate(files):
        try:
            readable[index] = read(
                replace(file, path=""),  # The card names the file, so no message need.
                include_deleted=choices.include_deleted,
                source_encoding=choices.source_encoding,
            )
        except FormatError as error:
            own = (*file.problems, loss("unreadable", str(error)))
            problems += [in_file(file.path, problem) for problem in own]
    return readable, notes_on(problems)


def _after(done: int, total: int, progress: Progress) -> Callable[[int, int], None]:
    return lambda more, _: progress(done + more, total)


def _go_through(
    contents: Contents, games: Iterable[Game], sampler: Sampler | None
) -> tuple[list[Problem], int]:
    """All the problems, and how many games are deleted ones."""
    problems, deleted = list(contents.problems), 0
    if sampler:
        notes = [each.comment for each in contents.library.positions] if contents.library else []
        sampler.add_texts([contents.header.title, contents.header.author, *notes])
    for game in games:
        problems += game.problems
        deleted += game.deleted
        if sampler:
            sampler.add_game(game)
    return problems, deleted


def _card(
    index: int, file: SigmaFile, contents: Contents, problems: list[Problem], deleted: int
) -> Card:
    library, games = contents.library, tally(problems, contents.size)
    if library:
        outcome = f"It holds {counted(len(library.positions), 'position')}."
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
        printable(contents.header.title or file.name),
        targets_for(games=games.saved, libraries=int(bool(library))),
        author=printable(contents.header.author),
        path=printable(file.path),
        kind=file._format.description,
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
