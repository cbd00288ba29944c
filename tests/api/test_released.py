"""A program written against an earlier release keeps working, but for the breaks in the changelog.

Each `stored/release-*` was taken from its release, and is never edited. Later releases may add
names, attributes, options, parameters with defaults and last columns of tables, and may give a
parameter a default.
"""

import doctest
import json
import shutil
from dataclasses import fields
from inspect import Parameter, signature
from operator import attrgetter
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv.cli import main
from tests.corpus import ROOT

STORED = ROOT / "tests" / "stored"
INTERFACES = {
    path.parent.name: json.loads(path.read_text(encoding="utf-8"))
    for path in sorted(STORED.glob("release-*/interface.json"))
}
PYTHON_EXAMPLES = [
    path for path in sorted(STORED.glob("release-*/examples-*")) if "commands" not in path.name
]
TUTORIAL = STORED / "release-1.0.0" / "tutorial.gc5"

# What `**options` and `**filters` took, which no signature shows.
OUTPUT_OPTIONS = {
    "encoding": "utf-8",
    "wrap": True,
    "split": None,
    "diagrams": "text",
    "notation": "figurine",
    "piece_letters": "KDTLS",
    "flip": True,
    "variations": True,
    "comment_letters": "KDTLS",
    "title": "Mine",
    "author": "Me",
    "add_diagrams": "final",
    "paper": "letter",
    "worksheet": True,
}
FILTERS = {
    "games": "1-24",
    "player": "morphy",
    "white": "morphy",
    "black": "duke",
    "whole_words": True,
    "played": True,
    "event": "casual",
    "result": "1-0",
    "eco": "C41",
    "years": 1858,
    "text": "a",
    "position": "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
}
# A version 5 library: the position after 1. e4, and one that no line reaches.
LIBRARY = bytes.fromhex("0000001c 00000000 00000002 00000000 00000000 00000001 94a41e20")


def is_a_listed_break(name):
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    return f"`{name}`" in changelog.partition("What you may have to change")[2]


def of_each_release(part):
    """Parametrise a test with each `name` in a part of each interface, and what was `released`."""
    cases = [
        pytest.param(name, released, id=f"{release}-{name}")
        for release, interface in INTERFACES.items()
        for name, released in interface[part].items()
    ]
    return pytest.mark.parametrize(("name", "released"), cases)


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    """One of each class, by each name that it has had, and got as a program gets it."""
    folder = tmp_path_factory.mktemp("released")
    book, library = sigmaconv.read(TUTORIAL), sigmaconv.read_library(LIBRARY)
    manifest = sigmaconv.migrate(TUTORIAL, folder / "migrated", formats=["pgn"])
    [info], [library_info] = sigmaconv.info(TUTORIAL), sigmaconv.info(LIBRARY)
    explanation = sigmaconv.explain(TUTORIAL)
    return {
        "Explanation": explanation,
        "Row": explanation[0],
        "FileInfo": info,
        "GameInfo": info.contents[0],
        "MainLine": library_info.main_lines[0],
        "SourceRecord": manifest.by_source[0],
        "Verification": sigmaconv.verify(folder / "migrated"),
        "Collection": book,
        "Game": book[1],
        "Move": book[1].moves[0],
        "Library": library,
        "Position": library.positions[0],
        "Branch": library.positions[0].moves[0],
        "Unreached": library.unreached[0],
        "Problem": sigmaconv.read(TUTORIAL.read_bytes()[:-9]).problems[0],
        "SigmaFile": next(sigmaconv.find(TUTORIAL)),
        "Report": sigmaconv.write(book, folder / "out.pgn"),
        "Manifest": manifest,
        "Settings": manifest.options,
        "FileRecord": manifest.files[0],
        "OutputFile": manifest.files[0].outputs[0],
        "Output": manifest.files[0].outputs[0],
    }


@pytest.mark.parametrize("release", INTERFACES)
def test_every_name_is_still_exported(release):
    exported = {name for name in sigmaconv.__all__ if hasattr(sigmaconv, name)}
    assert set(INTERFACES[release]["names"]) - exported == set()


def _is_corrected(parameter):
    """English letters, unasked, read a French king's move as a rook's. None finds the author's."""
    return (parameter.name, parameter.default) == ("comment_letters", None)


