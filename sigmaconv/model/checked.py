"""The mark on a game or a library that a reader has checked, so that it is not replayed again.

It is no field, on purpose: `dataclasses.replace` must drop it, since the copy may be invalid.
"""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

Origin = Path | os.stat_result
"""A file or folder that was read; for an open file, whose name may be unknown, its status."""


class Checkable:
    """A value that can bear the mark. The mark says where it was read, so that this is guarded."""

    __slots__ = ("_checked_in",)


Value = TypeVar("Value", bound=Checkable)


def mark_checked(value: Value, origins: Iterable[Origin] = ()) -> Value:
    """Mark a value that has just been made, and return it."""
    object.__setattr__(value, "_checked_in", origins)
    return value


def is_checked(value: object) -> bool:
    return hasattr(value, "_checked_in")


def origins_in(value: object) -> Iterable[Origin]:
    return getattr(value, "_checked_in", ())


def changed(value: Value, **fields: Any) -> Value:
    """Return a copy that keeps the mark, for a change of ours that leaves the moves as they are."""
    copy: Value = replace(value, **fields)  # type: ignore[type-var]
    return mark_checked(copy, origins_in(value)) if is_checked(value) else copy
