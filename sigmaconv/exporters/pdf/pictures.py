"""What the template builds a diagram from, as SVG: the pieces, and a board that prints well."""

import chess.svg


def pictures() -> dict[str, str]:
    """Return the pieces by their letters in a FEN, and the empty board from each side."""
    pieces = {symbol: _svg("0 0 45 45", drawing) for symbol, drawing in chess.svg.PIECES.items()}
    return pieces | {
        "board": _board("abcdefgh", "87654321"),
        "flipped": _board("hgfedcba", "12345678"),
    }


def _board(files: str, ranks: str) -> str:
    """Return a board with a rim of one square. Drawn by Typst, each would take 200 KB of memory."""
    dark = "".join(f"M{x} {y}h1v1h-1z" for y in range(8) for x in range(8) if (x + y) % 2)
    labels = [(x + 0.5, 8.52, file) for x, file in enumerate(files)]
    labels += [(-0.33, y + 0.63, rank) for y, rank in enumerate(ranks)]
    return _svg(
        "-1 -1 10 10",
        f'<path d="{dark}" fill="#c4c4c4"/>'
        '<path d="M0 0H8V8H0z" fill="none" stroke="#000" stroke-width="0.05"/>'
        '<g font-family="Libertinus Serif" font-size="0.42" text-anchor="middle">'
        + "".join(f'<text x="{x}" y="{y}">{label}</text>' for x, y, label in labels)
        + "</g>",
    )


def _svg(view_box: str, drawing: str) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view_box}">{drawing}</svg>'
