"""What becomes of the titles, authors and descriptions of the collections in one output."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePath
from typing import Any

from sigmaconv.exporters.base import Arrangement, CollectionFacts, Exporter
from sigmaconv.model.contents import Contents, header_dropped
from sigmaconv.model.formats import without_extension
from sigmaconv.model.game import HEADER_TEXTS, Header
from sigmaconv.model.problems import Problem, with_code
from sigmaconv.model.text import encodable


class Joining:
    """The collections of one output. One that gives no game lends nothing, if others give some."""

    def __init__(
        self,
        collections: Sequence[Contents],
        exporter: Exporter[Any],
        file_name: str,
        is_sorted: bool,
    ) -> None:
        self._exporter = exporter
        givers = [each for each in collections if each.size] or collections
        self.arrangement: Arrangement = "own"
        self._is_joined_book = exporter.is_book and len(givers) > 1
        if len(givers) > 1 or (exporter.is_book and is_sorted):
            self.arrangement = "list" if is_sorted else "chapters"
        if self._is_joined_book:
            header = Header(title=encodable(PurePath(file_name).stem))
        else:  # A single game has no header.
            header = next((each.header for each in givers if each.header != Header()), Header())
        self._distinctions = _distinctions(givers) if self._is_joined_book else {}
        # By what they hold, the names of the files that give no game, as spare copies do.
        self._spare_names = defaultdict[Hashable, list[str]](list)
        for each in collections:
            if self._is_joined_book and not (each.size or each.header.title):
                self._spare_names[_holdings(each)].append(_stem(each.name))
        self.header = self._as_given(header)
        """That of the output as a whole."""

    def source(self, contents: Contents, place: int) -> CollectionFacts:
        header = contents.header if self._is_joined_book else self._as_given(contents.header)
        file, name = contents.name, _stem(contents.name)
        if self._spare_names and contents.size:  # "Masters copy" may have displaced "Masters".
            twins = self._spare_names.get(_holdings(contents), [])
            name = min((twin for twin in twins if twin in name), key=len, default=name)
        distinction = self._distinctions.get(file, "")
        return CollectionFacts(
            header, self.arrangement, place, name, file=file, distinction=distinction
        )

    def dropped_header(self, contents: Contents) -> list[Problem]:
        """Return a warning if the output has no place for some of the header of `contents`."""
        header, exporter = contents.header, self._exporter
        is_empty = with_code(contents.problems, "empty")
        if not (contents.size or is_empty):  # No game of it was picked, or `unique` has spoken.
            return []
        kept, why = self._kept(header)
        if is_empty and (exporter.header_in_games or self._is_joined_book):
            kept, why = (), "there is no game to carry it"
        replaced = [
            name for name in ("title", "author") if getattr(exporter.options, name) is not None
        ]
        return header_dropped(header, [*kept, *replaced], why)

    def _kept(self, header: Header) -> tuple[Sequence[str], str]:
        """Return the texts of `header` that the output holds, and why it lacks the others."""
        exporter = self._exporter
        if exporter.header_in_games:
            return exporter.header_in_games, f"{exporter.format} has no place for it"
        if exporter.is_book and self.arrangement == "chapters":
            return HEADER_TEXTS, ""
        kept = [
            name for name in HEADER_TEXTS if getattr(header, name) == getattr(self.header, name)
        ]
        if exporter.is_book and self.arrangement == "list":
            kept += ["title"] if exporter.format == "html" else []  # It stands with each game.
            return kept, "a sorted book has no chapters"
        return kept, f"{exporter.format} holds only the first collection's"

    def _as_given(self, header: Header) -> Header:
        title, author = self._exporter.options.title, self._exporter.options.author
        return replace(
            header,
            title=header.title if title is None else title,
            author=header.author if author is None else author,
        )


def _holdings(contents: Contents) -> Hashable:
    """Return what identical files share, whichever of their games were picked."""
    return contents.header, hash(tuple(map(contents.source.tags, range(len(contents.source)))))


def _stem(file: str) -> str:
    return without_extension(PurePath(file).name)


def _distinctions(collections: Sequence[Contents]) -> dict[str, str]:
    """By file, the part of its path that differs among the collections of one title."""
    by_title = defaultdict[str, list[str]](list)
    for each in collections:
        by_title[each.header.title or _stem(each.name)].append(each.name)
    found: dict[str, str] = {}
    for files in by_title.values():
        paths = [PurePath(file).parts for file in files]
        levels = zip(*paths, strict=False)
        shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
        found |= {file: "/".join(path[shared:]) for file, path in zip(files, paths, strict=True)}
    return found
