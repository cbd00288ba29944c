"""What a file is, when it is not Sigma's: by its content, or else by its type code."""

import re
from functools import cache
from typing import Literal, NamedTuple

from sigmaconv.formats import encoded
from sigmaconv.formats.common.holes import FILL_BYTES
from sigmaconv.model.aliases import is_alias
from sigmaconv.model.macfile import Data, MacFile

Nature = Literal["media", "text", "container", "suspect", "wiped", "unknown", "other"]
"""A `container` is one that was not opened. A `suspect` may be or hold a part of a Sigma file."""


class Foreign(NamedTuple):
    nature: Nature
    description: str
    kind: str = ""
    """For a container, the description without its article."""
    advice: str = ""
    """For a container, how else to open it."""


_UNPACK = "unpack it with another program, or try another copy"
_MOUNT = "open it on a Mac, and copy its files out"
_TNEF = "open the mail in Outlook and save its attachments, or unpack it with the program tnef"


def _container(kind: str, article: str = "a", advice: str = _UNPACK) -> Foreign:
    return Foreign("container", f"{article} {kind}".lstrip(), kind, advice)


_START = 40_000  # The signature library reads no further.
_TEXT_SAMPLE = 1 << 18
_LONGEST_PADDING = 512
_LARGEST_READ = 64 << 20

# What the signature library lacks: disks, and the files of a Mac.
_SIGNATURES: dict[bytes, Foreign] = {
    rb"[EL]VF[\t2]\r\n": _container("E01 forensic image", "an"),
    rb"[\xe9\xeb]..(?:NTFS|EXFAT)": _container("Windows disk"),
    rb"[\xe9\xeb].{10}\0[\2\4\x08\x10].{3}[\1\2].{4}[\xf0-\xff]": _container("DOS disk"),
    rb".{446}(?:[\0\x80].{15}){4}\x55\xaa": _container("partitioned PC disk"),
    rb".{32}NXSB": _container("APFS disk", "an"),
    rb"conectix|vhdxfile": _container("virtual disk"),
    rb"\x78\x9f\x3e\x22": _container("winmail.dat (TNEF)", "Outlook's", _TNEF),
    rb"SCP.{13}....\0\0|A2R[23]\xff|(?:MOOF|WOZ[12])\xff": _container("flux image"),
    rb"\0\0\x01\0.{4}\0.{3}\0\0": Foreign("other", "a resource fork or an icon"),
    rb"\0\0\0\x01Bud1": Foreign("other", "the Finder's notes on a folder"),
    rb"Joy!peff|\xca\xfe\xba\xbe|[\xce\xcf]\xfa\xed\xfe|MZ[\x90P]\0": Foreign("other", "a program"),
    rb"!<arch>\n(?:/|#1/|__\.SYMDEF|[^/]{1,13}\.o\b|\Z)": Foreign("other", "a static library"),
    rb"0(?:\x80|\x82..)(?:\x06\x09\*\x86H|0\x82)": Foreign("other", "a signature or a certificate"),
    rb".[\x0c-\x0f]\r\n[\0-\3]\0\0\0": Foreign("other", "a compiled Python module"),
    rb"PACK\0\0\0\x02": Foreign("suspect", "a Git pack, which is not opened; check its files out"),
    rb"Scid\.s[ign]": Foreign("other", "a Scid database"),
    rb"%PDF": Foreign("media", "a PDF document"),  # These can start as text does.
    rb"GIF8[79]a|\xff\xd8\xff": Foreign("media", "a picture"),
}
_KINDS = list(_SIGNATURES.values())
_ANY_SIGNATURE = re.compile(b"|".join(b"(%s)" % magic for magic in _SIGNATURES), re.DOTALL)
_MEDIA = {"image": "a picture", "audio": "a video or a sound", "video": "a video or a sound"}
_CONTAINER_NAME = re.compile(
    r"archive|(?:dis[kc]|cd|iso) ?(?:image|masher)|evidence|file ?system|sparse extent|virtual"
    r"|compressed (?:file|tape)",
    re.IGNORECASE,
)
# For an archive or a disk whose start is destroyed.
_CONTAINER_TYPE = re.compile("SIT[!D5]|PACT|ZIP |TARF|Gzip|d[Ii]mg|devi|hdrv|GImg")
_CONTAINER_EXTENSION = re.compile(
    r"\.(sitx?|sea|cpt|hqx|zip|tar|t?gz|bz2|xz|7z|rar|lha|lzh|dmg|img|image|dsk|hda|iso|toast)$",
    re.IGNORECASE,
)
_MEANINGLESS_TYPE = re.compile(r"\?{4}|BINA| {4}|.*[\0-\x1f]", re.DOTALL)

