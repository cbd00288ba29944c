"""A click command that also has subcommands, and that ends every failure with one clear line."""

import errno
import os
import stat
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import filterfalse
from pathlib import Path
from typing import Any, cast

import click
from click.exceptions import Exit

from sigmaconv.advice import COMMANDS, command
from sigmaconv.cli import mistakes, terminal
from sigmaconv.cli.arguments import with_wildcards_expanded
from sigmaconv.cli.options import write_in_groups
from sigmaconv.model.errors import OptionError, SigmaError, SigmaWarning
from sigmaconv.model.text import printable
from sigmaconv.pipeline.processes import signals
from sigmaconv.pipeline.processes.workers import relax_garbage_collector

TYPED = "sigmaconv.typed"
"""The key, in a context's `meta`, of the arguments as they were typed."""
WRONG_ARGUMENTS = 2
INTERRUPTED, BROKEN_PIPE = 130, 141  # As a shell reports these signals.


def subcommand(name: str) -> click.Command:
    """Imported only now, so that a conversion does not wait for it."""
    found: click.Command = getattr(import_module(f"{__package__}.{name}"), name)
    return found


class Program(click.Command):
    """Not a `click.Group`, whose help would hide the options of the conversion."""

    def main(self, *args: Any, **options: Any) -> Any:
        """On Windows, click would take every argument for a pattern, even the output's name."""
        options["windows_expand_args"] = False
        return super().main(*args, **options)

    def make_context(
        self,
        info_name: str | None,
        args: list[str],
        parent: click.Context | None = None,
        **extra: Any,
    ) -> click.Context:
        extra["help_option_names"] = ["-h", "--help"]
        typed = args[:]  # click uses them up.
        with _failures_as_exits():  # `--help` is printed here.
            if said := mistakes.correction(args):
                terminal.show(f"error: {said}", err=True)
                raise Exit(WRONG_ARGUMENTS)
            if args and args[0] in COMMANDS:
                name, *rest = args
                context = subcommand(name).make_context(
                    f"{info_name} {name}", rest, parent, **extra
                )
            else:
                context = super().make_context(info_name, args, parent, **extra)
        context.meta[TYPED] = typed
        return context

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_in_groups(ctx, formatter)

    def invoke(self, ctx: click.Context) -> None:
        """A command returns its exit code."""
        relax_garbage_collector()
        with _failures_as_exits(), warnings.catch_warnings(action="ignore", category=SigmaWarning):
            for inputs in ctx.command.params:
                if isinstance(inputs, click.Argument) and inputs.name:
                    ctx.params[inputs.name] = with_wildcards_expanded(ctx.params[inputs.name])
                    _check_quotes(ctx.params[inputs.name], ctx.meta[TYPED])
            try:
                with signals.as_exits():
                    status = click.Command.invoke(ctx.command, ctx)
            except OptionError as error:
                raise click.UsageError(printable(str(error)), ctx) from None
        ctx.exit(status)


def _check_quotes(inputs: Iterable[str], args: list[str]) -> None:
    """Raise if an input that does not exist is only a word of a name with spaces."""
    for missing in filterfalse(os.path.lexists, inputs):
        if meant := mistakes.with_name_joined(args, missing):
            raise SigmaError(f"a name with spaces needs quotes; run: {command(*meant)}")


@contextmanager
def _failures_as_exits() -> Iterator[None]:
    try:
        yield
    except (SigmaError, OSError, MemoryError, KeyboardInterrupt, SystemExit) as failure:
        status = _report(failure)
        _drop_unwritten_output()
        raise Exit(status) from None


def _report(failure: BaseException) -> int:
    """Say what went wrong, unless the user or a pipe asked for the end. Returns the exit code."""
    if isinstance(failure, SystemExit):
        return cast(int, failure.code)  # From `signals.as_exits`.
    if not isinstance(failure, Exception):
        return INTERRUPTED
    if _is_closed_pipe(failure):
        return BROKEN_PIPE
    with suppress(OSError):  # The terminal may be what has gone.
        terminal.show(f"error: {terminal.error_text(failure)}", err=True)
    return terminal.FAILED


def _drop_unwritten_output() -> None:
    """Python flushes on its way out, and would wait for a stalled pipe or report a closed one."""
    for stream in filter(None, [sys.stdout, sys.stderr]):
        with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
            real = os.dup(stream.fileno())
            os.dup2(nowhere.fileno(), stream.fileno())
            stream.flush()
            os.dup2(real, stream.fileno())
            os.close(real)


def _is_closed_pipe(error: Exception) -> bool:
    """Windows calls a write to one an invalid argument."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return not error.filename and stat.S_ISFIFO(os.fstat(1).st_mode)
    return isinstance(error, BrokenPipeError)
