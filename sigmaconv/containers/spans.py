"""Spans of bytes: those that a container accounts for, and the rest."""

import re
from collections.abc import Iterable, Iterator

from sigmaconv.model.macfile import Data

Span = tuple[int, int]
"""A start and an end, in bytes."""

TRANSFER_BLOCK = 128
"""Transfers pad a file to a multiple of this."""

_NOT_PADDING = re.compile(rb"[^\x00\x1a]")


def content_starts(data: Data, span: Span) -> list[int]:
    """Where a file could start in `span`; nowhere, if it is all padding.

    A file may itself start with zeros, so the end of the padding before it is not certain.
    """
    content = _NOT_PADDING.search(data, *span)
    if not content:
        return []
    block = content.start() - content.start() % TRANSFER_BLOCK
    return sorted({span[0], max(span[0], block), content.start()})


def subtract(spans: Iterable[Span], holes: Iterable[Span]) -> Iterator[Span]:
    """What `spans` cover and `holes` do not, in order."""
    edges = [(at, step, 0) for span in spans for at, step in zip(span, (1, -1), strict=True)]
    edges += [(at, 0, step) for hole in holes for at, step in zip(hole, (1, -1), strict=True)]
    in_spans = in_holes = previous = 0
    for at, span_step, hole_step in sorted(edges):
        if in_spans > 0 and not in_holes and at > previous:
            yield previous, at
        in_spans, in_holes, previous = in_spans + span_step, in_holes + hole_step, at