_PLACEHOLDER_NAME = re.compile(r"\.(.+)\.icloud", re.DOTALL)
_MEDIA_EXTENSION = re.compile(
    r"\.(jpe?g|hei[cf]|png|gif|tiff?|webp|dng|mov|mp[34]|m4[av]|avi|wav|aiff?|pdf)$", re.IGNORECASE
)

_NOT_TEXT = re.compile(rb"[\x00-\x06\x10-\x19]")
_PGN = re.compile(rb'^\[[A-Z]\w* +"|\A\s*1\. ?[a-hN][a-h1-8]', re.MULTILINE)
_ATTACHMENT = re.compile(
    rb"[\r\n](?:(?i:content-transfer-encoding: *(?:base64|quoted-p))"
    rb"|begin [0-7]{3} |:[!-r]{63}[\r\n]|`[\r\n]+end\b)"
)
_MAIL = re.compile(rb"[\r\n](?i:from|subject|received|mime-version): ")
_OTHER_PGN = "this is PGN, which needs no converting: open it in a chess program"
_SIGMAS_PGN = (
    "this is PGN as Sigma Chess saves it, whose old Mac letters and line ends many chess programs "
    "cannot read. To make a readable sigma-new.pgn, copy it to your home folder as sigma-old.pgn. "
    "Then, on a Mac, paste this into Terminal: "
    r"`iconv -f macintosh -t utf-8 ~/sigma-old.pgn | tr '\r' '\n' > ~/sigma-new.pgn`. "
    "On Windows, paste this into PowerShell: "
    '`[IO.File]::WriteAllLines("$HOME/sigma-new.pgn", '
    '[IO.File]::ReadAllLines("$HOME/sigma-old.pgn", [Text.Encoding]::GetEncoding(10000)))`'
)
_LONE_MAP = "the resource fork of a version 4 collection; put it beside its NAME as NAME.rsrc"


def classify(file: MacFile) -> Foreign:
    """Return what `file` is. It is `unknown` unless something says what it is."""
    data = file.data
    if not data:
        return Foreign("other", "an empty file")
    if _is_wiped(data):
        filler = f"the byte {data[0]:#04x}" if data[0] else "zeros"
        return Foreign("wiped", f"nothing but {filler}")
    if b"\xb7CMP" in data[-4096:]:
        return Foreign("suspect", _LONE_MAP)
    start = data[:_START]
    if file.name == "Info.plist" and b">com.apple.diskimage.sparsebundle<" in start:
        return _container("sparse bundle", advice=_MOUNT)  # The walk scans the bands beside it.
    if found := _ANY_SIGNATURE.match(start):
        return _KINDS[(found.lastindex or 0) - 1]
    if text := _as_text(data):
        return text
    if is_mail(file) and b"\0" in start:
        return Foreign("suspect", "a mail with binary data in it; open it with a mail program")
    return _by_signature(start, file.name) or _by_label(file)


def is_pgn(file: MacFile) -> bool:
    start = file.data[:4096].removeprefix(b"\xef\xbb\xbf")
    return b"\0" not in start and _PGN.search(start.replace(b"\r", b"\n")) is not None


def is_mail(file: MacFile) -> bool:
    return _MAIL.search(b"\n" + file.data[:1000]) is not None


def placeholder_for(file: MacFile) -> str | None:
    """Return the name of the file that iCloud has replaced with this one, to save space."""
    found = _PLACEHOLDER_NAME.fullmatch(file.name)
    return found[1] if found and file.data[:8] == b"bplist00" else None


def has_media_name(name: str) -> bool:
    return _MEDIA_EXTENSION.search(name) is not None


