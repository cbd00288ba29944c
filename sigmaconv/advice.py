"""A file's problems, summed up for someone who knows chess but not computers."""

import errno
import os
import re
import shlex
import sys
from collections.abc import Sequence
from typing import NamedTuple

from sigmaconv.model.codes import Code
from sigmaconv.model.problems import Problem, loss, losses, with_code
from sigmaconv.model.text import counted

COMMANDS = ("explain", "info", "migrate", "verify")


class Tally(NamedTuple):
    """A file's games: those `saved`, how many of these are `damaged`, and those `lost`."""

    saved: int
    damaged: int
    lost: int


class Advice(NamedTuple):
    """Sentences, in the order to read them. `outcome` is empty if the games were not counted."""

    outcome: str
    why: str
    remedy: str

    def __str__(self) -> str:
        return " ".join(filter(None, self))


_ANOTHER_COPY = "Look for another copy, such as a backup or the disk that it came from."
_WHOLE_DISK = "If you have the disk or archive that it came from, try that as a whole."
_UNPACK = "Unpack it with another program, and try what comes out."
_DAMAGED = ("Parts of the file are damaged.", _ANOTHER_COPY)

# Codes, why, and what to try. Causes come before their effects, as the first that applies is told.
_REASONS: tuple[tuple[list[Code], str, str], ...] = (
    (
        ["worker_died", "internal_error"],
        "sigmaconv itself failed on this file, which may well be sound.",
        "Try again; if it fails again, report it to sigmaconv's developers.",
    ),
    (["unfinished"], "The migration was stopped before it came to this file.", "Run it again."),
    (
        ["needs_source"],
        "The folder has neither its original nor its JSON, and sigmaconv can read only those.",
        "Use any PGN that the details name, or migrate the disk or folder that it came from again.",
    ),
    (
        ["outputs_gone"],
        "What was made of it is no longer here, and cannot be made from what is.",
        "Put it back from a backup, or migrate the disk or folder that it came from again.",
    ),
    (["changed"], "The file changed while it was being read.", "Convert it again."),
    (
        ["not_replaced"],
        "A file that is open, edited or not ours lies where the converted one should go.",
        "Close that file or move it away, and convert again.",
    ),
    (
        ["path_too_long"],
        "It lies in so many folders that the system cannot hold its path.",
        "Choose an output folder with a shorter path, or convert this file by itself.",
    ),
    (
        ["password"],
        "It is locked with a password.",
        "If you know the password, unpack it yourself, and try what comes out.",
    ),
    (
        ["needs_unar"],
        "It is an archive that can be opened only with the help of another program.",
        "Install unar, which is free at theunarchiver.com/command-line, and convert it again.",
    ),
    (
        ["unsupported_container"],
        "It is a disk or archive that sigmaconv cannot open.",
        "Unpack it with another program (the details may name one), and try what comes out.",
    ),
    (
        ["compressed"],
        "Mac OS X stored it in a way that sigmaconv cannot read.",
        "Open the disk on a Mac, copy the file out, and try that.",
    ),
    (
        ["too_deep", "too_many_members", "too_large", "too_slow"],
        "It holds more than sigmaconv will unpack at once.",
        _UNPACK,
    ),
    (
        ["link"],
        "It is only a shortcut to something that lies elsewhere.",
        "If that may hold games, try it too.",
    ),
    (
        ["not_downloaded"],
        "The file itself is in iCloud, and only a placeholder is on this computer.",
        "In the Finder, right-click it and choose Download Now; then try again.",
    ),
    (["special_file"], "It is a device or a pipe, not a file.", "It can hardly hold games."),
    (
        ["text_mode"],
        "The file was once sent or copied as if it were text, which changed it.",
        _ANOTHER_COPY,
    ),
    (
        ["truncated", "short_fork", "cut_off"],
        "The end of the file is missing, as when a copy or a download stops early.",
        _ANOTHER_COPY,
    ),
    (
        ["damaged_container", "damaged_volume"],
        "This disk or archive is damaged, so some of its files may be missing.",
        _ANOTHER_COPY,
    ),
    (
        ["bad_checksum"],
        "The disk or archive is damaged, so something in this file may have changed.",
        _ANOTHER_COPY,
    ),
    (
        ["carved"],
        "It was found by searching through other data, so it may be an old or incomplete copy.",
        "Look through its games, and prefer another copy if there is one.",
    ),
    (["damaged_start"], "The file is cut off or damaged before its first game.", _ANOTHER_COPY),
    (
        ["no_map"],
        "The file's list of games is gone, so their order is unknown, "
        "and deleted games may be among them.",
        _WHOLE_DISK,
    ),
    (
        ["damaged_map", "bad_count"],
        "The file's list of games is damaged, so their number or their order may be wrong.",
        _ANOTHER_COPY,
    ),
    (
        ["damaged_sidecar"],
        "The small companion file that a Mac keeps beside it is damaged.",
        _WHOLE_DISK,
    ),
    (
        ["damaged_header"],
        "The start of the file is damaged, so its title, author or description may be lost.",
        _ANOTHER_COPY,
    ),
    (
        ["damaged_entries", "too_many_positions"],
        "Some positions of this opening library are damaged.",
        _ANOTHER_COPY,
    ),
    (
        ["unreached"],
        "No line of play leads to some positions of this opening library.",
        "Save it by itself as JSON too, which keeps them.",
    ),
    (
        ["no_format", "library_left_out"],
        "The chosen format cannot hold what is in it.",
        "Save it by itself, as PGN or JSON.",
    ),
    (
        ["trailing_bytes"],
        "Something unknown follows the end of the file, and may have been part of it.",
        _ANOTHER_COPY,
    ),
    (["lost_game"], *_DAMAGED),
    (
        ["unreadable", "system_error"],
        "The file could not be read, or its conversion could not be written.",
        "Check that the disk works and that you may open the file, or look for another copy.",
    ),
    (
        ["source_encoding"],
        "Some of its text does not fit the alphabet that was chosen.",
        "Convert it again with another source encoding.",
    ),
    (
        ["no_font"],
        "No font on this computer has some of its letters, so the PDF shows their codes.",
        "Install a font for its alphabet and convert it again, or convert it to HTML.",
    ),
    (
        ["too_long", "encoding"],
        "Some of it does not fit the chosen format.",
        "Save it as JSON too, which keeps everything.",
    ),
    (
        ["looked_past"],
        "It does not seem to be a Sigma Chess file, but one could be hidden in it.",
        "If it may be about chess, see the details for a way to look inside.",
    ),
)


