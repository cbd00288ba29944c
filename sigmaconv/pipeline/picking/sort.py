"""Sorting games by what their tags mean: unknown values last, and equal ones as they came."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from sigmaconv.model.contents import Contents
from sigmaconv.model.dates import pgn_date
from sigmaconv.model.errors import OptionError
from sigmaconv.model.text import folded

Key = tuple[object, ...]

_UNKNOWN: Key = (True,)
_RESULTS = ("1-0", "1/2-1/2", "0-1")


@lru_cache(maxsize=1 << 16)
def _text(text: str) -> Key:
    """Return a key that ignores case and accents, and puts 9 before 10."""
    if not (words := folded(text)).strip("?-. "):
        return _UNKNOWN
    parts = re.split(r"(\d{1,9})", words)
    return (False, *(int(part) if index % 2 else part for index, part in enumerate(parts)))


def _date(typed: str) -> Key:
    date = pgn_date(typed)  # A question mark sorts after every digit.
    return _UNKNOWN if date == "????.??.??" else (False, date)


_KEYS: dict[str, Callable[[str], Key]] = {
    "date": _date,
    **dict.fromkeys(["white", "black", "event", "site", "round"], _text),
    "result": lambda result: (False, _RESULTS.index(result)) if result in _RESULTS else _UNKNOWN,
    "eco": _text,
}


def sort_fields(keys: str | Iterable[str]) -> list[str]:
    """The fields that `keys` name: a list, or text such as `date,white`."""
    listed = keys if isinstance(keys, Iterable) and not isinstance(keys, str) else [keys]
    names = ",".join(map(str, listed)).lower().replace("players", "white,black").split(",")
    fields = [name.strip() for name in names]
    if unknown := [name for name in fields if name not in _KEYS]:
        raise OptionError(f"cannot sort by {unknown[0]!r}; choose from {', '.join(_KEYS)}")
    return fields


def sort_order(
    inputs: Sequence[Contents], fields: Sequence[str], reverse: bool = False
) -> list[int]:
    """Return the places of the games, counted from 0 through all `inputs`, in the order wanted."""
    games = (game for each in inputs for game in each.tags())
    keys = [tuple(_KEYS[name](getattr(game, name)) for name in fields) for game in games]
    if reverse:  # Unknown values still come last.
        keys = [tuple((key != _UNKNOWN, key) for key in of_game) for of_game in keys]
    return sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse)
