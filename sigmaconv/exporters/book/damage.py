"""What a book says about the damage to its files."""

from collections import Counter, defaultdict
from pathlib import PurePath
from typing import NamedTuple

from sigmaconv.advice import explain, tally
from sigmaconv.exporters.base import Part
from sigmaconv.exporters.book.heading import Heading
from sigmaconv.exporters.book.text import one_line
from sigmaconv.model.problems import Problem, prefixed
from sigmaconv.model.text import counted

_FEW_FILES = 3


class Note(NamedTuple):
    """Our remark on damage."""

    paragraphs: list[str]
    details: list[str]
    """The losses that no game on the page can speak of: a file's own, and games lost whole."""


class DamageNotes:
    """Is told of each game's heading, and so learns which files the book owes its games to."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._whole = "part" if part.count > 1 else "book"
        self._saved: Counter[str] = Counter()
        self._damaged: defaultdict[str, set[int]] = defaultdict(set)

    def add(self, heading: Heading) -> None:
        # The problems of a book's only collection name no file.
        for file in {"", heading.source.file}:
            self._saved[file] += 1
            if "damaged" in heading.marks:
                self._damaged[file].add(heading.number)

    def finish(self) -> tuple[Note | None, Note | None]:
        """Return the note on the files that gave games, and that on the others."""
        folders = {folder for file in self._saved for folder in PurePath(file).parents}
        givers: dict[str, list[Problem]] = {}
        others: dict[str, list[Problem]] = {}
        for file, problem in self._part.problems:
            if problem.severity == "loss":  # A disk or an archive gives what its members give.
                gave = not file or file in self._saved or PurePath(file) in folders
                (givers if gave else others).setdefault(file, []).append(problem)
        return self._on_givers(givers), self._on_others(others)

    def _on_givers(self, losses: dict[str, list[Problem]]) -> Note | None:
        said = [self._explained(file, problems) for file, problems in losses.items()]
        first, rest = said[:_FEW_FILES], said[_FEW_FILES:]
        if rest:
            first.append(f"The details tell of losses in {counted(len(rest), 'more file')}.")
        return Note(first, rest + self._details(losses)) if losses else None

    def _on_others(self, losses: dict[str, list[Problem]]) -> Note | None:
        names = [_quoted(file) for file in list(losses)[:_FEW_FILES]]
        names += [f"{len(losses) - _FEW_FILES:,} more"] if len(losses) > _FEW_FILES else []
        said = (
            f"{counted(len(losses), 'other file')} could not be read in full: {', '.join(names)}. "
            f"No game in this {self._whole} comes from there."
        )
        return Note([said], self._details(losses)) if losses else None

    def _explained(self, file: str, problems: list[Problem]) -> str:
        """Games may have been picked, or come from another copy: so only those here are counted."""
        here, damaged = self._saved[file], len(self._damaged[file])
        said = f"This {self._whole} has {counted(here, 'game') if here else 'games'}"
        said += f" from the file {_quoted(file)}" if file else ""
        said += f", {damaged:,} only in part." if damaged else "."
        if lost := tally(problems, here).lost:
            said += f" At least {lost:,} of the file's games could not be read"
            is_joined = len(self._saved.keys() - {""}) > 1
            said += ", though the other files may have them." if is_joined else "."
        _, why, advice = explain(problems)
        return one_line(f"{said} {why} If you miss anything here: {advice[0].lower()}{advice[1:]}")

    def _details(self, losses: dict[str, list[Problem]]) -> list[str]:
        return [
            one_line(prefixed(file, problem).message)
            for file, problems in losses.items()
            for problem in problems
            if problem.game not in self._damaged[file]
        ]


def _quoted(file: str) -> str:
    return f"“{one_line(PurePath(file).name)}”"
