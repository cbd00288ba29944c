"""Games to put on a page, and a way to read the page back."""

import json
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import chess

from sigmaconv.model.game import Game, Move
from tests.corpus import corpus

ROOK_ENDING = "8/5k2/8/4K3/8/8/8/R7 w - - 0 3"
LINES_LIKE_MARKUP = [
    "# Not a heading #",
    "* not a list",
    "- nor this",
    "+ nor this",
    "1) nor this",
    "1. e4",
    "===",
    "---",
    "    four spaces",
    "> no quotation",
    "```",
    "a | b",
    ":-- | --:",
    "_a_ **b** `c` ~~d~~ $e$ [f](g) ![h](i) two  spaces",
    "[a]: b",
    "<b>&amp;</b> &#65; <!-- {{ 1 + 1 }}",
    "</p></script><script>document.title = 'ran'</script>",
    "<img src=x onerror=\"document.title = 'ran'\">",
    "Søren’s back\\slash\\",
    " [DIAGRAM] is text here",
]


def played(sans="", *, notes=None, nags=None, **fields):
    """A game of these moves; `notes` and `nags` are keyed by ply, from 1."""
    board = chess.Board(fields.get("fen") or chess.STARTING_FEN)
    moves = tuple(
        Move(board.push_san(san).uci(), san, (nags or {}).get(ply), (notes or {}).get(ply, ""))
        for ply, san in enumerate(sans.split(), start=1)
    )
    return Game(moves=moves, **fields)


def typed_lines(name):
    """Each line of text in a corpus collection, by the decoder that wrote its answers."""
    answers = json.loads(corpus(name).with_suffix(".expected.json").read_text(encoding="utf-8"))
    comments = [text for game in answers["games"] for text in game["comments"].values()]
    lines = [line for text in comments for line in text.replace("\r", "\n").split("\n")]
    return [line for line in lines if line.strip() and line.upper() != "[DIAGRAM]"]


def in_order(wanted, shown):
    """Whether each of `wanted` is among `shown`, in the same order."""
    remaining = iter(shown)
    return all(line in remaining for line in wanted)


class Page(HTMLParser):
    """HTML as an ElementTree. Every element must be closed."""

    _VOID = frozenset({"br", "hr", "img", "input", "link", "meta"})

    def __init__(self, html):
        super().__init__()
        self._tree = TreeBuilder()
        self.feed(f"<page>{html}</page>")
        self.root = self._tree.close()

    def handle_starttag(self, tag, attributes):
        self._tree.start(tag, dict(attributes))
        if tag in self._VOID:
            self._tree.end(tag)

    def handle_endtag(self, tag):
        if tag not in self._VOID:
            assert self._tree.end(tag).tag == tag

    def handle_data(self, data):
        self._tree.data(data)

    def find(self, path):
        return self.root.findall(f".//{path}")

    def texts(self, path):
        return ["".join(element.itertext()) for element in self.find(path)]

    def values(self, path, attribute):
        return [element.get(attribute) for element in self.find(path)]

    def lines(self, path="p"):
        return [line for text in self.texts(path) for line in text.split("\n") if line]

    def headings(self):
        levels = {"h1", "h2", "h3", "h4"}
        return [(each.tag, each.text) for each in self.root.iter() if each.tag in levels]
