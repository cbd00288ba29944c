"""What the library raises, and what it warns with."""

from sigmaconv.model.problems import Problem


class SigmaError(Exception):
    """The base of everything that sigmaconv raises, the system's own `OSError`s aside."""


class FormatError(SigmaError):
    """An input is not what was asked for; the message says what it looks like."""


class LossError(SigmaError):
    """Something would be lost, and `strict=True` was given. Its `problem` says what."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


class PartlyWrittenError(LossError):
    """Some of the files of an output were put in place, and then one could not be."""


class OptionError(SigmaError, ValueError):
    """An argument makes no sense, alone or together with the others."""


class NoSuchIndexError(SigmaError, IndexError):
    """A game or a ply was asked for that is not there."""


class SigmaWarning(UserWarning):
    """Something was lost; the message says what."""
