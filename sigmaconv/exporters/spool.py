"""Room on disk for what must be written after something that is known only at the end."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile

_CHUNK = 1 << 18


class Spool:
    """Bytes, or text as UTF-8, held in memory only while they are few."""

    def __init__(self, file: SpooledTemporaryFile[bytes]) -> None:
        self._file = file

    def add(self, content: str | bytes) -> None:
        self._file.write(content.encode() if isinstance(content, str) else content)

    def __iter__(self) -> Iterator[bytes]:
        self._file.seek(0)
        return iter(lambda: self._file.read(_CHUNK), b"")


@contextmanager
def spool() -> Iterator[Spool]:
    with SpooledTemporaryFile(max_size=_CHUNK) as file:
        yield Spool(file)
