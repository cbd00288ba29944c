"""Checking an archive against the hashes that its files had when they were written."""

import os
from pathlib import Path

from sigmaconv.migration.disk import files_in, sha256_at
from sigmaconv.migration.folder import Folder
from sigmaconv.migration.manifest import Verification
from sigmaconv.migration.names import HIDDEN, SUMS, folded
from sigmaconv.model.errors import SigmaError
from sigmaconv.model.problems import Progress


def verify(path: Path, progress: Progress | None) -> Verification:
    path.stat()  # A name that is mistyped is the system's error.
    folder = Folder(path)
    if not folder.checksums:
        raise SigmaError(f"{path} is not a migration's folder; give the one that holds {SUMS}")
    changed, missing, listing = list[str](), list[str](), files_in(folder.path)
    for done, (name, sha256) in enumerate(folder.checksums.items(), start=1):
        if sha256_at(file := listing.get(name) or folder.file(name)) != sha256:
            (changed if os.path.lexists(file) else missing).append(name)
        if progress:
            progress(done, len(folder.checksums))
    whole = len(folder.checksums) - len(changed) - len(missing)
    foreign = foreign_files(folder, listing)
    return Verification(whole, *(tuple(sorted(names)) for names in (changed, missing, foreign)))


def foreign_files(folder: Folder, listing: dict[str, str]) -> list[str]:
    """Return the files that are not ours. A disk may list one of ours in another case or form."""
    others = [p for p in listing if p not in folder.checksums and not p.startswith(f"{HIDDEN}/")]
    respelled = {folded(path): path for path in folder.checksums if path not in listing}

    def is_ours(path: str) -> bool:
        file = folder.file(respelled.get(folded(path), ""))
        return file.is_file() and os.path.isfile(listing[path]) and file.samefile(listing[path])  # noqa: PTH113

    return [path for path in others if not is_ours(path)]
