"""StuffIt, 7-Zip and other archives, through The Unarchiver's `lsar` and `unar`.

Forks are asked for by number and come back through a pipe, so no member's name ever reaches a
command line or the file system.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any

from sigmaconv.containers import limits
from sigmaconv.containers.fields import composed, split_path, type_code
from sigmaconv.containers.limits import Budget
from sigmaconv.containers.members import (
    Listing,
    Member,
    UnopenedError,
    bad_checksum,
    check_size,
    empty,
    files_missing,
    link,
    needs_password,
    ready,
)
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, loss

ListedFork = dict[str, Any]
"""A row of `lsar`'s listing: each fork of a file has its own."""

FindEnd = Callable[[list[ListedFork]], int | None]
"""Where an archive with these rows ends; None if it does not end as it should."""

MAX_LISTING = 256 << 20
BATCH = 2000  # Numbers on one command line; Windows allows 32,767 characters.
DISK_DOUBLER_FILE = b"\xab\xcd\0\x54"
# Without a password, both programs give up at the first member that is locked.
ANY_PASSWORD = "-password", "none"

DOWNLOAD = "https://theunarchiver.com/command-line"
INSTALL = {
    "win32": f"get unar.exe and lsar.exe from {DOWNLOAD}, and put their folder on your PATH",
    "darwin": f"install it with `brew install unar`, or from {DOWNLOAD}",
    "linux": "install it with `apt install unar`, or with your system's package manager",
    "emscripten": "a browser cannot run it, so unpack the archive first",
}
DAMAGED = files_missing("the archive")


def unpack(file: MacFile, budget: Budget, find_end: FindEnd | None = None) -> Listing:
    with tempfile.TemporaryDirectory(prefix="sigmaconv-") as folder:
        archive = _Archive(Path(folder) / "archive")
        archive.path.write_bytes(file.data)
        stated, _ = archive.listing()
        if not stated and archive.asked_for_password:
            raise needs_password()
        budget.check_members(len(_files(stated)))
        budget.spend_bytes(sum(map(_size, stated)))
        # Writing to a pipe, unar does not report a bad checksum; lsar's test does.
        forks, whole = archive.listing("-test", *ANY_PASSWORD)
        wanted = [fork for fork in forks if _size(fork) and not fork.get("XADIsEncrypted")]
        outputs: dict[int, bytes] = {}
        for start in range(0, len(wanted), BATCH):
            outputs |= archive.extract(wanted[start : start + BATCH])
    if file.data[:4] == DISK_DOUBLER_FILE:  # It keeps its own name, which unar did not see.
        forks = [fork | {"XADFileName": file.name.removesuffix(".dd")} for fork in forks]
    members = [_member(pair, outputs) for pair in _files(forks)]
    end = find_end(archive.rows) if whole and find_end else len(file.data)
    return Listing(members, used=[(0, end)]) if whole and end else Listing(members, [DAMAGED])


def version() -> str | None:
    """Return the version of unar; None if it is not installed."""
    with suppress(UnopenedError, OSError):
        return _Archive(Path()).run("unar", ["-version"], 100).decode(errors="replace").strip()
    return None


