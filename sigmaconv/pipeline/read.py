"""From a file that was found to a `Collection` or a `Library`."""

from dataclasses import replace

from sigmaconv.api.collection import Collection
from sigmaconv.formats.common.records import Contents, Records
from sigmaconv.model.errors import FormatError
from sigmaconv.model.library import Library
from sigmaconv.model.problems import losses, warning
from sigmaconv.pipeline.find import SigmaFile
from sigmaconv.pipeline.inputs import mark


def load(
    file: SigmaFile, *, include_deleted: bool = False, strict: bool = False
) -> Collection | Library:
    """The wrappers' problems join the file's own. None is announced here."""
    reader = file._reader
    try:
        if reader.is_library:
            library: Library = reader.read(file)
            library = replace(library, problems=(*file.problems, *library.problems))
            return mark(library, file._origins)
        contents: Contents = reader.read(file, include_deleted)
    except FormatError as error:
        raise FormatError(f"{file.path}: {error}" if file.path else str(error)) from None
    problems = [*file.problems, *contents.problems]
    if file.deleted and isinstance(contents.games, Records):
        contents.games.deleted.update(range(len(contents.games)))
    if (
        not len(contents.games)
        and not losses(problems)
        and not any(p.code == "empty" for p in problems)
    ):
        problems.append(warning("empty", "the collection has no games"))
    return Collection._opened(
        replace(contents, problems=problems), file.path, file._origins, strict
    )
