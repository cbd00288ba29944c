"""Sources to migrate, and ways to look at an output folder."""

import hashlib
import re
from pathlib import Path

from tests.fixtures.containers import mac_file
from tests.fixtures.v5 import collection, record

BOOK = collection(record(), title="=1+1")
WRAPPED = mac_file("A/B", collection(record("Other"), title="<script>x</script>"), b"")


def _files(folder):
    return {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}


def tree(folder):
    """The outputs, without the journal and the reports that depend on the time."""
    skipped = (".sigmaconv/", "manifest.json", "index.html", "SHA256SUMS")
    files = _files(folder).items()
    return {name: path.read_bytes() for name, path in files if not name.startswith(skipped)}


def written(folder):
    """The path of every file but the journal."""
    return _files(folder).keys() - {".sigmaconv/journal.jsonl"}


def flip(file, dice=None):
    """Change one bit: any, with `dice`, or else the first."""
    data = bytearray(file.read_bytes())
    data[dice.randrange(len(data)) if dice else 0] ^= 1 << (dice.randrange(8) if dice else 0)
    file.write_bytes(data)


def stamps(folder):
    """For every file, what changes when it is written or replaced."""
    found = {name: path.stat() for name, path in _files(folder).items()}
    return {name: (s.st_ino, s.st_ctime_ns, s.st_mtime_ns) for name, s in found.items()}


def verified(folder, all=True, sums="SHA256SUMS"):
    """The paths in SHA256SUMS, each checked. Unless `all`, those that are absent are left out."""
    lines = [line.split("  ", 1) for line in (folder / sums).read_text("utf-8").splitlines()]
    listed = {name: sha256 for sha256, name in lines if all or (folder / name).exists()}
    found = {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in listed}
    assert found == listed
    return list(listed)


def statuses(manifest):
    return {record.source: record.status for record in manifest.files}


def codes(manifest_or_record):
    return [problem.code for problem in manifest_or_record.problems]


def box(path, **files):
    """A folder with these files."""
    Path(path).mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        Path(path, name).write_bytes(data)
    return Path(path)


def cyrillic(text):
    """`text` as Sigma Chess stored it on a Russian Mac, and as MacRoman shows that."""
    return text.encode("mac_cyrillic").decode("mac_roman")


def text_of(path):
    return Path(path).read_text(encoding="utf-8")


def whites(pgn):
    return re.findall(r'\[White "(.*)"', text_of(pgn))
