"""Which files repeat others, so that nobody is surprised by games that come twice."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from glue.words import as_place
from sigmaconv import FileInfo, SigmaFile

_Outline = tuple[str, str, str, int]
"""A game's name, date, result and length."""


@dataclass
class Copy:
    sentence: str
    has_games: bool
    """If not, it is an opening library, which "Each game once" does not leave out."""


def copies(files: Iterable[tuple[SigmaFile, FileInfo]]) -> Iterator[Copy]:
    """Yield each file that has another's bytes, or whose whole games all seem to be in another.

    The second is how an older backup looks, or a damaged one.
    """
    by_size: dict[int, list[SigmaFile]] = defaultdict(list)
    holders: dict[_Outline, list[tuple[SigmaFile, set[_Outline]]]] = defaultdict(list)
    outlined = [(file, info, _outlines(info)) for file, info in files]
    for file, info, games in sorted(outlined, key=lambda each: (-len(each[2]), len(each[0].path))):
        same = [other for other in by_size[len(file.data)] if other.data[:] == file.data[:]]
        larger = [other for other, its in holders[min(games)] if games <= its] if games else []
        if same:
            advice = "" if info.games else " Remove one, or its lines come twice."
            yield Copy(f"{_quoted(file)} is a copy of {_quoted(same[0])}.{advice}", not advice)
        elif larger:
            sentence = f"The games of {_quoted(file)} seem to be in {_quoted(larger[0])} too."
            yield Copy(sentence, has_games=True)
        else:
            by_size[len(file.data)].append(file)
            for game in games:
                holders[game].append((file, games))


def _outlines(info: FileInfo) -> set[_Outline]:
    whole = (game for game in info.contents or () if game.plies and game.status != "partial")
    return {(game.name, game.date, game.result, game.plies) for game in whole}


def _quoted(file: SigmaFile) -> str:
    return f"“{as_place(file.path)}”"
