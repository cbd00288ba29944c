"""`verify`, as users call it."""

import os

from sigmaconv.migration.manifest import Verification
from sigmaconv.model.problems import Progress
from sigmaconv.pipeline.finding.inputs import as_path


def verify(folder: str | os.PathLike[str], *, progress: Progress | None = None) -> Verification:
    """Check that each file that `migrate` wrote to `folder` is as it was written.

    It writes nothing, and needs none of the sources.

    Args:
        folder: The folder of a migration, by this release or an earlier one.
        progress: Is called with the files checked, and how many there are.

    Returns:
        A `Verification`, which is true if nothing is changed or missing.

    Raises:
        SigmaError: `folder` is not a migration's.

    >>> manifest = sigmaconv.migrate("samples/tutorial.gc5", "archive", formats="pgn")
    >>> sigmaconv.verify("archive")
    Verification(whole=5, changed=(), missing=(), foreign=())
    """
    from sigmaconv.migration import verify  # Slow to import, and most programs never verify.

    return verify.verify(as_path(folder), progress)
