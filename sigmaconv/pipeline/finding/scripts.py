"""Which codec a user has asked for, for each Sigma file."""

from collections.abc import Mapping, Sequence

from sigmaconv.formats.common.fields import ENCODING
from sigmaconv.model.errors import OptionError
from sigmaconv.model.formats import SIGMA_FORMATS
from sigmaconv.model.text import did_you_mean
from sigmaconv.pipeline.finding.find import SigmaFile
from sigmaconv.pipeline.finding.inputs import comparable_parts
from sigmaconv.pipeline.finding.recode import checked_codec

SourceEncoding = str | Mapping[str, str]
"""One codec for all files; or a codec by a file's name or path, with `ALL_OTHERS` for the rest."""

ALL_OTHERS = "*"


class Scripts:
    """The codecs that were asked for. Raises `OptionError` for one that makes no sense."""

    def __init__(self, given: SourceEncoding) -> None:
        by_name = dict(given) if isinstance(given, Mapping) else {ALL_OTHERS: given}
        self._has_default = ALL_OTHERS in by_name and given != ENCODING
        self._default = checked_codec(by_name.pop(ALL_OTHERS, ENCODING))
        self._named = {str(name): checked_codec(codec) for name, codec in by_name.items()}

    def codec_of(self, file: SigmaFile) -> str:
        """Return the codec of the name that fits `file` most closely."""
        if file.path in self._named:
            return self._named[file.path]
        fits = {name: fit for name in self._named if (fit := _fit(name, file))}
        return self._named[max(fits, key=fits.__getitem__)] if fits else self._default

    def is_assumed(self, file: SigmaFile) -> bool:
        """Return whether `file` is read in the usual script only because none was asked for."""
        is_asked_for = self._has_default or any(_fit(name, file) for name in self._named)
        return file.format in SIGMA_FORMATS and not is_asked_for

    def check_names(self, files: Sequence[SigmaFile]) -> None:
        """Raise `OptionError` for a name that fits none of `files`, as it must be mistyped."""
        paths = {file.path for file in files}
        for name in self._named:
            if name not in paths and not any(_fit(name, file) for file in files):
                hint = did_you_mean(name, [file.name for file in files])
                raise OptionError(
                    f"an encoding was given for {name!r}, but no Sigma file has that name{hint}"
                )


def _fit(name: str, file: SigmaFile) -> tuple[int, int] | None:
    """Return how far along the file's path `name` ends, and its length; None if it is not there.

    So the name of a folder or an archive stands for all that is in it.
    """
    wanted, path = comparable_parts(name), comparable_parts(file.path)
    if wanted == comparable_parts(file.name):
        return len(path), 1
    ends = range(len(path), len(wanted) - 1, -1)
    end = next((end for end in ends if wanted and path[end - len(wanted) : end] == wanted), None)
    return None if end is None else (end, len(wanted))