def describe(file: MacFile) -> str:
    """Say why `file` gives no games, for someone who thought that it would."""
    start = file.data[:4096].removeprefix(b"\xef\xbb\xbf")
    if is_alias(file):
        return "a Finder alias, which only points to a file; give the original instead"
    if not file.data:
        return "the file is empty; if it was copied from an old Mac, try it in its archive or disk"
    if file.type == "∑GCF":
        return "a Sigma Chess search filter, which holds no games"
    if is_pgn(file):
        return _SIGMAS_PGN if re.search(rb"\r[^\r\n]", start) else _OTHER_PGN
    if b"\0" not in start and re.match(rb'\s*[\[{]\s*[{"]', start):
        return "it looks like JSON; sigmaconv reads only its own, and only if named as an input"
    nature, description, *_ = classify(file)
    if nature == "wiped":
        return f"not a Sigma Chess file: it holds {description}, and no game lies in it"
    if nature == "suspect":
        return description
    return f"not a Sigma Chess file: it looks like {description}"


def _is_wiped(data: Data) -> bool:
    is_suspect = data[0] in FILL_BYTES and data[0] == data[-1] and len(data) <= _LARGEST_READ
    return is_suspect and not data[:].strip(data[:1])


def _as_text(data: Data) -> Foreign | None:
    """Classify text, which is harmless unless it encodes a file, even a damaged one."""
    sample = data[:_TEXT_SAMPLE]
    may_be_encoded = encoded.has_long_run(sample)
    if may_be_encoded and encoded.fills(encoded.BINHEX_LINE, sample):
        return _container("BinHex that has lost its start", article="")
    if may_be_encoded and encoded.fills(encoded.BASE64_LINE, sample):
        return Foreign("suspect", "text that is mostly Base64 or uuencoded; decode it first")
    if sample.startswith((b"\xff\xfe", b"\xfe\xff")) and b"\0\0\0" not in sample:
        return Foreign("text", "text")  # UTF-16.
    unpadded = sample[: max(len(sample.rstrip(b"\0")), len(sample) - _LONGEST_PADDING)]
    if _NOT_TEXT.search(unpadded):
        return None
    if _ATTACHMENT.match(b"\n" + sample[:100]) or _ATTACHMENT.search(data, 0, _LARGEST_READ):
        what = "a text with an attachment, which was not opened; save that with a mail program"
        return Foreign("suspect", what)
    return Foreign("text", "text")


def _by_signature(start: bytes, name: str) -> Foreign | None:
    import puremagic  # It reads its table, which a sound Sigma file need not wait for.

    if not any(start.startswith(marks, offset) for offset, marks in _marks_by_offset().items()):
        return None
    try:
        matches = puremagic.magic_string(start)
    except puremagic.PureError:
        return None
    for match in matches:
        # A signature of zeros and a small number fits too much, unless the file's name agrees.
        marks = match.byte_match.replace(b"\0", b"")
        is_named = bool(match.extension) and name.lower().endswith(match.extension.lower())
        is_distinctive = len(marks) > 2 and len(set(marks)) > 1
        if match.offset < 0 or not marks or not (is_named or is_distinctive):
            continue
        alike = [each for each in matches if each.byte_match == match.byte_match]
        for each in alike:
            if media := _MEDIA.get(each.mime_type.partition("/")[0]):
                return Foreign("media", media)
        kind = f"file of the kind {match.name!r}"
        is_container = _CONTAINER_NAME.search(match.name)
        return _container(kind) if is_container else Foreign("other", f"a {kind}")
    return None


@cache
def _marks_by_offset() -> dict[int, tuple[bytes, ...]]:
    """Return the library's signatures in a form that refuses a file fifty times as fast."""
    from puremagic.main import magic_header_array as rows

    offsets = {row.offset for row in rows}
    return {at: tuple(row.byte_match for row in rows if row.offset == at) for at in offsets}


def _by_label(file: MacFile) -> Foreign:
    is_typed = file.type is not None and not _MEANINGLESS_TYPE.match(file.type)
    label, pattern = (file.type, _CONTAINER_TYPE) if is_typed else (file.name, _CONTAINER_EXTENSION)
    if pattern.search(label or ""):
        return _container("damaged or unknown kind of archive or disk image")
    if is_typed:
        return Foreign("other", f"a Mac file of type {file.type!r}")
    return Foreign("unknown", "binary data of an unknown kind")
