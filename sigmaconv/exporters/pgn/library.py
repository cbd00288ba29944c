"""A library as one PGN game: a tree of variations in which each position is expanded once."""

from collections.abc import Iterator

from sigmaconv.exporters.pgn.syntax import PgnText, movetext
from sigmaconv.model.game import Game, line_of, numbered, pgn_tags
from sigmaconv.model.library import VERDICT_NAGS, Branch, Library, Position
from sigmaconv.model.problems import Problem, loss, losses
from sigmaconv.model.text import counted


def library_pgn(
    library: Library, name: str, text: PgnText, problems: list[Problem]
) -> tuple[str, str]:
    """The tags and the moves. `problems` holds the library's own, and gets those of its PGN."""
    tree = _Tree(library, text, problems)
    stranded = sum(bool(e.verdict or e.eco or e.comment) for e in library.unreached)
    stranded += len(library.positions) - len(tree.line_to)
    if stranded:
        entries = counted(stranded, "entry", "entries")
        message = f"{entries} could not be reached from the start position; JSON keeps them"
        problems.append(loss("unreached", message))
    incomplete = [f"[Incomplete: {p.message}.]" for p in losses(problems)]
    opening = "\n\n".join(
        filter(None, [library.description, *incomplete, _note(library.positions[0])])
    )
    tokens = [text.comment(opening, problems)] if opening else []
    tags = text.tags(pgn_tags(Game(event=name or "Opening library")), problems)
    return tags, movetext([*tokens, *tree.tokens(), "*"])


def _note(position: Position) -> str:
    return " ".join(filter(None, [position.eco and f"ECO {position.eco}", position.comment]))


class _Tree:
    def __init__(self, library: Library, text: PgnText, problems: list[Problem]) -> None:
        self.positions, self.text, self.problems = library.positions, text, problems
        self.line_to: dict[int, tuple[int, Branch | None]] = {0: (0, None)}
        """For each position, the one before it and the move, on its shortest line."""
        order = [0]
        for index in order:
            for branch in self.positions[index].moves:
                if branch.to not in self.line_to:
                    self.line_to[branch.to] = index, branch
                    order.append(branch.to)
        self.size = dict.fromkeys(order, 1)
        for index in reversed(order[1:]):
            self.size[self.line_to[index][0]] += self.size[index]

    def tokens(self, index: int = 0, ply: int = 0) -> Iterator[str]:
        """The lines from a position on. The largest is the main one, which keeps nesting low."""
        while branches := sorted(self.positions[index].moves, key=self._size, reverse=True):
            main, *others = branches
            yield from self._move(index, main, ply)
            for branch in others:
                yield "("
                yield from self._move(index, branch, ply)
                if self._size(branch):
                    yield from self.tokens(branch.to, ply + 1)
                yield ")"
            if not self._size(main):
                return
            index, ply = main.to, ply + 1

    def _size(self, branch: Branch) -> int:
        """Of the tree that is written after this move: 0 for a transposition."""
        return self.size[branch.to] if self.line_to[branch.to][1] is branch else 0

    def _move(self, index: int, branch: Branch, ply: int) -> Iterator[str]:
        position = self.positions[branch.to]
        yield numbered(ply, branch.san)
        if position.verdict in VERDICT_NAGS:
            yield f"${VERDICT_NAGS[position.verdict]}"
        said = [] if position.verdict else ["Sigma does not play this move."]
        said.append(_note(position) if self._size(branch) else self._remark(index, branch.to))
        if comment := " ".join(filter(None, said)):
            yield self.text.comment(comment, self.problems)

    def _remark(self, index: int, to: int) -> str:
        if not to:
            return "Returns to the start position."
        line = line_of(branch.san for _, branch in self._line(to) if branch)
        is_cycle = any(earlier == to for earlier, _ in self._line(index))
        return f"{'Returns' if is_cycle else 'Transposes'} to {line}"

    def _line(self, index: int) -> list[tuple[int, Branch | None]]:
        steps = []
        while index:
            steps.append(self.line_to[index])
            index = steps[-1][0]
        return steps[::-1]
