"""What mail, uuencode and BinHex share: the text that lies around their files."""

import re
from collections.abc import Iterable
from functools import partial

from sigmaconv.containers.limits import gather
from sigmaconv.containers.members import Member, Unpacked
from sigmaconv.containers.spans import Span
from sigmaconv.model.macfile import Data, MacFile

NAME = "(text)"
# What shows that more than a signature or a list's footer follows: another file, or another mail.
MORE_THAN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x19]|(?i:content-transfer-encoding:\s*base64)")
# A long line that is no rule and no address, or what starts or ends an encoded file.
_MAY_BE_ENCODED = re.compile(
    rb"(?<![^\r\n])[> ]*+(?:(?![-=_*~#]{9}):?[!-9;-~]{60}|M[ -`]{60}|`\s+[> ]*end)"
    rb"|\(This file must be converted|=00|begin [0-7]{3}"
)


def leftover(data: Data, spans: Iterable[Span]) -> list[Member]:
    """Return the text at `spans` as one member, if another file may be encoded in it."""
    spans = [span for span in spans if _MAY_BE_ENCODED.search(data, *span)]
    size = sum(end - start for start, end in spans)
    return [Member((NAME,), partial(_read, data, spans), size, is_nameless=True)] if spans else []


def _read(data: Data, spans: list[Span]) -> Unpacked:
    view = memoryview(data)
    pieces = (piece for start, end in spans for piece in (view[start:end], memoryview(b"\n")))
    return MacFile(NAME, gather(pieces)), []


def line_end(data: Data, at: int) -> int:
    """Return the offset past the line break that lies at `at`, if one does."""
    following = data[at : at + 2]
    return at + (2 if following == b"\r\n" else following.startswith((b"\r", b"\n")))
