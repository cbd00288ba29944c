"""JSON text read through a window, so that a large file is never in memory as a whole.

The standard library parses every value. This module walks only the outermost object and its lists.
"""

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import Any, NoReturn

from sigmaconv.model.errors import FormatError
from sigmaconv.model.macfile import Data

WINDOW_BYTES = 1 << 18
_MARGIN = 16  # The window's end may cut a number, a word or an escape, and none is longer.
_NEXT_TOKEN = re.compile(r"[^ \t\n]")
_NEXT_DOCUMENT = re.compile(r"[^\s\x1a]")


class Repeated:
    """Stands for the value of a key that is given twice, until its place is known."""


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        result = {}
        for key, value in pairs:
            result[key] = Repeated() if key in result else value
    return result


_DECODER = json.JSONDecoder(object_pairs_hook=without_repeats)
_QUICK_DECODER = json.JSONDecoder()


class Cursor:
    """A place in a JSON or JSON Lines file. Any fault raises a `FormatError` with its line."""

    def __init__(self, data: Data) -> None:
        self._data, self._bytes_read = data, 0
        self._encoding = json.detect_encoding(data[:4])
        decoder = codecs.getincrementaldecoder(self._encoding)()
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)
        self._window, self._at = "", 0
        self._line = self._column = 1  # Of the window's start.

    def has_document(self) -> bool:
        """Go to the next outermost value, if there is one."""
        return bool(self._peek(_NEXT_DOCUMENT))

    def is_at(self, character: str) -> bool:
        return self._peek() == character

    def value(self, decoder: json.JSONDecoder = _DECODER) -> Any:
        self._peek()
        while True:
            try:
                value, end = decoder.raw_decode(self._window, self._at)
            except json.JSONDecodeError as error:
                is_open = error.msg.startswith("Unterminated")
                if not self._grows_for(len(self._window) if is_open else error.pos):
                    self._fail(error.msg.removesuffix(" at"), error.pos)
            except (RecursionError, ValueError):
                message = "not valid JSON: it is nested too deeply, or a number is huge"
                raise FormatError(message) from None
            else:
                if not self._grows_for(end):
                    self._at = end
                    return value

    def skip(self) -> None:
        """Go past a value, checking its syntax. Of a list, only one element is held at a time."""
        for _ in self._between("]") if self.is_at("[") else range(1):
            self.value(_QUICK_DECODER)

    def elements(self) -> Iterator[Any]:
        """The values of the list that starts here."""
        return (self.value() for _ in self._between("]"))

    def members(self) -> Iterator[str]:
        """The keys of the object that starts here. After each, take or skip its value."""
        for _ in self._between("}"):
            if not self.is_at('"'):
                self._fail("Expecting property name enclosed in double quotes", self._at)
            key = self.value()
            self._expect(":")
            yield key

    def go_to_member(self, *keys: str) -> str | None:
        """Go to the value of the first of `keys` in the next document, and return that key."""
        self.has_document()
        for key in self.members():
            if key in keys:
                return key
            self.skip()
        return None

    def _between(self, closing: str) -> Iterator[None]:
        """Stop at each item between the bracket that is here and its `closing` one."""
        self._peek()
        self._at += 1
        if not self.is_at(closing):
            yield
            while not self.is_at(closing):
                self._expect(",")
                yield
        self._at += 1

    def _expect(self, delimiter: str) -> None:
        if not self.is_at(delimiter):
            self._fail(f"Expecting {delimiter!r} delimiter", self._at)
        self._at += 1

    def _peek(self, wanted: re.Pattern[str] = _NEXT_TOKEN) -> str:
        """Go to the next character that is no space, and return it; empty at the end."""
        while not (found := wanted.search(self._window, self._at)):
            self._at = len(self._window)
            if not self._grows_for(self._at):
                return ""
        self._at = found.start()
        return found[0]

    def _grows_for(self, offset: int) -> bool:
        """If `offset` is near the window's end, read on and drop what is done. Says if it did."""
        if offset + _MARGIN < len(self._window) or self._bytes_read >= len(self._data):
            return False
        self._line, self._column = self._place(self._at)
        rest = self._window[self._at :]
        # The window doubles while one value outgrows it, which keeps the time linear.
        start, end = self._bytes_read, self._bytes_read + max(WINDOW_BYTES, len(rest))
        try:
            more = self._decoder.decode(self._data[start:end], final=end >= len(self._data))
        except UnicodeDecodeError as error:
            line = self._line + rest.count("\n") + error.object[: error.start].count(b"\n")
            message = f"line {line} is not {self._encoding.upper()}; save it as UTF-8"
            raise FormatError(message) from None
        self._window, self._at, self._bytes_read = rest + more, 0, end
        return True

    def _place(self, offset: int) -> tuple[int, int]:
        lines = self._window.count("\n", 0, offset)
        if not lines:
            return self._line, self._column + offset
        return self._line + lines, offset - self._window.rindex("\n", 0, offset)

    def _fail(self, message: str, offset: int) -> NoReturn:
        line, column = self._place(offset)
        raise FormatError(f"not valid JSON at line {line}, column {column}: {message}") from None
