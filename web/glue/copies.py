"""Which files repeat others, so that nobody is surprised by games that come twice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from glue.words import as_place
from sigmaconv import FileInfo, SigmaFile

_Outline = tuple[str, str, str, int]


def copies(files: Sequence[tuple[SigmaFile, FileInfo]]) -> Iterator[str]:
    """Yield a sentence on each file that has another's bytes, or seems to be a part of another.

    The second is judged by the games' names, dates, results and lengths, as for an older backup.
    """
    by_size: dict[int, list[SigmaFile]] = defaultdict(list)
    holders: dict[_Outline, list[tuple[SigmaFile, set[_Outline]]]] = defaultdict(list)
    for file, info in sorted(files, key=lambda pair: (-(pair[1].games or 0), len(pair[0].path))):
        games: set[_Outline] = {
            (game.name, game.date, game.result, game.plies)
            for game in info.contents or ()
            if game.plies
        }
        same = [other for other in by_size[len(file.data)] if other.data[:] == file.data[:]]
        larger = [other for other, its in holders[min(games)] if games <= its] if games else []
        if same:
            yield f"{_quoted(file)} is a copy of {_quoted(same[0])}."
        elif larger:
            yield f"The games of {_quoted(file)} seem to be in {_quoted(larger[0])} too."
        else:
            by_size[len(file.data)].append(file)
            for game in games:
                holders[game].append((file, games))


def _quoted(file: SigmaFile) -> str:
    return f"“{as_place(file.path)}”"
