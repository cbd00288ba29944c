"""The commands: arguments in, library calls, messages out."""

from sigmaconv.cli.convert import main

__all__ = ["main"]
