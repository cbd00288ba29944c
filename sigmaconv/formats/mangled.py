"""Files that a transfer took for text: it changed their line ends, or made them UTF-8."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from sigmaconv.formats import table
from sigmaconv.formats.table import Reader
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import FormatError
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import loss, losses, with_code

_SAMPLE_BYTES = 1 << 18
_SAMPLE_GAMES = 100
_LARGEST_WITHOUT_MAGIC = 1 << 23
_MANY_FEEDS = 8
_MAGIC = {b"\5\0": table.GC5, b"SIZE\0": table.GCX}
_LONE_ENDS = re.compile(rb"\r(?!\n)"), re.compile(rb"\n(?<!\r\n)")
_ADVICE = "if the original still exists, copy it again in binary mode, or inside a zip"

# Windows' own decoder lets the five bytes that cp1252 lacks through, as Latin-1 does.
_WINDOWS = {ord(bytes([b]).decode("cp1252", "ignore") or chr(b)): b for b in range(0x80, 0xA0)}


class _Diagnosis(NamedTuple):
    cause: str
    reader: Reader
    best: MacFile | None
    """With the change undone as far as can be; None if nothing is left to read."""


class _Health(NamedTuple):
    """How well a file reads; a greater value is better."""

    intact_games: int = -1
    """Among the first; -1 for what is no Sigma file."""
    negated_problem_count: int = 0
    is_intact: bool = False
    is_untruncated: bool = False


def reader_of(file: MacFile) -> Reader | None:
    """Return the reader of what a mangled file was; None for any other file."""
    diagnosis = _diagnose(file)
    return diagnosis and diagnosis.reader


def only_moves_can_tell(file: MacFile) -> bool:
    """Return whether it would look the same if its CRs had become LFs, as many small files do."""
    sample = file.data[:_SAMPLE_BYTES]
    is_whole_and_binary = len(sample) == len(file.data) and not _is_utf8(sample)
    return is_whole_and_binary and b"\r" not in sample and sample.count(b"\n") < _MANY_FEEDS


def read(file: MacFile, letters: bytes) -> Contents:
    """Read a mangled file with the change undone as far as can be, and report it as a loss."""
    diagnosis = _diagnose(file)
    assert diagnosis
    said = f"mangled by a text-mode transfer: {diagnosis.cause}"
    if diagnosis.best is None:
        raise FormatError(f"a Sigma Chess file, {said}; {_ADVICE}")
    found = diagnosis.reader.read(diagnosis.best, letters)
    message = f"{said}; this was undone as far as can be, but any move may be wrong; {_ADVICE}"
    return replace(found, problems=(loss("text_mode", message), *found.problems))


def _diagnose(file: MacFile) -> _Diagnosis | None:
    sample = file.data[:_SAMPLE_BYTES].removeprefix(codecs.BOM_UTF8)
    by_magic = next((reader for magic, reader in _MAGIC.items() if sample.startswith(magic)), None)
    if not (by_magic or (b"\0" in sample and len(file.data) <= _LARGEST_WITHOUT_MAGIC)):
        return None
    is_utf8 = not sample.isascii() and _is_utf8(sample)
    if by_magic and is_utf8 and "\ufffd".encode() in sample:
        cause = "it was re-encoded as UTF-8, which destroyed half of its bytes"
        return _Diagnosis(cause, by_magic, None)
    if not is_utf8 and (b"\n" not in sample or all(each.search(sample) for each in _LONE_ENDS)):
        return None
    return _best_explanation(file, is_utf8)


def _best_explanation(file: MacFile, is_utf8: bool) -> _Diagnosis | None:
    """A suspicion counts if undoing it makes more games whole, or if nothing else explains them."""
    data, cause, best = file.data[:], "", file
    # Judging health replays moves, so first see whether any undoing leaves a Sigma file at all.
    undoings = (replace(file, data=undone) for _, undone in _reversals(data, is_utf8))
    if not (_has_only_feeds(data) or any(map(table.by_certain_signs, undoings))):
        return None
    best_health = _health(file)
    if best_health.is_intact:
        return None
    # Undoing CR to LF also changes the original LFs, so it may not improve health.
    # Infer it from the absence of CRs.
    if best_health.is_untruncated and _has_only_feeds(data):
        cause = "every CR became LF, it seems"
    for suspicion, undone in _reversals(data, is_utf8):
        if (health := _health(replace(file, data=undone))) > best_health:
            cause, best, best_health = suspicion, replace(file, data=undone), health
    reader = table.by_certain_signs(best) if cause else None
    return reader and _Diagnosis(cause, reader, best)


def _has_only_feeds(data: bytes) -> bool:
    return b"\r" not in data and data.count(b"\n") >= _MANY_FEEDS


def _is_utf8(sample: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample)
    except UnicodeDecodeError:
        return False
    return True


def _reversals(data: bytes, is_utf8: bool) -> Iterator[tuple[str, bytes]]:
    if not is_utf8:
        yield from _line_end_reversals(data)
        return
    text = data.decode("utf-8-sig", "replace")
    for encoding, characters in ("mac_roman", text), ("latin-1", text.translate(_WINDOWS)):
        with suppress(UnicodeEncodeError):
            plain, cause = characters.encode(encoding), "it was re-encoded as UTF-8"
            yield cause, plain
            for also, undone in _line_end_reversals(plain):
                yield f"{cause}, and {also}", undone


def _line_end_reversals(data: bytes) -> Iterator[tuple[str, bytes]]:
    returns, pairs, feeds = data.count(b"\r"), data.count(b"\r\n"), data.count(b"\n")
    if pairs and pairs == returns:
        yield "every CR became CRLF", data.replace(b"\r\n", b"\r")
    if pairs and pairs == feeds:
        yield "every LF became CRLF", data.replace(b"\r\n", b"\n")
    if feeds and not returns:
        yield "every CR became LF", data.replace(b"\n", b"\r")


def _health(file: MacFile) -> _Health:
    reader = table.by_certain_signs(file)
    if reader is None:
        return _Health()
    found = reader.read(file, b"")
    if found.library:
        whole = [not losses(found.problems)]
    else:
        batches = islice(found.first(_SAMPLE_GAMES).batches(), 1)
        games = (game for batch in batches for game in batch.games())
        whole = [game.status in ("ok", "recovered") for game in games] or [True]
    is_untruncated = not with_code(losses(found.problems), "truncated")
    return _Health(sum(whole), -len(found.problems), all(whole), is_untruncated)
