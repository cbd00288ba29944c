"""Libraries of version 4 and earlier: a tree of moves from the start position."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import chess

from sigmaconv.formats.common.fields import parse
from sigmaconv.formats.common.holes import is_padding, mend, unless_filler
from sigmaconv.formats.openings import schema as library
from sigmaconv.formats.openings.graph import Graph, Vertex
from sigmaconv.model import formats
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import FormatError
from sigmaconv.model.library import Library, Unreached
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import Problem, loss
from sigmaconv.model.text import counted
from sigmaconv.moves.packed import attempt, is_legal
from sigmaconv.moves.positions import unpack_move

DEEPEST = 2000
_FEW_MOVES = 3
_SEVERAL_MOVES = 8
_MOVE_SIZE = library.TREE_MOVE.sizeof()
_ECO = re.compile(r"ECO/([A-Za-z0-9]{0,7})[ -]*(.*)", re.DOTALL)


class StoredMove(NamedTuple):
    at: int
    word: int
    depth: int
    note: str
    end: int
    is_last: bool


def is_tree(file: MacFile) -> bool:
    """Look for legal moves that fill the file, a few that end a tree, or several before damage."""
    if not file.data or file.data[0] & 0x60:  # Every file is asked. White starts on rank 1 or 2.
        return False
    items = list(islice(stored_moves(file.data), _SEVERAL_MOVES))
    if len(list(legal_start(items))) < len(items):
        return False
    if items and items[-1].is_last:
        return len(items) >= _FEW_MOVES or is_padding(file.data, items[-1].end)
    return len(items) == _SEVERAL_MOVES


def tree_size(file: MacFile) -> int:
    return next((item.end for item in stored_moves(file.data) if item.is_last), len(file.data))


def read_tree(file: MacFile, letters: bytes) -> Contents:
    letters = unless_filler(letters, file.data)
    graph, board = Graph(), chess.Board()
    line, unreached = [graph.start], []
    last, skipped, gaps = None, [], 0
    for last in stored_moves(file.data):
        _take_back(board, last.depth)
        del line[last.depth + 1 :]
        note, lost = mend(last.note, letters)
        eco, comment = found.groups() if (found := _ECO.fullmatch(note)) else ("", note)
        verdict = 0 if last.word & library.DO_NOT_PLAY else 1
        gaps += bool(lost)
        move = unpack_move(board, last.word)
        if len(line) > last.depth and is_legal(board, move):
            line.append(graph.play(line[-1], board, move))
            _merge(line[-1], verdict, eco, comment)
            continue
        skipped.append((last.at, attempt(board, move.from_square, move.to_square)))
        if note:
            unreached.append(
                Unreached("white" if last.depth % 2 else "black", None, verdict, eco, comment)
            )
    if len(graph) == 1:
        raise FormatError("an opening library by its type code, but its first move is destroyed")
    problems = tuple(_problems(file.data, last, skipped, gaps))
    return Contents.of_library(
        Library(graph.positions(), tuple(unreached), "", formats.LBX.name, problems)
    )


def legal_start(items: Iterable[StoredMove]) -> Iterator[tuple[int, str]]:
    """Yield the depth and the SAN of each stored move, up to one that is not legal."""
    board = chess.Board()
    for item in items:
        _take_back(board, item.depth)
        if not is_legal(board, move := unpack_move(board, item.word)):
            return
        yield item.depth, board.san_and_push(move)


def stored_moves(data: Data) -> Iterator[StoredMove]:
    """The moves as stored, whatever they mean, up to the tree's end or the first sure damage."""
    at, depth, siblings_at = 0, 0, []
    while depth < DEEPEST and (word := parse(library.TREE_MOVE, data[at : at + _MOVE_SIZE])):
        start, at, text = at, at + _MOVE_SIZE, ""
        if word & library.HAS_NOTE:
            note = parse(library.TREE_NOTE, data[at : at + 512])
            if note is None or note.words != note.words_again:
                yield StoredMove(start, word, depth, "", at, is_last=False)
                return
            at, text = at + _MOVE_SIZE * note.words, note.text
        if word & library.HAS_SIBLING:
            siblings_at.append(depth)
        is_last = bool(word & library.IS_LEAF) and not siblings_at
        yield StoredMove(start, word, depth, text, at, is_last)
        if is_last:
            return
        depth = siblings_at.pop() if word & library.IS_LEAF else depth + 1


def _take_back(board: chess.Board, depth: int) -> None:
    while len(board.move_stack) > depth:
        board.pop()


def _merge(vertex: Vertex, verdict: int, eco: str, comment: str) -> None:
    """Add a note to a position, which can recur with another one."""
    vertex.verdict = max(vertex.verdict, verdict)
    if eco and eco not in vertex.eco.split(" "):
        vertex.eco = f"{vertex.eco} {eco}".lstrip()
    if comment and comment not in vertex.comment.split("\n"):
        vertex.comment = f"{vertex.comment}\n{comment}" if vertex.comment else comment


def _problems(
    data: Data, last: StoredMove | None, skipped: list[tuple[int, str]], gaps: int
) -> Iterator[Problem]:
    if skipped:
        (at, first), moves = skipped[0], counted(len(skipped), "move")
        message = f"left out {moves}: not legal, or following one that is not; first, {first}"
        yield loss("bad_move", message, at)
    if gaps:
        yield loss("text_gap", f"part of {counted(gaps, 'note')} is lost; the gaps are marked")
    if last and not last.is_last:
        message = f"the tree is cut off or damaged after {last.end:,} of {len(data):,} bytes"
        yield loss("truncated", message, last.end)
