"""Lines of Base64, uuencode or BinHex in a text that no container has decoded."""

import re
from typing import Literal

from sigmaconv.model.macfile import Data

Encoding = Literal["uuencode", "BinHex", "Base64", "quoted-printable"]

_LINES: dict[Encoding, bytes] = {
    "uuencode": rb"M[ -`]{60}",
    "Base64": rb"[A-Za-z0-9+/=]{60,}+",
    "BinHex": rb"[!-\-0-689@-NP-VX-Z\[`a-fh-mp-r:]{60,}+",
}
BINHEX_LINE = re.compile(_LINES["BinHex"])
BASE64_LINE = re.compile(_LINES["Base64"] + b"|" + _LINES["uuencode"])

# Signatures, certificates and keys hold no file.
_ARMOUR = re.compile(
    rb"-----BEGIN [A-Z0-9 ]*?(?:SIGNATURE|CERTIFICATE|KEY|CRL)(?>(?:[^-]++|-(?!----[BE]))*)-----E"
)
_RUN = re.compile(
    rb"[\r\n](?:[> ]*+%s|((?>(?:(?>(?:> ?)*)(?:%s) ?(?:[\r\n]+(?=[^\r\n-])|(?![^\r\n])))+)))"
    % (_ARMOUR.pattern, b"|".join(_LINES.values()))
)
# A small file has no full line.
_TRACES: dict[bytes, Encoding] = {
    rb"(?s)begin [0-7]{3,6} .{1,99}?[!-`]{20}": "uuencode",
    rb"`[\r\n]++[> ]*+end\b": "uuencode",
    rb"must be converted with BinHex.{0,9}\s+:": "BinHex",
    rb"=0(?:0=[0-9A-F]{2}|0.{0,70}=00|A.{0,76}=[\r\n])": "quoted-printable",
}
_ALPHABETS = [bytes(low <= byte <= high for byte in range(256)) for low, high in (b"!z", b" `")]
_CAPITALS = re.compile(rb"(?:[A-Z0-9,.!?']++ ){4}")  # A sentence can pass for uuencode.
_FEWEST_CHARACTERS = 18  # Rules of dashes, and hexadecimal, fit the alphabets too, but use less.


def has_long_run(sample: bytes) -> bool:
    """Return whether `sample` may have an encoded line: a quick look, since every file is asked."""
    return any(b"\1" * 60 in sample.translate(table, b"\0") for table in _ALPHABETS)


def fills(line: re.Pattern[bytes], sample: bytes) -> bool:
    """Return whether most of `sample` is such lines, which use much of their alphabet."""
    text = _ARMOUR.sub(b"", sample.replace(b"\0", b""))
    lines = b"".join(filter(line.fullmatch, text.splitlines()))
    return 2 * len(lines) > len(sample) - sample.count(0) and len(set(lines)) > 32


def first_run(text: Data) -> Encoding | None:
    """Return the encoding of the first run of encoded lines in `text`, if it has one."""
    for run in _RUN.finditer(b"\n" + text if isinstance(text, bytes) else text):
        for line in (each.lstrip(b"> ") for each in (run[1] or b"").splitlines()):
            if len(set(line)) > _FEWEST_CHARACTERS and not _CAPITALS.match(line):
                return next(name for name, pattern in _LINES.items() if re.match(pattern, line))
    return next((name for trace, name in _TRACES.items() if re.search(trace, text)), None)
