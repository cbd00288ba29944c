"""Spans of bytes: those that a container accounts for, and the rest."""

from collections.abc import Iterable, Iterator

Span = tuple[int, int]
"""A start and an end, in bytes."""


def subtract(spans: Iterable[Span], holes: Iterable[Span]) -> Iterator[Span]:
    """What `spans` cover and `holes` do not, in order."""
    edges = [(at, step, 0) for span in spans for at, step in zip(span, (1, -1), strict=True)]
    edges += [(at, 0, step) for hole in holes for at, step in zip(hole, (1, -1), strict=True)]
    in_spans = in_holes = previous = 0
    for at, span_step, hole_step in sorted(edges):
        if in_spans > 0 and not in_holes and at > previous:
            yield previous, at
        in_spans, in_holes, previous = in_spans + span_step, in_holes + hole_step, at
