"""Picking the games that pass the filters, decoding no more of each than its tests need."""

from collections.abc import Iterable, Sequence

from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import SigmaError
from sigmaconv.model.game import Game
from sigmaconv.model.problems import Problem, Progress, loss, losses, sentence, warning, with_code
from sigmaconv.model.text import counted
from sigmaconv.pipeline.picking.filters import Selection, Test
from sigmaconv.pipeline.picking.players import count_players


def select(inputs: Sequence[Contents], wanted: Selection) -> Sequence[Contents]:
    """The games of `inputs` that are `wanted`, without any library. If none is, it raises."""
    if not any(wanted):
        return inputs
    picked = [pick(each, wanted) for each in inputs if not each.library]
    if not any(each.size for each in picked):
        problems = [problem for each in picked for problem in each.problems]
        doubts = [*with_code(problems, "unclear_years"), *losses(problems)][:3]
        said = "; ".join(["no game matches", *map(sentence, other_spellings(wanted) + doubts)])
        raise SigmaError(said if picked else "an opening library has no games to pick")
    return picked


def other_spellings(wanted: Selection) -> list[Problem]:
    """Return, after `select`, warnings on the names that found nobody, or not every spelling."""
    remarks = (remark for test in wanted.name_tests() for remark in test.remarks())
    return [warning("other_spellings", remark) for remark in remarks]


def picked_spellings(picked: Sequence[Contents], wanted: Selection) -> tuple[tuple[str, int], ...]:
    """Return the spellings by which games were picked, with their games, the most first."""
    tests = wanted.name_tests()
    counts = count_players(game for each in picked if tests for game in each.tags())
    return tuple(pair for pair in counts.items() if any(test.finders(pair[0]) for test in tests))


def pick(contents: Contents, wanted: Selection, progress: Progress | None = None) -> Contents:
    """The games of one file that are `wanted`. A damaged one that fails a test is a loss."""
    source = contents.source
    if on_number := wanted.on_number:
        contents = contents.only([i for i in contents.indices if on_number(source.number(i))])
    if wanted.on_tags:
        contents = _passing(contents, wanted.on_tags, contents.tags(progress))
    if wanted.on_content:
        contents = _passing(contents, wanted.on_content, contents.games(progress))
    if wanted.needs_year and (dates := [each.date for each in contents.tags() if not each.year]):
        contents = _passing(contents, [lambda game: bool(game.year)], contents.tags())
        reason = f'left out {counted(len(dates), "game")} whose year is unclear, as in "{dates[0]}"'
        contents = contents.with_problems(warning("unclear_years", reason))
    return contents


def _passing(contents: Contents, tests: Sequence[Test], games: Iterable[Game]) -> Contents:
    passed, in_doubt = [], []
    for index, game in zip(contents.indices, games, strict=True):
        if all(test(game) for test in tests):
            passed.append(index)
        elif game.status in ("partial", "lost"):
            in_doubt.append(game.number)
    if in_doubt:
        which = f"game {in_doubt[0]} is"
        if len(in_doubt) > 1:
            which = f"{len(in_doubt):,} games, the first of them game {in_doubt[0]}, are"
        reason = f"{which} too damaged to tell whether the filters fit"
        contents = contents.with_problems(loss("not_picked", reason))
    return contents.only(passed)
