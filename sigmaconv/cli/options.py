"""Options for click, made from their one declaration in the library, and listed in groups."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, get_args, get_origin, get_type_hints

import click

from sigmaconv.model.flags import Flag, Group

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


class GroupedOption(click.Option):
    """An option that `--help` lists under the heading `group`."""

    def __init__(self, *args: Any, group: Group, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.group = group


def option(*names: str, group: Group, **settings: Any) -> Decorator:
    return click.option(*names, cls=GroupedOption, group=group, **settings)


def once(*names: str, group: Group, metavar: str | None, help: str) -> Decorator:
    """Return an option that may not be repeated: click would drop all but the last, unsaid."""

    def the_one(context: click.Context, option: click.Parameter, values: Sequence[str]) -> object:
        if len(values) > 1:
            raise click.BadParameter("give it only once")
        return values[0] if values else None

    return option(*names, group=group, metavar=metavar, help=help, multiple=True, callback=the_one)


def declared_in(declaration: type, *names: str) -> Decorator:
    """Return the options for the fields of `Options` or `Filters`: those in `names`, or all."""
    hints = get_type_hints(declaration, include_extras=True)

    def decorate(command: Command) -> Command:
        for name in reversed(names or hints):
            kind, flag = get_args(hints[name])
            command = _option(name, kind, flag, declaration)(command)
        return command

    return decorate


def _option(name: str, kind: object, flag: Flag, declaration: type) -> Decorator:
    spelling, (group, help, metavar, repeats) = f"--{name.replace('_', '-')}", flag
    if kind is bool:
        return option(spelling, group=group, help=help, is_flag=True)
    if repeats:
        return option(
            spelling, group=group, help=help, metavar=metavar, multiple=True, callback=_any_or_none
        )
    if not hasattr(declaration, name):  # A filter, which has no default.
        return once(spelling, group=group, help=help, metavar=metavar)
    is_choice = get_origin(kind) is Literal
    return option(
        spelling,
        group=group,
        help=help,
        metavar=metavar,
        default=getattr(declaration, name),
        type=click.Choice(get_args(kind), case_sensitive=False) if is_choice else str,
        callback=_number_or_word if int in get_args(kind) else None,
    )


def _any_or_none(context: click.Context, option: click.Parameter, values: Sequence[str]) -> object:
    return values or None


def _number_or_word(context: click.Context, option: click.Parameter, value: str | None) -> object:
    return int(value) if value and value.isdecimal() else value


def write_in_groups(context: click.Context, formatter: click.HelpFormatter) -> None:
    """Write a command's options into its help, under their headings."""
    rows: dict[str, list[tuple[str, str]]] = {group: [] for group in (*get_args(Group), "Other")}
    for each in context.command.get_params(context):
        if isinstance(each, click.Option) and (row := each.get_help_record(context)):
            rows[each.group if isinstance(each, GroupedOption) else "Other"].append(row)
    for heading, options in rows.items():
        with formatter.section(heading):
            formatter.write_dl(options)
