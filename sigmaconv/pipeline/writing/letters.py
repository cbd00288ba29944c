"""Which piece letters the comments of a collection use."""

from collections import defaultdict
from dataclasses import replace
from math import ceil
from random import Random

from sigmaconv.exporters.base import CollectionFacts
from sigmaconv.model.contents import Contents, Decoded
from sigmaconv.model.game import score_of
from sigmaconv.model.problems import Problem, in_file, warning, with_option
from sigmaconv.sidelines.glyphs import ENGLISH

# A large collection is judged by a sample, which has at most so many of each.
MAX_RECORDS = 20_000
MAX_GAMES = 300
MAX_CHARACTERS = 500_000

ENOUGH_MOVES = 2000
MIN_MOVES = 50
"""A sample with fewer moves in its comments does not show that the rest is English."""


def with_letters(
    source: CollectionFacts, contents: Contents, given: str | None
) -> tuple[CollectionFacts, list[Problem]]:
    """Return `source` with its letters, and what to tell the user. Each file has its own."""
    if given or not contents.size:
        return source._replace(letters=(given,) if given else ()), []
    files = defaultdict(list)
    if isinstance(contents.source, Decoded):  # Only such games can come from several files.
        for game in map(contents.source.tags, range(len(contents.source))):
            files[game.file].append(game)
    if len(files) < 2:
        letters, remarks = _letters_of(contents)
        return source._replace(letters=letters), remarks
    by_file, remarks = {}, []
    for file in dict.fromkeys(game.file for game in contents.tags()):
        by_file[file], said = _letters_of(replace(contents, source=Decoded(files[file])))
        remarks += (in_file(file, problem) for problem in said)
    return source._replace(letters_by_file=by_file), remarks


def _letters_of(contents: Contents) -> tuple[tuple[str, ...], list[Problem]]:
    """Return the sets of letters to read its comments with, and a warning that names them.

    With no set, each game is its own evidence. Games count whether or not they were picked.
    """
    source = contents.source
    records = range(0, len(source), ceil(len(source) / MAX_RECORDS))
    annotated = list(filter(source.is_annotated, records))
    if not annotated:
        return (), []
    from sigmaconv.sidelines.letters import LANGUAGES, Evidence  # Slow to import.

    evidence = Evidence()
    is_sample = len(records) < len(source) or len(annotated) > MAX_GAMES
    for game in contents.only(Random(0).sample(annotated, min(len(annotated), MAX_GAMES))).games():
        is_settled = evidence.moves >= ENOUGH_MOVES and len(evidence.likeliest()) == 1
        if is_settled or evidence.characters >= MAX_CHARACTERS:
            is_sample = True
            break
        evidence.add(score_of(game))
    letters = evidence.likeliest()
    if letters == (ENGLISH,):
        return () if is_sample and evidence.moves < MIN_MOVES else letters, []
    names = ", ".join(f"{each} ({LANGUAGES[each]})" for each in letters)
    if len(letters) > 1:
        names = f"that these sets share, which fit equally well: {names}"
    reason = f"the moves in its comments were read with the piece letters {names}"
    told = with_option(warning("comment_letters", reason), "comment_letters", "chooses others")
    return letters, [told]