class _Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.asked_for_password = False
        self.rows: list[ListedFork] = []
        """The last listing, with its folders, and before lsar unwrapped any MacBinary."""
        self._deadline = time.monotonic() + limits.UNAR_SECONDS

    def listing(self, *options: str) -> tuple[list[ListedFork], bool]:
        """The forks, and whether those are all."""
        options += ("-json", "-no-recursion", "-encoding", "macintosh", str(self.path))
        text = self.run("lsar", list(options), MAX_LISTING)
        try:
            listing = json.loads(text.decode(errors="replace"), strict=False)
        except ValueError:
            return [], False
        rows = listing.get("lsarContents", [])
        self.rows = [row.get("MacOriginalDictionary", row) for row in rows]
        forks = [row for row in rows if not row.get("XADIsDirectory")]
        succeeded = bool(rows) and "lsarError" not in listing
        return forks, succeeded and all("XADFileSize" in fork for fork in forks)

    def extract(self, forks: list[ListedFork]) -> dict[int, bytes]:
        """Return the forks by index. They come end to end, so damage is found by halving."""
        indexes = [str(fork["XADIndex"]) for fork in forks]
        size = sum(map(_size, forks))
        options = ["-quiet", "-no-recursion", "-output-directory", "-", *ANY_PASSWORD, "-indexes"]
        data = self.run("unar", [*options, str(self.path), *indexes], 2 * size)
        if len(data) != size and data.count(b"\n") == data.count(b"\r\n"):
            data = data.replace(b"\r\n", b"\n")  # On Windows it writes to a pipe in text mode.
        if len(forks) > 1 and len(data) != size:
            half = len(forks) // 2
            return self.extract(forks[:half]) | self.extract(forks[half:])
        output = BytesIO(data)
        return {fork["XADIndex"]: output.read(_size(fork)) for fork in forks}

    def run(self, name: str, arguments: list[str], max_size: int) -> bytes:
        program = shutil.which(name)
        if not program:
            advice = INSTALL.get(sys.platform, INSTALL["linux"])
            raise UnopenedError("needs_unar", f"needs the program unar to be opened; {advice}")
        with (
            tempfile.TemporaryFile() as complaints,
            subprocess.Popen(
                [program, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=complaints,
                env={**os.environ, "TZ": "UTC"},  # Mac dates have no zone; this keeps them so.
            ) as process,
        ):
            assert process.stdout
            timer = threading.Timer(self._deadline - time.monotonic(), process.kill)
            timer.start()
            try:
                output = process.stdout.read(max_size + 1)
            finally:
                timer.cancel()
                process.kill()
            complaints.seek(0)
            self.asked_for_password = b"requires a password" in complaints.read(4096)
        if time.monotonic() >= self._deadline:
            cause = f"unar did not finish within the limit of {limits.UNAR_SECONDS} seconds"
            raise UnopenedError("too_slow", f"{cause}; unpack it with unar first")
        return output


def _files(forks: list[ListedFork]) -> list[dict[str, ListedFork]]:
    """Pair the forks of each file. They share its name, but so can two files."""
    files: list[dict[str, ListedFork]] = []
    latest: dict[str, dict[str, ListedFork]] = {}
    for fork in forks:
        name = fork.get("XADFileName", "")
        which = "resource" if fork.get("XADIsResourceFork") else "data"
        if name not in latest or which in latest[name]:
            latest[name] = {}
            files.append(latest[name])
        latest[name][which] = fork
    return files


def _member(forks: dict[str, ListedFork], outputs: dict[int, bytes]) -> Member:
    row = forks.get("resource", {}) | forks.get("data", {})  # In 7-Zip only one has the codes.
    path = split_path(composed(row.get("XADFileName", "")))
    if row.get("XADIsLink"):
        return link(path)
    if any(fork.get("XADIsEncrypted") for fork in forks.values()):
        return empty(path, needs_password().problem)
    if any(fork.get("lsarTestResult") == "not_supported" for fork in forks.values()):
        cause = "is packed by a method that unar lacks; unpack it with the program that packed it"
        return empty(path, loss("unsupported_container", cause))
    content = {"data": b"", "resource": b""}
    problems: list[Problem] = []
    for which, fork in forks.items():
        content[which] = outputs.get(fork["XADIndex"], b"")
        sound = not _size(fork) or fork.get("lsarTestResult") in ("ok", "no_checksum")
        short = check_size(which, len(content[which]), _size(fork))
        problems += short or ([] if sound else [bad_checksum(f"the {which} fork")])
    file = MacFile(
        path[-1],
        content["data"],
        content["resource"],
        _code(row.get("XADFileType", 0)),
        _code(row.get("XADFileCreator", 0)),
        _date(row.get("XADCreationDate", "")),
        _date(row.get("XADLastModificationDate", "")),
    )
    return ready(file, problems, folders=path[:-1])


def _size(fork: ListedFork) -> int:
    return max(int(fork.get("XADFileSize", 0)), 0)


def _code(number: int) -> str | None:
    return type_code((number & 0xFFFFFFFF).to_bytes(4))


def _date(text: str) -> datetime | None:
    with suppress(ValueError):
        if not text.startswith("1904-01-01 00:00:00"):
            return datetime.fromisoformat(text[:19])
    return None
