"""A click command that also has subcommands, and that ends every failure with one clear line."""

import os
import signal
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from sigmaconv.cli import terminal
from sigmaconv.model.errors import OptionError, SigmaError, SigmaWarning
from sigmaconv.model.text import printable
from sigmaconv.pipeline.workers import relax_garbage_collector

SUBCOMMANDS = ("info", "migrate")
INTERRUPTED, BROKEN_PIPE, TERMINATED = 130, 141, 143  # As a shell reports these signals.


def subcommand(name: str) -> click.Command:
    """Imported only now, so that a conversion does not wait for it."""
    command: click.Command = getattr(import_module(f"{__package__}.{name}"), name)
    return command


class Program(click.Command):
    """Not a `click.Group`, whose help would hide the options of the conversion."""

    def make_context(
        self,
        info_name: str | None,
        args: list[str],
        parent: click.Context | None = None,
        **extra: Any,
    ) -> click.Context:
        extra["help_option_names"] = ["-h", "--help"]
        if args and args[0] in SUBCOMMANDS:
            name = args[0]
            return subcommand(name).make_context(f"{info_name} {name}", args[1:], parent, **extra)
        return super().make_context(info_name, args, parent, **extra)

    def invoke(self, ctx: click.Context) -> None:
        """A command returns its exit code."""
        relax_garbage_collector()
        before = signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))  # To clean up.
        try:
            with warnings.catch_warnings(action="ignore", category=SigmaWarning):
                status = click.Command.invoke(ctx.command, ctx)
        except OptionError as error:
            raise click.UsageError(printable(str(error)), ctx) from None
        except KeyboardInterrupt:
            status = INTERRUPTED
        except BrokenPipeError:
            # Python would complain once more as it flushes on the way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            status = BROKEN_PIPE
        except (SigmaError, OSError, MemoryError) as error:
            terminal.show(f"error: {terminal.explain(error)}", err=True)
            status = terminal.FAILED
        finally:
            signal.signal(signal.SIGTERM, before)
        ctx.exit(status)