def option_name(option: str) -> str:
    """Return what the command calls an option or a function of the library."""
    others = {"migrate": "sigmaconv migrate", "formats": "--to"}
    return others.get(option, f"--{option.replace('_', '-')}")


def command(*words: str, platform: str = sys.platform) -> str:
    """Return a command of ours, quoted for the shell of `platform`."""
    quoted = _for_powershell if platform == "win32" else shlex.quote
    return " ".join(map(quoted, ["sigmaconv", *words]))


def _for_powershell(word: str) -> str:
    """Put a word in double quotes, which the Command Prompt takes too unless it has `$` or `%`."""
    if re.fullmatch(r"[A-Za-z-][\w.\\:-]*", word, re.ASCII):
        return word
    return '"{}"'.format(re.sub('[$`"“”„]', r"`\g<0>", word))


def system_reason(error: OSError) -> str:
    """Return why the system refused something, in the same words on each, with any advice."""
    said = (
        os.strerror(errno.ENOENT) if error.errno == errno.ENOENT else error.strerror or str(error)
    )
    if error.errno == errno.EPERM and sys.platform == "darwin":
        said += (
            "; if macOS protects this folder, give your terminal Full Disk Access, in System "
            "Settings > Privacy & Security, and start it anew"
        )
    return said[:1].lower() + said[1:]


def unexpected(error: Exception) -> Problem:
    """Return an error that no file's content explains as a loss."""
    if isinstance(error, OSError) and error.errno == errno.ENAMETOOLONG:
        return loss("path_too_long", "its path is too long; choose a shorter output folder")
    if isinstance(error, OSError):
        return loss("system_error", f"cannot be read or written: {system_reason(error)}")
    return loss("internal_error", f"sigmaconv failed on it, which is a bug: {error!r}")


def tally(problems: Sequence[Problem], games: int) -> Tally:
    """Count what became of a file's `games`, among which are the lost ones."""
    lost = _games_with(with_code(problems, "lost_game"))
    damaged = _games_with(losses(problems)) - lost
    return Tally(games - len(lost), len(damaged), len(lost))


def _games_with(problems: Sequence[Problem]) -> set[tuple[str, int | None, int | None]]:
    games = ((each.file, each.game, each.game_in_file) for each in problems)
    return {game for game in games if game[1:] != (None, None)}


def advise(problems: Sequence[Problem], games: Tally | None = None) -> Advice:
    """Say what was saved, why not everything, and what to try.

    `problems` are those of one file and its games, and there is at least one. Its losses are
    explained or, if there are none, its warnings.
    """
    return Advice(outcome(games) if games else "", *_reason(losses(problems) or problems))


def outcome(games: Tally) -> str:
    """How many games were saved and lost, as a sentence."""
    saved, damaged, lost = games
    if not saved:
        return f"No game was saved; {_were(lost)} lost." if lost else "No game was saved."
    sentence = f"{_were(saved)} saved"
    if damaged:
        sentence += f", {damaged:,} of them only in part" if damaged < saved else " only in part"
    return f"{sentence}; {_were(lost)} lost." if lost else f"{sentence}."


def _were(games: int) -> str:
    return f"{counted(games, 'game')} {'was' if games == 1 else 'were'}"


def _reason(problems: Sequence[Problem]) -> tuple[str, str]:
    present = {problem.code for problem in problems}
    for codes, why, advice in _REASONS:
        if present.intersection(codes):
            return why, advice
    if _games_with(losses(problems)):
        return _DAMAGED
    return f"sigmaconv reports: {problems[0].reason}.", _ANOTHER_COPY if losses(problems) else ""
