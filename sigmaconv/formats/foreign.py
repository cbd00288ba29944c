"""What a file looks like, when it is not Sigma's."""

import re

from sigmaconv.model.macfile import MacFile

_SIGNATURES = {
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "a picture",
    rb"....(ftyp|moov|mdat)|RIFF|\x1aE\xdf\xa3|OggS|ID3|\0\0\x01\xba": "a video or a sound",
    rb"\x7fELF|MZ[\x90P]\0|Joy!peff|\xca\xfe\xba\xbe|\xcf\xfa\xed\xfe": "a program",
    rb"\xd0\xcf\x11\xe0": "an office document",
    rb"Scid\.s[ign]": "a Scid database",
}
_PGN = re.compile(rb'^\[[A-Z]\w* +"|\A\s*1\. ?[a-hN][a-h1-8]', re.MULTILINE)
# Base64, uuencode, and the first line of BinHex that has lost its banner.
_ATTACHMENT = re.compile(
    rb"[\r\n](?:(?i:content-transfer-encoding: *base64)|begin [0-7]{3} |:[!-r]{63}[\r\n])"
    rb"|\A(?:begin [0-7]{3} |:[!-r]{63}[\r\n])"
)


def signature(file: MacFile) -> str | None:
    """The kind of file, if it starts as a well-known one does."""
    start = file.data[:16]
    return next((kind for magic, kind in _SIGNATURES.items() if re.match(magic, start, re.S)), None)


def hiding_place(file: MacFile) -> str | None:
    """What it is, if it may be or hold a part of a Sigma file."""
    if b"\xb7CMP" in file.data[-4096:]:
        return "the resource fork of a version 4 collection; put it beside its NAME as NAME.rsrc"
    if b"\0" not in file.data[:4096] and _ATTACHMENT.search(file.data):
        return "a text with an attachment, which was not opened; save that with a mail program"
    return None


def describe(file: MacFile) -> str:
    start = file.data[:4096].removeprefix(b"\xef\xbb\xbf")
    if not file.data:
        return "the file is empty; if it was copied from an old Mac, try it in its archive or disk"
    if file.type == "∑GCF":
        return "a Sigma Chess search filter, which holds no games"
    if kind := signature(file):
        return f"not a Sigma Chess file: it looks like {kind}"
    if not start.strip(b"\0"):
        return "not a Sigma Chess file: it starts with nothing but zeros, and no game lies in it"
    if b"\0" not in start and _PGN.search(start.replace(b"\r", b"\n")):
        return (
            "this is PGN, which is not an input: chess programs, and Sigma Chess, open it as it is"
        )
    if b"\0" not in start and re.match(rb'\s*[\[{]\s*[{"]', start):
        return "it looks like JSON; sigmaconv reads only its own, and only if named as an input"
    if hidden := hiding_place(file):
        return hidden
    if not re.search(rb"[\x00-\x08\x0e-\x19]", start):
        return "not a Sigma Chess file: it looks like text"
    kind = f"a Mac file of type {file.type!r}" if file.type else "binary data of an unknown kind"
    return f"not a Sigma Chess file: it looks like {kind}"
