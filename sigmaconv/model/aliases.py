"""The Finder's aliases, which bear the type code of their target but hold nothing of it."""

from sigmaconv.model.macfile import MacFile

_BOOKMARK = b"book\0\0\0\0mark"  # The data fork of an alias since Mac OS X 10.6.


def is_alias(file: MacFile) -> bool:
    """Return whether `file` is an alias. A classic one is a resource fork that lists an `alis`."""
    if file.data:
        return file.data[: len(_BOOKMARK)] == _BOOKMARK
    resource_map = file.rsrc[int.from_bytes(file.rsrc[4:8]) :]
    return b"alis" in resource_map
