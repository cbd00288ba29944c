"""What we say of each thing that `identify` has judged. Each function returns it with that said."""

from dataclasses import replace

from sigmaconv.containers import Entry
from sigmaconv.containers.members import ANOTHER_COPY, bad_copy, cannot_open
from sigmaconv.formats.common.holes import is_padding
from sigmaconv.formats.encoded import Encoding
from sigmaconv.formats.foreign import Foreign, has_media_name
from sigmaconv.formats.table import Reader
from sigmaconv.model.codes import Code
from sigmaconv.model.macfile import Data
from sigmaconv.model.problems import Problem, loss, warning, with_option
from sigmaconv.model.text import counted

UNIDENTIFIED_CODES: tuple[Code, ...] = "looked_past", "unidentified", "all_zeros"
"""The codes of the warnings on a file that does not seem to be Sigma's, but may be or hide one."""

CARVED = loss(
    "carved",
    "found by scanning: its name is unknown, it may have been deleted, and if it lay in pieces, "
    "its text may hold parts of other files",
)
_JOINED = warning(
    "joined", "lay unlisted in another file, or was joined to it, and so has no name of its own"
)
_NOT_SCANNED = warning(
    "looked_past",
    "unknown, and too large to be scanned unasked; give it by itself to have it scanned",
)


def on_sigma_file(entry: Entry, reader: Reader, end: int, next_start: int) -> Entry:
    """Remark on a Sigma file that its reader uses up to `end`, and on the bytes after that."""
    if entry.role == "unread":
        entry = entry.with_problems(_JOINED)
    return entry.with_problems(*_after_the_end(entry.file.data, end, next_start, reader))


def on_foreign(entry: Entry, looks: Foreign) -> Entry:
    """Remark on something that is no Sigma file."""
    size = counted(len(entry.file.data), "byte")
    if looks.nature == "container":
        unopened = replace(entry, role="unopened", kind=looks.kind)
        return unopened.with_problems(cannot_open(looks.description, looks.advice))
    if entry.role == "unread":
        message = f"left out {size} from byte {entry.offset:,}, in which no Sigma file was found"
        return entry.with_problems(warning("unread_bytes", message, entry.offset))
    if looks.nature == "wiped":
        message = f"its {size} hold {looks.description}, as if they were wiped; {ANOTHER_COPY}"
        return entry.with_problems(warning("all_zeros", message))
    if looks.nature == "unknown":
        message = f"cannot tell what this is; no game was found in its {size}"
        return entry.with_problems(warning("unidentified", message))
    if looks.nature == "suspect":
        return entry.with_problems(warning("looked_past", looks.description))
    return entry


def on_placeholder(entry: Entry, name: str) -> Entry:
    """Remark on iCloud's placeholder for the file `name`."""
    reason = f'"{name}" is only in iCloud'
    if has_media_name(name):
        return entry.with_problems(warning("not_downloaded", f"{reason}, but will hold no games"))
    advice = "download it (in the Finder, choose Download Now), and try again"
    lost = loss("not_downloaded", f"{reason}, and was not read; {advice}")
    return replace(entry, role="unopened").with_problems(lost)


def on_undecoded(entry: Entry, encoding: Encoding) -> Entry:
    """Remark on text in a mail that still holds encoded lines."""
    cause = f"holds lines of {encoding} that gave no file"
    if encoding in ("uuencode", "BinHex"):  # Nothing but a file is ever written so.
        cause += ", as its start is missing or damaged"
        return entry.with_problems(bad_copy("damaged_container", cause))
    advice = "if an attachment is missing, save it with a mail program"
    return entry.with_problems(warning("looked_past", f"{cause}; {advice}"))


def on_too_large(entry: Entry, looks: Foreign) -> Entry:
    """Remark on a file that was not scanned, for its size."""
    is_unknown = looks.nature == "unknown"
    return entry.with_problems(_NOT_SCANNED) if is_unknown else on_foreign(entry, looks)


def _after_the_end(data: Data, end: int, next_start: int, reader: Reader) -> list[Problem]:
    if is_padding(data, end, next_start):
        return []
    what = f"{counted(next_start - end, 'byte')} after its end, from byte {end:,}"
    if reader.end_is_uncertain:
        message = f"cannot make sense of the {what}, which may have been a part of it"
        return [bad_copy("trailing_bytes", message, end)]
    records = reader.dead_records.scan(data, end, next_start) if reader.dead_records else ()
    left_out = warning("trailing_bytes", f"left out the {what}", end)
    if not (count := sum(1 for _ in records)):
        return [left_out]
    if reader.records:  # It is only records and states no end, so these are simply its own.
        return []
    reason = f"{left_out.reason}, with {counted(count, 'game')} that it may have deleted"
    return [with_option(replace(left_out, reason=reason), "include_deleted", "shows them")]
