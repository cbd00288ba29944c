"""What is known about each format that sigmaconv reads. `formats/table.py` has their readers."""

from typing import Literal, NamedTuple


class Format(NamedTuple):
    name: str
    """Also the extension that people give to such a file."""
    description: str
    holds: Literal["game", "collection", "library"]
    type_codes: tuple[str, ...] = ()
    has_evaluations: bool = True
    """False for a library whose verdict 1 means only "in the library", not "equal"."""


GC5 = Format("gc5", "Sigma Chess 5 or 6 collection", "collection", ("∑GC5",))
GM5 = Format("gm5", "Sigma Chess 5 or 6 game", "game", ("∑GM5",))
GCX = Format("gcx", "Sigma Chess version 4 collection", "collection", ("∑GCX",))
GMX = Format("gmx", "Sigma Chess 3 or 4 game", "game", ("∑GMX",))
GAM = Format("gam", "Sigma Chess 2 game", "game", ("∑GAM", "XLGM", "CHGM"))
LB6 = Format("lb6", "Sigma Chess 6 opening library", "library", ("∑LB6",))
LB5 = Format("lb5", "Sigma Chess 5 opening library", "library", ("∑LB5",), has_evaluations=False)
LBX = Format(
    "lbx", "Sigma Chess 4 opening library", "library", ("∑LBX", "∑LIB"), has_evaluations=False
)
SIGMA_FORMATS = {each.name: each for each in (GC5, GM5, GCX, GMX, GAM, LB6, LB5, LBX)}
TYPE_CODES = frozenset(code for each in SIGMA_FORMATS.values() for code in each.type_codes)

JSON = Format("json", "sigmaconv JSON file", "collection")
JSON_LINES = Format("jsonl", "sigmaconv JSON Lines file", "collection")
LIBRARY_JSON = Format("json", JSON.description, "library")


def without_extension(name: str) -> str:
    """Return a file's name without the extension of a format of Sigma's, if it has one."""
    stem, _, extension = name.rpartition(".")
    return stem if stem and extension.lower() in SIGMA_FORMATS else name
