"""A library as PGN: one game with variations or, for lichess, a game for each chapter."""

from collections.abc import Iterator

from sigmaconv.exporters.pgn import lichess
from sigmaconv.exporters.pgn.chapters import Chapter, cut, name_of
from sigmaconv.exporters.pgn.syntax import PgnText, movetext
from sigmaconv.model.game import Game, numbered, pgn_tags
from sigmaconv.model.library import UNNAMED, Library, MoveTree, TreeMove, note
from sigmaconv.model.problems import Problem, losses

_ROOM_FOR_TAGS = 1000


def library_pgn(
    library: Library, name: str, text: PgnText, problems: list[Problem]
) -> Iterator[tuple[str, str]]:
    """Each game's tags and moves. `problems` holds the library's own, and gets those of its PGN."""
    tree = MoveTree(library)
    problems += tree.losses()
    incomplete = [f"[Incomplete: {p.reason}.]" for p in losses(problems)]
    paragraphs = filter(None, [library.description, *incomplete, note(tree.root.position)])
    opening = text.comment("\n\n".join(paragraphs), problems)
    written = {step: _move(tree, step, text, problems) for step in tree.steps[1:]}

    def length(step: TreeMove) -> int:
        return len(" ".join(["(", *written[step], ") "]))

    chapters = [Chapter(tree.root, tree.root.children)]
    if text.for_lichess:
        chapters = cut(tree, length, reserved=len(opening) + _ROOM_FOR_TAGS)
        problems += lichess.excesses(plies=tree.steps[-1].ply + 1)
    for chapter in chapters:
        tags = pgn_tags(Game(event=name or UNNAMED))
        if text.for_lichess and chapter.branches:
            tags["ChapterName"] = name_of(chapter)
        stem = [token for step in chapter.stem.line() for token in written[step]]
        tokens = [opening, *stem, *_lines(chapter.branches, written), "*"]
        yield text.tags(tags, problems), movetext(tokens)
        opening = ""


def _move(tree: MoveTree, step: TreeMove, text: PgnText, problems: list[Problem]) -> list[str]:
    nag, comment = tree.nag(step), tree.comment(step)
    if text.for_lichess and (words := lichess.VERDICTS_IN_WORDS.get(nag or 0)):
        nag, comment = None, f"{words} {comment}".rstrip()
    tokens = [numbered(step.ply, step.san), f"${nag}" if nag else ""]
    return list(filter(None, [*tokens, comment and text.comment(comment, problems)]))


def _lines(branches: list[TreeMove], written: dict[TreeMove, list[str]]) -> Iterator[str]:
    """Yield the tokens of `branches`. The first and largest is the main line, to nest little."""
    while branches:
        main, *others = branches
        yield from written[main]
        for other in others:
            yield from ["(", *written[other], *_lines(other.children, written), ")"]
        branches = main.children
