"""Running Typst on our template. The author's text reaches it as data, never as markup."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import typst

from sigmaconv.model.errors import SigmaError
from sigmaconv.model.problems import Problem, loss
from sigmaconv.model.text import counted

_TEMPLATE = Path(__file__).with_name("template") / "main.typ"
_MAX_NAMED = 8
_RUNS_CACHED = 10
"""Typst keeps what it has laid out until so many runs have had no use for it."""


def typeset(book: Mapping[str, object], report: Callable[[Problem], None]) -> bytes:
    """Return the PDF of `book`, which the template reads by its keys."""
    data = _with_stand_ins(json.dumps(book, ensure_ascii=False), report)
    for _ in range(_RUNS_CACHED):  # Or the parts of a book would add up in memory.
        typst.compile(b"", font_paths=_fonts())
    try:
        # Tags would make the file four times as large.
        return typst.compile(
            _TEMPLATE, font_paths=_fonts(), sys_inputs={"book": data}, pdf_tags=False
        )
    except typst.TypstError as error:
        raise SigmaError(f"Typst could not make the PDF ({error.message}); try HTML") from None


@cache
def _fonts() -> typst.Fonts:
    """Return Typst's own fonts and the system's, which take a while to list."""
    return typst.Fonts()


def _with_stand_ins(text: str, report: Callable[[Problem], None]) -> str:
    """Return `text` with `[U+F8FF]` for each character that no font has, and report those."""
    accents = "".join(char for char in set(text) if unicodedata.category(char).startswith("M"))
    # A letter and its accents must come from one font.
    letter = re.compile(rf".[{accents}]+|[^ -~]" if accents else "[^ -~]")
    missing = _without_font(sorted(set(letter.findall(text))))
    if not missing:
        return text
    report(_loss(char for each in missing for char in each if not char.isascii()))
    stand_ins = {
        each: "".join(char if char.isascii() else f"[{_code(char)}]" for char in each)
        for each in missing
    }
    return letter.sub(lambda found: stand_ins.get(found[0], found[0]), text)


def _without_font(letters: Sequence[str]) -> list[str]:
    """Return those that Typst would draw as a box, which it admits only when asked for PDF/A."""
    escaped = ("".join(f"\\u{{{ord(char):x}}}" for char in each) for each in letters)
    trial = "".join(f"#block[{each}]\n" for each in escaped).encode()
    try:
        typst.compile(trial, font_paths=_fonts(), pdf_standards="a-2b", timestamp=0, pdf_tags=False)
    except typst.TypstError as error:
        return [letters[int(line) - 1] for line in re.findall(r"\.typ:(\d+):", error.diagnostic)]
    return []


def _loss(missing: Iterable[str]) -> Problem:
    chars = sorted(set(missing))
    names = [f"{_code(char)} {unicodedata.name(char, '')}".strip() for char in chars[:_MAX_NAMED]]
    names += ["and more"] if len(chars) > _MAX_NAMED else []
    return loss(
        "no_font",
        f"no font on this computer has {counted(len(chars), 'character')} ({', '.join(names)}), "
        f"so the PDF shows the code instead, as in [{_code(chars[0])}]; "
        "install a font that does, or convert to HTML",
    )


def _code(char: str) -> str:
    return f"U+{ord(char):04X}"
