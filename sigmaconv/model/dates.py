"""What can be known for certain about a date that was typed as free text."""

import re
from datetime import date
from functools import lru_cache

_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)", re.ASCII)
_PGN_FORM = re.compile(r"(\d{4}|\?{4})\.(\d\d|\?\?)\.(\d\d|\?\?)", re.ASCII)
_YEAR_FIRST = re.compile(r"\d{4}[./ -](\d\d?)(?:[./ -](\d\d?))?", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)[./ -](?:(\d\d?)[./ -])?\d{4}", re.ASCII)
_MONTH_NAME = re.compile(r"(?:(\d\d?)[./ -]*)?([a-z]{3,9})[./, -]*\d{4}", re.ASCII)
_MONTH_FIRST = re.compile(r"([a-z]{3,9})[./ -]*(\d\d?)(?:st|nd|rd|th)?[./, -]+\d{4}", re.ASCII)
_EIGHT_DIGITS = re.compile(r"([12]\d{3})(\d\d)(\d\d)", re.ASCII)
_MONTHS = "january february march april may june july august september october november december"
_A_LEAP_YEAR = 2000


def year_of(typed: str) -> int | None:
    """The year, if it was typed in full: `98` could be in any century."""
    year = pgn_date(typed)[:4]
    return int(year) if year.isdigit() else None


def has_unclear_year(typed: str) -> bool:
    """Return whether a date has digits that may be a year, but tell none for certain: `12/3/98`."""
    return year_of(typed) is None and bool(re.match(r"(?!\?{4}).*\d\d", typed.strip()))


def comparable_date(typed: str) -> str:
    """Return a date in PGN's form if that says all that was typed, or else as it is."""
    full = pgn_date(typed)
    return full if full[5:7].isdigit() or full[:4] == typed else typed


@lru_cache(maxsize=4096)
def pgn_date(typed: str) -> str:
    """`YYYY.MM.DD`, with question marks for the parts that are unknown or in doubt."""
    typed = typed.strip().lower()
    if (found := _EIGHT_DIGITS.fullmatch(typed)) and _exists(*map(int, found.groups())):
        return ".".join(found.groups())
    if found := _PGN_FORM.fullmatch(typed):
        year, month, day = (int(part) if part.isdigit() else None for part in found.groups())
        if _exists(year, month, day):
            return typed
    years = _YEAR.findall(typed)
    if len(years) != 1:
        return "????.??.??"
    month, day = _month_and_day(typed, int(years[0]))
    return ".".join([years[0], *(f"{part:02}" if part else "??" for part in (month, day))])


def _month_and_day(typed: str, year: int) -> tuple[int | None, int | None]:
    readings: set[tuple[int, int | None]] = set()
    if found := _YEAR_FIRST.fullmatch(typed):
        # 2001/02 is as likely a season as a month.
        if found[2] or int(found[1]) != (year + 1) % 100:
            readings = {(int(found[1]), int(found[2]) if found[2] else None)}
    elif found := _YEAR_LAST.fullmatch(typed):
        first, second = int(found[1]), int(found[2] or 0)
        readings = {(first, second), (second, first)} if found[2] else {(first, None)}
    elif found := _MONTH_NAME.fullmatch(typed):
        readings = {(month, int(found[1]) if found[1] else None) for month in _named(found[2])}
    elif found := _MONTH_FIRST.fullmatch(typed):
        readings = {(month, int(found[2])) for month in _named(found[1])}
    possible = [reading for reading in readings if _exists(year, *reading)]
    return possible[0] if len(possible) == 1 else (None, None)


def _named(start: str) -> list[int]:
    return [month for month, name in enumerate(_MONTHS.split(), 1) if name.startswith(start)]


def _exists(year: int | None, month: int | None, day: int | None) -> bool:
    try:
        date(
            _A_LEAP_YEAR if year is None else year,
            1 if month is None else month,
            1 if day is None else day,
        )
    except ValueError:
        return False
    return True