@of_each_release("signatures")
def test_every_call_is_still_accepted_with_the_same_defaults(name, released):
    owner, _, method = name.rpartition(".")
    if owner and not hasattr(getattr(sigmaconv, owner), method):
        assert is_a_listed_break(name)
        return
    now = dict(signature(attrgetter(name)(sigmaconv)).parameters)
    now.pop("self", None)
    order = list(now)
    for place, (parameter, kind, *default) in enumerate(released):
        if kind == "VAR_KEYWORD":
            continue  # Its keywords are tried one by one, below.
        if parameter not in now and is_a_listed_break(f"{name}({parameter}=)"):
            continue
        today = now.pop(parameter)
        assert today.kind.name in (kind, "POSITIONAL_OR_KEYWORD"), parameter
        assert kind == "KEYWORD_ONLY" or order[place] == parameter
        if default not in ([], [repr(today.default)]) and not _is_corrected(today):
            assert is_a_listed_break(f"{name}({parameter}={today.default!r})"), parameter
    starred = Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD
    assert [p.name for p in now.values() if p.default is p.empty and p.kind not in starred] == []


@pytest.mark.parametrize("option", OUTPUT_OPTIONS)
def test_every_output_option_is_still_accepted(option, tmp_path):
    game, given = sigmaconv.read(TUTORIAL)[1], {option: OUTPUT_OPTIONS[option]}
    assert game.heading in sigmaconv.dumps(game, **given)
    assert sigmaconv.write(game, tmp_path / "one.pgn", **given).games == 1
    assert sigmaconv.convert(TUTORIAL, tmp_path / "all.pgn", **given).games == 24


@pytest.mark.parametrize("name", FILTERS)
def test_every_filter_is_still_accepted(name, tmp_path):
    given = {name: FILTERS[name]}
    picked = sigmaconv.read(TUTORIAL).select(**given)
    assert sigmaconv.convert(TUTORIAL, tmp_path / "x.pgn", select=given).games == len(picked) > 0


@of_each_release("attributes")
def test_every_attribute_is_still_there(name, released, objects):
    gone = [each for each in released if not hasattr(objects[name], each)]
    assert [each for each in gone if not is_a_listed_break(f"{name}.{each}")] == []


def test_ratings_are_still_a_filter():
    rated = sigmaconv.Game(white_elo=2500, black_elo=2410)
    assert list(sigmaconv.Collection([rated, sigmaconv.Game()]).select(elo="2400-")) == [rated]


def test_a_problem_still_starts_with_its_five_fields():
    names = [field.name for field in fields(sigmaconv.Problem)]
    assert names[:5] == ["severity", "code", "game", "offset", "message"]


def test_errors_are_still_caught_by_the_same_classes():
    assert issubclass(sigmaconv.FormatError, sigmaconv.SigmaError)
    assert issubclass(sigmaconv.LossError, sigmaconv.SigmaError)
    assert issubclass(sigmaconv.SigmaWarning, UserWarning)
    with pytest.raises(ValueError) as caught:
        sigmaconv.dumps(sigmaconv.Game(), "no such format")
    assert isinstance(caught.value, sigmaconv.SigmaError)


@of_each_release("commands")
def test_every_option_of_a_command_is_still_accepted(name, released):
    arguments = [] if name == "convert" else [name]
    command = main.make_context("sigmaconv", arguments, resilient_parsing=True).command
    now = {flag: each for each in command.params for flag in each.opts + each.secondary_opts}
    for flag, takes in released.items():
        if flag not in now and is_a_listed_break(f"{name} {flag}"):
            continue
        assert now[flag].is_flag == (takes == "flag"), flag
        if isinstance(takes, list):
            assert [now[flag].type.convert(choice, now[flag], None) for choice in takes] == takes


@pytest.mark.parametrize("path", PYTHON_EXAMPLES, ids=lambda p: f"{p.parent.name}-{p.stem}")
def test_the_documented_examples_still_run(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("samples").mkdir()
    shutil.copy(next(path.parent.glob("tutorial.gc5"), TUTORIAL), "samples")
    text = path.read_text(encoding="utf-8")
    if is_a_listed_break("years=(1850, 1860)"):  # Take the step that the changelog gives.
        text = text.replace("years=(1850, 1860)", "years=[1850, 1860]")
    examples = doctest.DocTestParser().get_doctest(text, {}, path.name, path.name, 0)
    results = doctest.DocTestRunner(_WithNewColumns()).run(examples)
    assert (results.failed, results.attempted > 0) == (0, True)


class _WithNewColumns(doctest.OutputChecker):
    """The examples print the columns of the table of moves, to which 1.2.0 added a last."""

    def check_output(self, want, got, flags):
        if want.endswith("'fen']\n"):
            got = got.replace("'fen', 'position']", "'fen']")
        return super().check_output(want, got, flags)
