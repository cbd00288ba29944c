"""A game being put together from a record of any version, and what was lost on the way."""

from dataclasses import replace
from typing import Any

from sigmaconv.formats.common import gaps
from sigmaconv.formats.common.gaps import Note
from sigmaconv.formats.common.holes import mend, readable_runs, unless_filler
from sigmaconv.formats.common.records import NOWHERE, RawRecord
from sigmaconv.model.checked import mark_checked
from sigmaconv.model.codes import Code
from sigmaconv.model.game import GLYPHS, Game, Move, damage_in_words, in_game
from sigmaconv.model.problems import (
    Problem,
    in_file,
    loss,
    losses,
    warning,
    with_option,
    without_code,
)
from sigmaconv.model.text import counted
from sigmaconv.moves.positions import impossibility


class Draft:
    """Readers fill in `fields` and `notes`. Offsets given to it count from the record's start."""

    def __init__(self, raw: RawRecord) -> None:
        self.raw = raw
        self.letters = raw.letters and unless_filler(raw.letters, raw.data)
        self.fields: dict[str, Any] = {}
        self.notes: list[Note] = []
        self.problems: list[Problem] = []
        self.start_known = False
        self._bad_glyphs = 0

    def lose(self, code: Code, message: str, at: int = 0) -> None:
        """Note a loss, unless it lies past the end of a cut-off record, which `finish` reports."""
        if at < len(self.raw.data) or len(self.raw.data) == self.raw.size:
            self.problems.append(loss(code, message, self.raw.position + at))

    def warn(self, code: Code, message: str, at: int = 0) -> None:
        self.problems.append(warning(code, message, self.raw.position + at))

    def text(self, raw: str, what: str, at: int) -> str:
        """`raw` as the model holds text, with any hole in it marked and reported."""
        text, lost = mend(raw, self.letters)
        if lost:
            self.lose("text_gap", f"{counted(lost, 'byte')} of {what} lost; the gap is marked", at)
        return text

    def annotate(
        self, ply: int, glyph: int | None, text: str, at: int, plies: int | None = None
    ) -> None:
        """Add a note. `plies` is how many the record says that it has, if that is known."""
        if plies is not None and ply > plies:
            self.lose("bad_ply", f"a comment or glyph names ply {ply}, past the game's end", at)
        if glyph is not None and glyph not in GLYPHS:
            self.lose("bad_glyph", f"the glyph at ply {ply} has the unknown number {glyph}", at)
            self._bad_glyphs, glyph = self._bad_glyphs + 1, None
        self.notes.append(Note(ply, glyph, self.text(text, f"the comment at ply {ply}", at)))

    def keep_words(self, wreck: bytes) -> None:
        """Add what looks like words among destroyed comments, as notes without a ply."""
        self.notes += [Note(None, text=run) for run in readable_runs(wreck)]

    def start_from(self, fen: str | None, at: int = 0) -> None:
        self.start_known = True
        if fen:
            self.fields["fen"] = fen
            if problem := impossibility(fen):
                self.problems.append(replace(problem, offset=self.raw.position + at))

    def lose_moves(self, kept: int, why: str, at: int) -> None:
        before = f"kept the {counted(kept, 'ply', 'plies')} before it" if kept else "kept no moves"
        self.lose("bad_move", f"ply {kept + 1} {why}; {before}", at)

    def finish(self, moves: tuple[Move, ...] = ()) -> Game:
        raw = self.raw
        if not raw.data:
            return self.lost()
        if self._bad_glyphs:
            self._drop_stray_glyphs()
        if self.notes:
            moves = self._place_notes(moves)
        if len(raw.data) < raw.size:
            message = f"cut off after {len(raw.data):,} of its {raw.size:,} bytes"
            self.problems.insert(0, loss("cut_off", message, raw.position + len(raw.data)))
        if raw.recovered:
            self.fields["status"] = "recovered"
        if self.problems and losses(self.problems):
            if not (moves or self.fields.keys() - {"status"}):
                return self.lost()
            self.fields["status"] = "partial"
        return self._game(self.problems, moves=moves, **self.fields)

    def lost(self) -> Game:
        """The placeholder for a record of which nothing can be read."""
        raw = self.raw
        if not raw.size and raw.position == NOWHERE:
            problem = loss("lost_game", "lost: the file's list of games is damaged there")
            problem = with_option(problem, "include_deleted", "may find what is not listed")
        elif len(raw.data) < raw.size:
            problem = loss("lost_game", "lost: the file is cut off before that", raw.position)
        else:
            offset = raw.position if raw.size else None
            problem = loss("lost_game", "lost: that part of the file is destroyed", offset)
        return self._game([problem], status="lost")

    def _game(self, problems: list[Problem], **fields: Any) -> Game:
        raw, facts = self.raw, self.raw.file
        game = Game(
            number=raw.number, deleted=raw.deleted, file=facts.file, single=facts.single, **fields
        )
        if problems:
            by_own_name = replace(game, file="")  # A message has the file's name in front already.
            named = tuple(in_file(facts.path, in_game(by_own_name, each)) for each in problems)
            game = replace(game, problems=named, damage=damage_in_words(problems))
        return mark_checked(game, facts.origins)

    def _drop_stray_glyphs(self) -> None:
        """Drop all glyphs if most are bad: Sigma can save leftover memory as those of every ply.

        One bad glyph alone is as likely a good one that was damaged, so it stays a loss.
        """
        bad, good = self._bad_glyphs, sum(bool(note.glyph) for note in self.notes)
        is_cut_off = len(self.raw.data) != self.raw.size
        if len(losses(self.problems)) == bad and not is_cut_off and bad > max(good, 1):
            self.notes = [note._replace(glyph=None) for note in self.notes]
            self.problems = without_code(self.problems, "bad_glyph")
            reason = f"left out its {bad + good} glyphs, which are leftover memory"
            self.warn("stray_glyphs", reason)

    def _place_notes(self, moves: tuple[Move, ...]) -> tuple[Move, ...]:
        """Put each note on its move, or at the end if its move is lost."""
        glyphs: dict[int, int] = {}
        texts: dict[int, list[str]] = {}
        stranded = []
        for note in self.notes:
            if note.ply is None or note.ply > len(moves):
                stranded.append(gaps.stranded(note))
                continue
            text = note.text if self.start_known else gaps.without_diagrams(note.text)
            texts.setdefault(note.ply, []).append(text)
            if note.glyph:
                glyphs[note.ply] = note.glyph
        texts.setdefault(len(moves), []).extend(stranded)
        placed = list(moves)
        for ply, parts in texts.items():
            comment, nag = "\n\n".join(filter(None, parts)), glyphs.get(ply)
            if ply:
                placed[ply - 1] = Move(moves[ply - 1].uci, moves[ply - 1].san, nag, comment)
            elif comment or nag:
                self.fields |= {"comment": comment, "nag": nag}
        return tuple(placed)
