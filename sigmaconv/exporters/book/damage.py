"""What a book says about the damage to its files."""

from collections import Counter, defaultdict
from pathlib import PurePath
from typing import NamedTuple

from sigmaconv.advice import advise, tally
from sigmaconv.exporters.base import Part
from sigmaconv.exporters.book.heading import Heading
from sigmaconv.exporters.book.text import one_line
from sigmaconv.model.problems import Problem, losses, with_code, without_code
from sigmaconv.model.telling import lines_on
from sigmaconv.model.text import counted

_FEW_FILES = 3


class DamageNote(NamedTuple):
    """Our remark on damage."""

    paragraphs: list[str]
    details: list[str]
    """The losses that no game on the page can speak of: a file's own, and games lost whole."""


class DamageLog:
    """Is told of each game's heading, and so learns which files the book owes its games to."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._whole = "part" if part.count > 1 else "book"
        self._saved: Counter[str] = Counter()
        self._damaged: defaultdict[str, set[int]] = defaultdict(set)

    def add(self, heading: Heading) -> None:
        self._saved[heading.source.file] += 1
        if "damaged" in heading.marks:
            self._damaged[heading.source.file].add(heading.number)

    def finish(self) -> tuple[DamageNote | None, DamageNote | None]:
        """Return the note on the files that gave games, and that on the others."""
        folders = {folder for file in self._saved for folder in PurePath(file).parents}
        givers: defaultdict[str, list[Problem]] = defaultdict(list)
        others: defaultdict[str, list[Problem]] = defaultdict(list)
        for problem in losses(self._part.elsewhere):
            others[problem.file].append(problem)
        for problem in without_code(losses(self._part.problems()), "library_left_out"):
            file = self._giver_of(problem)
            # A disk or an archive gives what its members give.
            gave = file in self._saved or PurePath(file) in folders
            (givers if gave else others)[file].append(problem)
        return self._on_givers(givers), self._on_others(others)

    def _giver_of(self, problem: Problem) -> str:
        """Return the file that gave games and that `problem` lies in; or else its own."""
        if not self._part.is_joined:
            return next(iter(self._saved), "")
        around = (path.as_posix() for path in PurePath(problem.file).parents)
        return next((file for file in around if file in self._saved), problem.file)

    def _on_givers(self, by_file: dict[str, list[Problem]]) -> DamageNote | None:
        said = [self._explained(file, problems) for file, problems in by_file.items()]
        first, rest = said[:_FEW_FILES], said[_FEW_FILES:]
        if rest:
            first.append(f"The details tell of losses in {counted(len(rest), 'more file')}.")
        return DamageNote(first, rest + self._details(by_file)) if by_file else None

    def _on_others(self, by_file: dict[str, list[Problem]]) -> DamageNote | None:
        unread = (
            f"{counted(len(by_file), 'other file')} could not be read in full: "
            f"{_listed(list(by_file))}. No game in this {self._whole} comes from there."
        )
        said = [unread] if by_file else []
        if libraries := with_code(self._part.problems(), "library_left_out"):
            names = _listed([each.file for each in libraries])
            said.append(f"Left out: {names}. A book has no place for an opening library; PGN has.")
        return DamageNote(said, self._details(by_file)) if said else None

    def _explained(self, file: str, problems: list[Problem]) -> str:
        """Say what became of a file. Only games in this book count: others may not be picked."""
        here, damaged = self._saved[file], len(self._damaged[file])
        said = f"This {self._whole} has {counted(here, 'game') if here else 'games'}"
        said += f" from the file {_quoted(file)}" if self._part.is_joined and file else ""
        said += f", {damaged:,} only in part." if damaged else "."
        if lost := tally(problems, here).lost:
            said += f" At least {lost:,} of the file's games could not be read"
            said += ", though the other files may have them." if len(self._saved) > 1 else "."
        _, why, advice = advise(problems)
        return one_line(f"{said} {why} If you miss anything here: {advice[0].lower()}{advice[1:]}")

    def _details(self, by_file: dict[str, list[Problem]]) -> list[str]:
        untold = (
            p for file, own in by_file.items() for p in own if p.game not in self._damaged[file]
        )
        return [one_line(line.text) for line in lines_on(untold, in_full=True)]


def _listed(files: list[str]) -> str:
    more = [f"{len(files) - _FEW_FILES:,} more"] if len(files) > _FEW_FILES else []
    return ", ".join([*map(_quoted, files[:_FEW_FILES]), *more])


def _quoted(file: str) -> str:
    return f"“{one_line(PurePath(file).name)}”"
