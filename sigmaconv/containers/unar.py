"""StuffIt and Compact Pro, through The Unarchiver's `lsar` and `unar`.

Forks are asked for by number and come back through a pipe, so no member's name ever reaches a
command line or the file system.
"""

import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from sigmaconv.containers import limits
from sigmaconv.containers.fields import composed, split_path, type_code
from sigmaconv.containers.limits import Budget
from sigmaconv.containers.members import (
    ANOTHER_COPY,
    Listing,
    Member,
    UnopenedError,
    bad_checksum,
    check_size,
    link,
    needs_password,
    ready,
)
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import Problem, loss

Fork = dict[str, Any]
"""A row of `lsar`'s listing: each fork of a file has its own."""

MAX_LISTING = 256 << 20
STUFFIT_MEMBER_HEADER = 112
BATCH = 2000  # Numbers on one command line; Windows allows 32,767 characters.
INSTALL = (
    "needs the program unar to be opened; install it with `brew install unar` or "
    "`apt install unar`, or from https://theunarchiver.com/command-line"
)


def unpack(file: MacFile, budget: Budget) -> Listing:
    with tempfile.TemporaryDirectory(prefix="sigmaconv-") as folder:
        archive = _Archive(Path(folder) / "archive")
        archive.path.write_bytes(file.data)
        stated, _ = archive.listing()
        budget.check_members(len(_files(stated)))
        budget.spend_bytes(sum(map(_size, stated)))
        # Writing to a pipe, unar does not report a bad checksum; lsar's test does.
        forks, whole = archive.listing("-test")
        wanted = [fork for fork in forks if _size(fork) and not fork.get("XADIsEncrypted")]
        outputs: dict[int, bytes] = {}
        for start in range(0, len(wanted), BATCH):
            outputs |= archive.extract(wanted[start : start + BATCH])
    members = [_member(pair, outputs) for pair in _files(forks)]
    cause = "the archive is cut off, damaged or locked with a password, so files may be missing"
    whole = whole and not _has_unread_tail(file.data)
    problems = [] if whole else [loss("damaged_container", f"{cause}; {ANOTHER_COPY}")]
    return Listing(members, problems)


def version() -> str | None:
    """None if unar is not installed."""
    with suppress(UnopenedError, OSError):
        return _Archive(Path()).run("unar", ["-version"], 100).decode(errors="replace").strip()
    return None


def unpack_compact_pro(file: MacFile, budget: Budget) -> Listing | None:
    """It has no magic number, but its header points to a directory that ends the file."""
    directory = int.from_bytes(file.data[4:8])
    count = int.from_bytes(file.data[directory + 4 : directory + 6])
    fits = directory >= 8 and 0 < count * 4 <= len(file.data) - directory <= count * 80 + 1400
    named = file.type == "PACT" or file.name.lower().endswith(".cpt")
    return unpack(file, budget) if fits or named else None


def _has_unread_tail(data: Data) -> bool:
    """unar stops at the size in an early StuffIt's header, which has no checksum."""
    size = int.from_bytes(data[6:10]) if data[10:14] == b"rLau" else len(data)
    return len(data[size:].strip(b"\0\x1a")) >= STUFFIT_MEMBER_HEADER  # Transfers pad with these.


class _Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._deadline = time.monotonic() + limits.UNAR_SECONDS

    def listing(self, *options: str) -> tuple[list[Fork], bool]:
        """The forks, and whether those are all."""
        options += ("-json", "-no-recursion", "-encoding", "macintosh", str(self.path))
        text = self.run("lsar", list(options), MAX_LISTING)
        try:
            listing = json.loads(text.decode(errors="replace"), strict=False)
        except ValueError:
            return [], False
        forks = [row for row in listing.get("lsarContents", []) if not row.get("XADIsDirectory")]
        succeeded = "lsarContents" in listing and "lsarError" not in listing
        return forks, succeeded and all("XADFileSize" in fork for fork in forks)

    def extract(self, forks: list[Fork]) -> dict[int, bytes]:
        """By index. The forks come end to end, so damage is tracked down by halving."""
        indexes = [fork["XADIndex"] for fork in forks]
        size = sum(map(_size, forks))
        options = ["-quiet", "-no-recursion", "-output-directory", "-", "-indexes"]
        data = self.run("unar", [*options, str(self.path), *map(str, indexes)], size)
        if len(forks) > 1 and len(data) != size:
            half = len(forks) // 2
            return self.extract(forks[:half]) | self.extract(forks[half:])
        outputs, start = {}, 0
        for index, fork in zip(indexes, forks, strict=True):
            outputs[index] = data[start : start + _size(fork)]
            start += _size(fork)
        return outputs

    def run(self, name: str, arguments: list[str], max_size: int) -> bytes:
        program = shutil.which(name)
        if not program:
            raise UnopenedError("needs_unar", INSTALL)
        with subprocess.Popen(
            [program, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "TZ": "UTC"},  # Mac dates have no zone; this keeps them as they are.
        ) as process:
            assert process.stdout
            timer = threading.Timer(self._deadline - time.monotonic(), process.kill)
            timer.start()
            try:
                output = process.stdout.read(max_size + 1)
            finally:
                timer.cancel()
                process.kill()
        if time.monotonic() >= self._deadline:
            cause = f"unar did not finish within the limit of {limits.UNAR_SECONDS} seconds"
            raise UnopenedError("too_slow", f"{cause}; unpack it with unar first")
        return output


def _files(forks: list[Fork]) -> list[dict[str, Fork]]:
    """The two forks of a file share its name, but so can two files."""
    files: list[dict[str, Fork]] = []
    latest: dict[str, dict[str, Fork]] = {}
    for fork in forks:
        name = fork.get("XADFileName", "")
        which = "resource" if fork.get("XADIsResourceFork") else "data"
        if name not in latest or which in latest[name]:
            latest[name] = {}
            files.append(latest[name])
        latest[name][which] = fork
    return files


def _member(forks: dict[str, Fork], outputs: dict[int, bytes]) -> Member:
    row = forks.get("data") or forks["resource"]
    path = split_path(composed(row.get("XADFileName", "")))
    if row.get("XADIsLink"):
        return link(path)
    if any(fork.get("XADIsEncrypted") for fork in forks.values()):
        locked = ready(MacFile(path[-1], b""), [needs_password().problem], "unopened")
        return locked._replace(path=path)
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
    return ready(file, problems)._replace(path=path)


def _size(fork: Fork) -> int:
    return max(int(fork.get("XADFileSize", 0)), 0)


def _code(number: int) -> str | None:
    return type_code((number & 0xFFFFFFFF).to_bytes(4))


def _date(text: str) -> datetime | None:
    with suppress(ValueError):
        if not text.startswith("1904-01-01 00:00:00"):
            return datetime.fromisoformat(text[:19])
    return None
