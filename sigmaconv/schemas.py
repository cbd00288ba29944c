"""The `construct` schemas of a version 5 collection and record, for looking at raw fields.

They parse to construct's `Container`s, check no moves, and raise construct's errors on damage.
`sigmaconv.explain` walks the same schemas, and goes on.

>>> from sigmaconv.schemas import COLLECTION
>>> COLLECTION.parse_file("samples/tutorial.gc5").header.game_count
24
"""

from sigmaconv.formats.v5.schema import COLLECTION, RECORD

__all__ = ["COLLECTION", "RECORD"]
