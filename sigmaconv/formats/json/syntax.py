"""JSON text: laid out for editors, and read back value by value, with the place of any mistake."""

import difflib
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

import chess

from sigmaconv.formats.json.stream import Cursor, Repeated, without_repeats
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


def first_key_among(data: Data, *keys: str) -> str | None:
    """Which of `keys` comes first in the outermost object, before any fault in its syntax."""
    with suppress(FormatError):
        return Cursor(data).go_to_member(*keys)
    return None


def documents(data: Data, emptied: str | None = None) -> Iterator["Node"]:
    """The one value in a JSON file, or each of those in JSON Lines.

    In the first, a list under the key `emptied` is checked but not kept: `elements_of` reads it.
    """
    cursor = Cursor(data)
    if emptied and cursor.has_document() and cursor.is_at("{"):
        pairs: list[tuple[str, Any]] = []
        for key in cursor.members():
            if key == emptied and cursor.is_at("["):
                cursor.skip()
                pairs.append((key, []))
            else:
                pairs.append((key, cursor.value()))
        yield Node(without_repeats(pairs), "")
    while cursor.has_document():
        yield Node(cursor.value(), "")


def elements_of(data: Data, key: str) -> Iterator["Node"]:
    """One by one, the elements of the list under `key` in the outermost object."""
    cursor = Cursor(data)
    if cursor.go_to_member(key):
        yield from (Node(value, f"{key}[{i}]") for i, value in enumerate(cursor.elements()))


def fields_of(node: "Node", kinds: Mapping[str, Any], *others: str) -> dict[str, Any]:
    """`node.fields`, with the line ends that the model has."""
    values = node.fields(kinds, others).items()
    return {key: with_newlines(v) if isinstance(v, str) else v for key, v in values}


class Node:
    """A JSON value, and the way to it, such as `games[2].moves[0]`."""

    def __init__(self, value: Any, place: str) -> None:
        self.value = value
        self.place = place

    def fail(self, message: str) -> NoReturn:
        raise FormatError(f"{self.place or 'the JSON'}: {message}")

    def of(self, kind: type[T]) -> T:
        value = self.value
        if isinstance(value, Repeated):
            self.fail("is given twice")
        if kind is int and type(value) is float and value.is_integer():
            value = int(value)  # As pandas writes a column that has nulls.
        if type(value) is not kind:
            found = _KINDS.get(type(value), type(value).__name__)
            self.fail(f"must be {_KINDS[kind]}, not {found}")
        if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
            self.fail("holds half of a Unicode character")
        return value

    def __getitem__(self, key: str) -> "Node":
        return Node(self.of(dict).get(key), f"{self.place}.{key}".lstrip("."))

    def __contains__(self, key: str) -> bool:
        return key in self.of(dict)

    def element(self, index: int, value: Any) -> "Node":
        return Node(value, f"{self.place}[{index}]")

    def list_at(self, key: str) -> list[Any]:
        """The values of a list that may be left out."""
        return self[key].of(list) if key in self else []

    def items(self, key: str) -> list["Node"]:
        return [self[key].element(index, value) for index, value in enumerate(self.list_at(key))]

    def fields(self, kinds: Mapping[str, Any], others: Collection[str] = ()) -> dict[str, Any]:
        """The values that are given. A kind is a type, `(type, None)`, or a set of choices.

        An unknown key is an error: a misspelt one would otherwise be lost without a word.
        """
        values = self.of(dict)
        for key in values:
            if key not in kinds and key not in others:
                guess = difflib.get_close_matches(key.lower(), [*kinds, *others], n=1)
                advice = f"is it {guess[0]!r}?" if guess else "a newer sigmaconv may know it"
                self.fail(f"unknown key {key!r}; {advice}")
        return {
            key: values[key] if _is_plainly(values[key], kind) else self[key].as_kind(kind)
            for key, kind in kinds.items()
            if key in values
        }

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


def _is_plainly(value: object, kind: Any) -> bool:
    """Whether `value` needs no closer look. Most do not, and a `Node` for each is slow."""
    if type(value) is str:
        return value.isascii() if kind is str else type(kind) is set and value in kind
    return type(value) is kind or (value is None and type(kind) is tuple)
