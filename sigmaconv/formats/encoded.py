"""Lines of Base64, uuencode or BinHex in a text that no container has decoded."""

import re
from typing import Literal

from sigmaconv.model.macfile import Data

Encoding = Literal["uuencode", "BinHex", "Base64", "quoted-printable"]

_BINHEX = rb"[!-\-0-689@-NP-VX-Z\[`a-fh-mp-r:]{60,}+"
_BASE64 = rb"[A-Za-z0-9+/=]{60,}+"
_UUENCODE = rb"M[ -`]{60}"
BINHEX_LINE = re.compile(_BINHEX)
BASE64_LINE = re.compile(_BASE64 + b"|" + _UUENCODE)

# Signatures, certificates and keys hold no file.
_ARMOUR = rb"-----BEGIN [A-Z0-9 ]*?(?:SIGNATURE|CERTIFICATE|KEY|CRL)(?:[^-]++|-(?!----[BE]))*+"
_HARMLESS = re.compile(_ARMOUR)
_LINES: dict[Encoding, bytes] = {"uuencode": _UUENCODE, "Base64": _BASE64, "BinHex": _BINHEX}
# A small file has no full line, but still one of its two ends.
_FRAME = rb"begin [0-7]{3,6} .{1,99}?[!-`]{20}|`[\r\n]++[> ]*+end\b"
_ESCAPED_NULS = rb"=00(?:=[0-9A-F]{2}|.{0,70}=00)"
_LINE = rb"(?:> ?)*+(?:%s) ?(?:[\r\n]++|\Z)" % b"|".join(_LINES.values())
_RUN = re.compile(
    rb"(?s)%s|(?P<frame>%s)|(?P<nuls>%s)|(?<![^\r\n])(?P<lines>(?:%s)++)"
    % (_ARMOUR, _FRAME, _ESCAPED_NULS, _LINE)
)
_WORDS = re.compile(rb"(?:[A-Z0-9,.!?']++ ){4}.*")
_FEWEST_CHARACTERS = 18  # Rules of dashes, and hexadecimal, fit the alphabets too, but use less.


def fills(line: re.Pattern[bytes], sample: bytes) -> bool:
    """Return whether most of `sample` is such lines, which use much of their alphabet."""
    if not line.search(sample):
        return False
    text = _HARMLESS.sub(b"", sample.replace(b"\0", b""))
    lines = b"".join(filter(line.fullmatch, text.splitlines()))
    return 2 * len(lines) > len(sample) - sample.count(0) and len(set(lines)) > 32


def first_run(text: Data) -> Encoding | None:
    """Return the encoding of the first run of encoded lines in `text`, if it has one."""
    for run in _RUN.finditer(text):
        if run["frame"] or run["nuls"]:
            return "uuencode" if run["frame"] else "quoted-printable"
        lines = [line.lstrip(b"> ") for line in (run["lines"] or b"").splitlines()]
        # A sentence in capitals has the alphabet of uuencode, and at times its length.
        if len(set(b"".join(lines))) > _FEWEST_CHARACTERS and not _WORDS.fullmatch(lines[0]):
            return next(name for name, line in _LINES.items() if re.match(line, lines[0]))
    return None
