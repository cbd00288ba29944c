"""Room on disk for what must be written after something that is known only at the end."""

from collections.abc import Iterator
from tempfile import SpooledTemporaryFile

_CHUNK = 1 << 18


class Spool(SpooledTemporaryFile[bytes]):
    """Bytes, or text as UTF-8, held in memory only while they are few."""

    def __init__(self) -> None:
        super().__init__(max_size=_CHUNK)

    def add(self, content: str | bytes) -> None:
        self.write(content.encode() if isinstance(content, str) else content)

    def __iter__(self) -> Iterator[bytes]:
        self.seek(0)
        return iter(lambda: self.read(_CHUNK), b"")
