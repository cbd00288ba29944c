"""The scripts that a file's text may be in, each with some of its own words as a sample."""

import codecs
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sigmaconv import SigmaFile
from sigmaconv.api.client import Scripts

SCRIPTS = {
    "mac_roman": "Western European (the usual)",
    "mac_latin2": "Central European",
    "mac_cyrillic": "Cyrillic",
    "mac_greek": "Greek",
    "mac_iceland": "Icelandic",
    "mac_turkish": "Turkish",
    "shift_jis": "Japanese",
    "latin-1": "Western, imported from PGN",
    "cp437": "Western, imported from DOS",
    "cp1251": "Cyrillic, imported from PGN",
    "utf-8": "Unicode, imported from PGN",
}
USUAL = next(iter(SCRIPTS))

_SAMPLE_LENGTH = 24


@dataclass
class Script:
    codec: str
    name: str
    sample: str


def first_codec(file: SigmaFile) -> str:
    """Return the codec that a migration has remembered for `file`, or else the usual one."""
    codec = codecs.lookup(Scripts(USUAL).codec_of(file)).name
    if codec == codecs.lookup(USUAL).name:  # Without importing all the others.
        return USUAL
    return next((each for each in SCRIPTS if codecs.lookup(each).name == codec), codec)


def scripts_for(samples: Sequence[str]) -> list[Script]:
    """Return each script with `samples` in it; none, if the text would be the same in each.

    They must have been read in the usual script, which keeps every byte apart.
    """
    stored = [_excerpt(text).encode(USUAL) for text in samples]
    return [Script(*each, _sample(stored, each[0])) for each in SCRIPTS.items() if stored]


def _excerpt(text: str) -> str:
    """Return the end of `text`, if its start would show nothing that differs."""
    first = next(index for index, char in enumerate(text) if not char.isascii())
    return text[text.rfind(" ", 0, first) + 1 :] if first > _SAMPLE_LENGTH // 2 else text


def _sample(stored: Iterable[bytes], codec: str) -> str:
    texts = (each.decode(codec, "replace") for each in stored)
    sample = " · ".join(text[:_SAMPLE_LENGTH] for text in texts)
    return "".join(char if char.isprintable() else "\N{REPLACEMENT CHARACTER}" for char in sample)
