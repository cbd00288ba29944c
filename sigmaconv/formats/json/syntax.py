"""JSON text: laid out for editors, and read back value by value, with the place of any mistake."""

import difflib
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NoReturn, TypeVar

import chess

from sigmaconv.model.errors import FormatError
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.text import with_newlines

SCHEMA_VERSION = 1

T = TypeVar("T")
_KINDS = {
    str: "text",
    int: "a whole number",
    float: "a fraction",
    bool: "true or false",
    list: "a list",
    dict: "an object",
    type(None): "null",
}


def list_member(key: str, items: Iterable[str]) -> Iterator[str]:
    """A further member of an object: a list of encoded `items`, one to a line."""
    yield f',\n "{key}": ['
    for index, item in enumerate(items):
        yield f"{',' if index else ''}\n  {item}"
    yield "]"


def is_json(file: MacFile) -> bool:
    """Whether it starts as an object does, in whichever Unicode encoding."""
    start = file.data[:1024]
    text = start.decode(json.detect_encoding(start), "ignore").lstrip()
    return text.startswith("{") and not text.startswith("{\\rtf")


def has_key(data: Data, key: str) -> bool:
    """Without parsing: inside text, the quotes around the word would be escaped."""
    encoding = json.detect_encoding(data[:4])
    text = data[:].decode(encoding, "ignore")
    return f'"{key}"' in text and re.search(rf'(?<!\\)"{key}"\s*:', text) is not None


def documents(data: Data) -> Iterator["Node"]:
    """The one value in a JSON file, or each of those in JSON Lines."""
    encoding = json.detect_encoding(data[:4])
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    try:
        text, at = with_newlines(data[:].decode(encoding)), 0
        while start := re.compile(r"[^\s\x1a]").search(text, at):
            value, at = decoder.raw_decode(text, start.start())
            yield Node(value, "")
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise FormatError(f"line {line} is not {encoding.upper()}; save it as UTF-8") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise FormatError(f"not valid JSON at {place}: {error.msg.removesuffix(' at')}") from None
    except (RecursionError, ValueError):
        raise FormatError("not valid JSON: it is nested too deeply, or a number is huge") from None


class _Repeated(str):
    """Stands for the value of a key that is given twice, until its place is known."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        result[key] = _Repeated() if key in result else value
    return result


class Node:
    """A JSON value, and the way to it, such as `games[2].moves[0]`."""

    def __init__(self, value: Any, place: str) -> None:
        self.value = value
        self.place = place

    def fail(self, message: str) -> NoReturn:
        raise FormatError(f"{self.place or 'the JSON'}: {message}")

    def of(self, kind: type[T]) -> T:
        value = self.value
        if isinstance(value, _Repeated):
            self.fail("is given twice")
        if kind is int and type(value) is float and value.is_integer():
            value = int(value)  # As pandas writes a column that has nulls.
        if type(value) is not kind:
            self.fail(
                f"must be {_KINDS[kind]}, not {_KINDS.get(type(value), type(value).__name__)}"
            )
        if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
            self.fail("holds half of a Unicode character")
        return value

    def __getitem__(self, key: str) -> "Node":
        return Node(self.of(dict).get(key), f"{self.place}.{key}".lstrip("."))

    def __contains__(self, key: str) -> bool:
        return key in self.of(dict)

    def items(self, key: str) -> list["Node"]:
        """The elements of a list that may be left out."""
        node = self[key]
        values = node.of(list) if key in self else []
        return [Node(value, f"{node.place}[{index}]") for index, value in enumerate(values)]

    def fields(self, kinds: Mapping[str, Any], others: Collection[str] = ()) -> dict[str, Any]:
        """The values that are given. A kind is a type, `(type, None)`, or a set of choices.

        An unknown key is an error: a misspelt one would otherwise be lost without a word.
        """
        for key in self.of(dict):
            if key not in kinds and key not in others:
                guess = difflib.get_close_matches(key.lower(), [*kinds, *others], n=1)
                advice = f"is it {guess[0]!r}?" if guess else "a newer sigmaconv may know it"
                self.fail(f"unknown key {key!r}; {advice}")
        return {key: self[key].as_kind(kind) for key, kind in kinds.items() if key in self}

    def as_kind(self, kind: Any) -> Any:
        if isinstance(kind, tuple):
            return None if self.value is None else self.as_kind(kind[0])
        if not isinstance(kind, set):
            return self.of(kind)
        if (value := self.of(type(min(kind)))) not in kind:
            self.fail(f"must be one of {', '.join(map(json.dumps, sorted(kind)))}")
        return value

    def board(self) -> chess.Board:
        try:
            return chess.Board(self.of(str))
        except ValueError as error:
            self.fail(f"is not a FEN: {error}")

    def check_version(self) -> None:
        if "schema" in self and self["schema"].of(int) != SCHEMA_VERSION:
            self["schema"].fail(f"only {SCHEMA_VERSION} is known; a newer sigmaconv may read it")
