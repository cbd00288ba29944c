"""The options that one run gives, and how they change those that an entry has."""

from dataclasses import dataclass, replace
from typing import Any

from sigmaconv.migration.manifest import Settings
from sigmaconv.pipeline.finding.scripts import Scripts

DEFAULT_FORMATS = ("pgn", "json", "html")


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What is None, empty or false here stays as each entry has it."""

    formats: tuple[str, ...]
    originals: bool
    include_deleted: bool
    scripts: Scripts
    encoding: str | None
    variations: bool | None
    comment_letters: str | None

    def applied_to(self, options: Settings, codec: str | None = None) -> Settings:
        """Return `options` with these choices. `codec` was given for the one file at hand."""
        given: dict[str, Any] = {
            "include_deleted": self.include_deleted or None,
            "source_encoding": codec or self.scripts.for_all,
            "encoding": self.encoding,
            "variations": self.variations,
            "comment_letters": self.comment_letters,
            "comment_letters_given": bool(self.comment_letters) or None,
        }
        options = options.with_outputs_of(Settings(formats=self.formats, originals=self.originals))
        return replace(options, **{k: value for k, value in given.items() if value is not None})
