"""Checking a migration's folder against the hashes that its files had when they were written."""

import os
import unicodedata
from pathlib import Path

from sigmaconv.migration.disk import files_in, sha256_at
from sigmaconv.migration.folder import Folder
from sigmaconv.migration.names import HIDDEN, SUMS, folded, on_disk
from sigmaconv.migration.verification import Verification
from sigmaconv.model.errors import SigmaError
from sigmaconv.model.problems import Progress


def verify(path: Path, progress: Progress | None) -> Verification:
    path.stat()  # A name that is mistyped is the system's error.
    folder = Folder(path, is_ours=True) if path.is_dir() else None
    if not folder or not folder.journal.written:
        raise SigmaError(f"{path} is not a migration's folder; give the one that holds {SUMS}")
    expected = {folder.last_reports[SUMS].path: ""} | folder.journal.checksums()
    # A Mac's disk may have decomposed the accents in names.
    found = {unicodedata.normalize("NFC", p): file for p, file in files_in(folder.path).items()}
    changed, missing, respelled = list[str](), list[str](), set[str]()
    for done, (name, sha256) in enumerate(expected.items(), start=1):
        if not (file := found.pop(name, None)):
            file = str(folder.path / on_disk(name))
            respelled.add(folded(name))  # Some disks ignore case.
        if sha256_at(file) != sha256:
            (changed if os.path.lexists(file) else missing).append(name)
        if progress:
            progress(done, len(expected))
    respelled -= set(map(folded, missing))
    foreign = [p for p in found if not p.startswith(f"{HIDDEN}/") and folded(p) not in respelled]
    whole = len(expected) - len(changed) - len(missing)
    return Verification(whole, *(tuple(sorted(names)) for names in (changed, missing, foreign)))
