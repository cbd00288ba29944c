"""Reading the Sigma files that were found."""

from collections.abc import Sequence
from dataclasses import replace

from sigmaconv.formats.common.records import Records
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import FormatError
from sigmaconv.model.problems import Problem, loss, losses, warning
from sigmaconv.pipeline.find import Input, SigmaFile, search

_MAX_ERRORS_TOLD = 20


def read(file: SigmaFile, *, include_deleted: bool = False) -> Contents:
    """The contents of `file`, with its wrappers' problems before its own. No loss is announced."""
    try:
        contents = file._format.read(file, include_deleted)
    except FormatError as error:
        raise FormatError(f"{file.path}: {error}" if file.path else str(error)) from None
    problems = [*file.problems, *contents.problems]
    if file.deleted and isinstance(contents.source, Records):
        contents.source.deleted.update(contents.indices)
    is_explained = losses(problems) or any(problem.code == "empty" for problem in problems)
    if not (contents.size or contents.library or is_explained):
        problems.append(warning("empty", "the collection has no games"))
    return replace(contents, problems=tuple(problems), name=file.path, origins=file._origins)


def read_all(
    inputs: Sequence[Input], *, include_deleted: bool
) -> tuple[list[Contents], list[Problem]]:
    """The contents of every Sigma file in `inputs`, and the problems of everything else.

    A file that cannot be read is a loss if another can, and else an error.
    """
    contents, problems, errors = [], [], []
    for source in inputs:
        try:
            found = search(source, include_deleted=include_deleted)
        except FormatError as error:
            errors.append(error)
            continue
        problems += found.problems
        for file in found.files:
            try:
                contents.append(read(file, include_deleted=include_deleted))
            except FormatError as error:
                errors.append(error)
    if not contents:
        raise FormatError("; ".join(map(str, errors[:_MAX_ERRORS_TOLD])) or "there is no input")
    return contents, [*problems, *(loss("unreadable", str(error)) for error in errors)]
