"""`sigmaconv verify`."""

from collections.abc import Sequence

import click

import sigmaconv
from sigmaconv.advice import command
from sigmaconv.cli import arguments, terminal
from sigmaconv.migration.manifest import Verification
from sigmaconv.model.text import counted

_FOREIGN_SHOWN = 20
_WAY_BACK = "To get a file back, copy it from a backup. Or move any changed file away, and run:"


@click.command()
@click.argument("folders", metavar="FOLDER...", nargs=-1, required=True)
@arguments.quiet
@arguments.verbose
def verify(folders: Sequence[str], quiet: bool, verbose: bool) -> int:
    """Check that every file that a migration wrote to FOLDER is still as it was written.

    It writes nothing. The exit code is 3 if a file is changed or missing.
    """
    return max(_verify_one(folder, quiet, verbose) for folder in folders)


def _verify_one(folder: str, quiet: bool, verbose: bool) -> int:
    try:
        with terminal.StatusLine("Verifying", quiet=quiet) as status:
            found = sigmaconv.verify(folder, progress=status.progress)
    except (sigmaconv.SigmaError, OSError) as error:
        terminal.show(f"error: {terminal.error_text(error)}", err=True)
        return terminal.FAILED
    foreign = () if quiet else found.foreign if verbose else found.foreign[:_FOREIGN_SHOWN]
    kinds = {"not ours": foreign, "changed": found.changed, "missing": found.missing}
    for kind, paths in kinds.items():
        for path in paths:
            terminal.show(f"{kind}: {path}")
    if not (quiet and found.ok):
        terminal.show(f"{folder}: {_summary(found, len(foreign))}", err=True)
    if not found.ok:
        terminal.show(f"{_WAY_BACK} {command('migrate', '-o', folder)}", err=True)
    return terminal.OK if found.ok else terminal.LOSS


def _summary(found: Verification, foreign_shown: int) -> str:
    said = [f"{counted(found.whole, 'file')} whole"]
    said += [f"{len(found.changed):,} edited, corrupt or unreadable"] if found.changed else []
    said += [f"{len(found.missing):,} missing"] if found.missing else []
    said += ["nothing changed or missing"] if found.ok else []
    said += [f"{len(found.foreign):,} not ours"] if found.foreign else []
    said += ["--verbose lists all"] if 0 < foreign_shown < len(found.foreign) else []
    return f"{'; '.join(said)}."
