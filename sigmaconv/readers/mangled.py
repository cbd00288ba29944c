"""Files that a transfer took for text: it changed their line ends, or made them UTF-8."""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from sigmaconv.errors import FormatError
from sigmaconv.macfile import MacFile
from sigmaconv.problems import loss
from sigmaconv.readers.records import Contents
from sigmaconv.readers.v4 import files as v4
from sigmaconv.readers.v5 import collection, game

_SAMPLE_BYTES = 1 << 18
_SAMPLE_GAMES = 100
_ADVICE = "if the original still exists, copy it again in binary mode, or inside a zip"

# Windows' own decoder lets the five bytes that cp1252 lacks through, as Latin-1 does.
_WINDOWS = {ord(bytes([b]).decode("cp1252", "ignore") or chr(b)): b for b in range(0x80, 0xA0)}


def diagnose(file: MacFile) -> tuple[str, MacFile | None] | None:
    """What happened to the file, and the file with that undone, where that is possible.

    A suspicion counts only if undoing it makes more games whole.
    """
    sample = file.data[:_SAMPLE_BYTES].removeprefix(codecs.BOM_UTF8)
    has_magic = sample.startswith((b"\5\0", b"SIZE\0"))
    could_be_one_game = sample.startswith((b"\0", b"\1")) and len(file.data) <= _SAMPLE_BYTES
    if not (has_magic or could_be_one_game):
        return None
    is_utf8 = not sample.isascii() and _is_utf8(sample)
    if is_utf8 and "\ufffd".encode() in sample and has_magic:
        return "it was re-encoded as UTF-8, which destroyed half of its bytes", None
    single = sample.replace(b"\r\n", b"")
    if not is_utf8 and (b"\n" not in sample or (b"\r" in single and b"\n" in single)):
        return None
    best, most = None, _health(file)
    for cause, data in _reversals(file.data[:], is_utf8) if most[0] < 1 else ():
        undone = replace(file, data=data)
        if (health := _health(undone)) > most:
            best, most = (cause, undone), health
    return best


def format_of(file: MacFile) -> str | None:
    """What a mangled file was; None for any other."""
    if (diagnosis := diagnose(file)) is None:
        return None
    contents = _read(diagnosis[1], include_deleted=False) if diagnosis[1] else None
    return contents.format if contents else "gcx" if v4.is_record(file) else "gc5"


def read_mangled(file: MacFile, include_deleted: bool) -> Contents:
    cause, undone = diagnose(file) or ("", None)
    said = f"mangled by a text-mode transfer: {cause}"
    contents = _read(undone, include_deleted) if undone else None
    if contents is None:
        raise FormatError(f"a Sigma Chess file, {said}; {_ADVICE}")
    message = f"{said}; this was undone as far as can be, but any game may be wrong; {_ADVICE}"
    return replace(contents, problems=[loss("text_mode", message), *contents.problems])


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


def _read(file: MacFile, include_deleted: bool) -> Contents | None:
    if collection.is_collection(file):
        return collection.read_collection(file, include_deleted)
    if v4.is_record(file):
        return (v4.read_collection if v4.is_collection(file) else v4.read_game)(
            file, include_deleted
        )
    return game.read_game(file, include_deleted) if game.is_game(file) else None


def _health(file: MacFile) -> tuple[float, int]:
    """The share of the first games that are whole, and then how few problems the file has."""
    contents = _read(file, include_deleted=False)
    if contents is None:
        return 0, -len(file.data)
    indices = range(min(len(contents.games), _SAMPLE_GAMES))
    games = [g for batch in islice(contents.games.batches(indices), 1) for g in batch.decode()]
    whole = sum(g.status in ("ok", "recovered") for g in games)
    return whole / len(games) if games else 1, -len(contents.problems)
