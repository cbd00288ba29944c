"""Reading the Sigma files that were found."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sigmaconv.formats.common.fields import ENCODING
from sigmaconv.formats.common.records import Records
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import FormatError
from sigmaconv.model.game import Game
from sigmaconv.model.problems import Problem, loss, losses, warning
from sigmaconv.model.text import encodable
from sigmaconv.pipeline.finding.find import Input, SigmaFile, search
from sigmaconv.pipeline.finding.recode import checked_codec, recoded_file, recoded_game

MAC_ROMAN = ENCODING
"""The script of nearly all Sigma files. Nothing in a file names its own."""

_SINGLE_GAMES = ("gm5", "gmx", "gam")
_MAX_ERRORS_TOLD = 20
# By Python for a pipe, and by us for bytes that we found.
_MADE_UP_NAME = re.compile(
    r"<stdin>|\(text\)|\(from byte \d+\)|collection at \d+|loose (version 4 )?games"
)


def read(
    file: SigmaFile, *, include_deleted: bool = False, source_encoding: str = MAC_ROMAN
) -> Contents:
    """The contents of `file`, with its wrappers' problems before its own. No loss is announced."""
    codec = checked_codec(source_encoding)
    try:
        contents = file._format.read(file, include_deleted)
    except FormatError as error:
        raise FormatError(f"{file.path}: {error}" if file.path else str(error)) from None
    needs_recoding = codec != checked_codec(MAC_ROMAN) and file.format != "json"
    if needs_recoding:
        contents = recoded_file(contents, codec)
    problems = [*file.problems, *contents.problems]
    if file.deleted and isinstance(contents.source, Records):
        contents.source.deleted.update(contents.indices)
    is_explained = losses(problems) or any(problem.code == "empty" for problem in problems)
    if not (contents.size or contents.library or is_explained):
        problems.append(warning("empty", "the collection has no games"))
    name = "" if _MADE_UP_NAME.fullmatch(file.name) else encodable(file.name)
    finish = partial(
        _finish, name, contents.format in _SINGLE_GAMES, codec if needs_recoding else None
    )
    return replace(
        contents, problems=tuple(problems), name=file.path, origins=file._origins, finish=finish
    )


def read_all(
    inputs: Sequence[Input], *, include_deleted: bool, source_encoding: str
) -> tuple[list[Contents], list[Problem]]:
    """The contents of every Sigma file in `inputs`, and the problems of everything else.

    A file that cannot be read is a loss if another can, and else an error.
    """
    contents, problems, errors = [], [], []
    for source in inputs:
        try:
            found = search(source, include_deleted=include_deleted)
        except FormatError as error:
            errors.append(error)
            continue
        problems += found.problems
        for file in found.files:
            try:
                contents.append(
                    read(file, include_deleted=include_deleted, source_encoding=source_encoding)
                )
            except FormatError as error:
                errors.append(error)
    if not contents:
        raise FormatError("; ".join(map(str, errors[:_MAX_ERRORS_TOLD])) or "there is no input")
    return contents, [*problems, *(loss("unreadable", str(error)) for error in errors)]


def _finish(file_name: str, single: bool, codec: str | None, game: Game) -> Game:
    game = recoded_game(game, codec) if codec else game
    if not game.file:  # A game in our JSON names its first file.
        # Nobody else has this game yet, and a copy of it would cost a fifth of a conversion.
        object.__setattr__(game, "file", file_name)
        object.__setattr__(game, "single", single)
    return game
