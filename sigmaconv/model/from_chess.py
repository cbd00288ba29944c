"""A game of python-chess as the fields of ours: the reverse of `Game.to_chess`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sigmaconv.model.comments import with_diagram_lines
from sigmaconv.model.dates import pgn_date

if TYPE_CHECKING:
    import chess.pgn

_TEXTS = ("White", "Black", "Event", "Site", "Round", "ECO", "Annotator")
_SAID_ELSEWHERE = ("Result", "SetUp", "FEN", "PlyCount", "SigmaVariations")


def fields_of(game: chess.pgn.Game, left_out: list[str]) -> dict[str, Any]:
    """Its tags and its start. The tags that a `Game` has no place for are added to `left_out`."""
    tags = {name: value for name, value in game.headers.items() if value not in ("", "?")}
    fields: dict[str, Any] = {name.lower(): tags.pop(name, "") for name in _TEXTS}
    for side in "White", "Black":
        if tags.get(f"{side}Elo", "").isdecimal():
            fields[f"{side.lower()}_elo"] = int(tags.pop(f"{side}Elo"))
    date = tags.pop("Date", "")
    fields["date"] = tags.pop("OriginalDate", "" if date == pgn_date("") else date)
    fields["heading"] = tags.pop("ChapterName", "")
    if fields["event"] == fields["heading"]:
        fields["event"] = ""
    layout = tags.pop("SigmaLayout", "").split()
    kinds = (word for word in layout if word in ("game_no", "chapter", "section"))
    fields |= {
        "heading_type": next(kinds, "none"),
        "page_break": "pagebreak" in layout,
        "include_info": "hideinfo" not in layout,
        "result": tags.get("Result", "*"),
        "fen": game.board().fen(en_passant="fen") if "FEN" in tags else None,
        "status": tags.pop("SigmaStatus", "ok"),
        "deleted": bool(tags.pop("SigmaDeleted", "")),
    }
    left_out += [f"the tag {name}" for name in tags if name not in _SAID_ELSEWHERE]
    return fields


def notes_of(node: chess.pgn.GameNode, left_out: list[str]) -> dict[str, Any]:
    """The glyph and the comment of a move. Its other NAGs and its side lines are `left_out`."""
    nag = min((nag for nag in node.nags if 1 <= nag <= 6), default=None)
    left_out += [f"the NAG ${other}" for other in sorted(node.nags) if other != nag]
    left_out += ["its variations"] if len(node.variations) > 1 else []
    return {"nag": nag, "comment": with_diagram_lines("\n\n".join(node.comments))}
