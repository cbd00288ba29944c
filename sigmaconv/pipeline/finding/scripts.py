"""Which codec a user has asked for, for each Sigma file."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace

from sigmaconv.formats.common.fields import ENCODING
from sigmaconv.model.errors import OptionError
from sigmaconv.model.formats import SIGMA_FORMATS
from sigmaconv.model.text import did_you_mean
from sigmaconv.pipeline.finding.find import SigmaFile
from sigmaconv.pipeline.finding.inputs import comparable_parts
from sigmaconv.pipeline.finding.recode import checked_codec

SourceEncoding = str | Mapping[str, str]
"""One codec for all files; or a codec by a file's name or path, with `ALL_OTHERS` for the rest."""

Place = tuple[str, str]
"""A file's path, and its own name."""

ALL_OTHERS = "*"


class Scripts:
    """The codecs that were asked for. Raises `OptionError` for one that makes no sense."""

    def __init__(self, given: SourceEncoding) -> None:
        by_name = dict(given) if isinstance(given, Mapping) else {ALL_OTHERS: given}
        is_given = ALL_OTHERS in by_name and given != ENCODING
        self._default = checked_codec(by_name.pop(ALL_OTHERS, ENCODING))
        self._named = {str(name): checked_codec(codec) for name, codec in by_name.items()}
        self.for_all = self._default if is_given else None
        """The codec that was given for all files that are not named."""

    def codec_of(self, file: SigmaFile) -> str:
        """Return the codec of the name that fits `file` most closely, else the one that it has."""
        return self.with_codec(file)._codec or self._default

    def with_codec(self, file: SigmaFile) -> SigmaFile:
        """Return `file` with the codec that was given for it by a name, if one was."""
        codec = self.named_for([(file.path, file.name)])
        return replace(file, _codec=codec) if codec else file

    def named_for(self, places: Iterable[Place], exact: Container[str] = ()) -> str | None:
        """Return the codec of the name that fits a file most closely, in one of its `places`.

        A name that is among the `exact` ones fits only that very path.
        """
        for path, own_name in places:
            names = (name for name in self._named if name not in exact)
            fits = {name: fit for name in names if (fit := _fit(name, path, own_name))}
            if path in self._named or fits:
                return self._named.get(path) or self._named[max(fits, key=fits.__getitem__)]
        return None

    def is_assumed(self, file: SigmaFile) -> bool:
        """Return whether `file` is read in the usual script only because none was asked for."""
        return file.format in SIGMA_FORMATS and not (self.for_all or self.with_codec(file)._codec)

    def check_names(self, places: Sequence[Place], exact: Container[str] = ()) -> None:
        """Raise `OptionError` for a name that fits none of `places`, as it must be mistyped."""
        for name in self._named:
            if name in exact and all(name != path for path, _ in places):
                raise OptionError(
                    f"{name!r} is a file of another source than the one that you gave"
                )
            if not any(name == place[0] or _fit(name, *place) for place in places):
                hint = did_you_mean(name, [own_name for _, own_name in places])
                raise OptionError(
                    f"an encoding was given for {name!r}, but no Sigma file has that name{hint}"
                )


def _fit(name: str, file_path: str, own_name: str) -> tuple[int, int] | None:
    """Return how far along a file's path `name` ends, and its length; None if it is not there.

    So the name of a folder or an archive stands for all that is in it.
    """
    wanted, path = comparable_parts(name), comparable_parts(file_path)
    if wanted == comparable_parts(own_name):
        return len(path), 1
    ends = range(len(path), len(wanted) - 1, -1)
    end = next((end for end in ends if wanted and path[end - len(wanted) : end] == wanted), None)
    return None if end is None else (end, len(wanted))
