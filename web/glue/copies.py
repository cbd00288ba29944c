"""Which files repeat others, so that nobody is surprised by games that come twice."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from glue.words import as_place
from sigmaconv import FileInfo, SigmaFile
from sigmaconv.api.client import losses

_Outline = tuple[str, str, str, int]
"""A game's name, date, result and length."""


@dataclass
class Copy:
    sentence: str
    has_games: bool
    """If not, it is an opening library, which "Each game once" does not leave out."""


def copies(files: Iterable[tuple[SigmaFile, FileInfo]]) -> Iterator[Copy]:
    """Yield each file that has another's bytes, or whose whole games all seem to be in another.

    The second is how an older backup looks, or a damaged one. Of two alike, one with a loss is
    named, since the user may remove it.
    """
    by_size: dict[int, list[SigmaFile]] = defaultdict(list)
    holders: dict[_Outline, list[tuple[SigmaFile, set[_Outline]]]] = defaultdict(list)
    distinct = []
    for file, info in sorted(files, key=lambda f: (bool(losses(f[1].problems)), len(f[0].path))):
        if same := [other for other in by_size[len(file.data)] if other.data[:] == file.data[:]]:
            advice = "" if info.games else " Remove one, or its lines come twice."
            yield Copy(f"{_quoted(file)} is a copy of {_quoted(same[0])}.{advice}", not advice)
        else:
            by_size[len(file.data)].append(file)
            distinct.append((file, _outlines(info)))
    for file, games in sorted(distinct, key=lambda each: -len(each[1])):
        if games and (larger := [other for other, its in holders[min(games)] if games <= its]):
            sentence = f"The games of {_quoted(file)} seem to be in {_quoted(larger[0])} too."
            yield Copy(sentence, has_games=True)
        else:
            for game in games:
                holders[game].append((file, games))


def _outlines(info: FileInfo) -> set[_Outline]:
    whole = (game for game in info.contents or () if game.plies and game.status != "partial")
    return {(game.name, game.date, game.result, game.plies) for game in whole}


def _quoted(file: SigmaFile) -> str:
    return f"“{as_place(file.path)}”"
