"""`sigmaconv.info`, and the facts that must not be read back out of our own words."""

import gzip
import json
from dataclasses import asdict, fields, replace
from typing import get_args, get_type_hints

import pytest

import sigmaconv
from sigmaconv.exporters.options import Options, OutputOptions
from tests.api.test_released import LIBRARY, TUTORIAL

UNNAMED_GAME = bytes.fromhex("0002 0010 8007 000308 4465 0180 00 73994dee")


def test_its_fields_are_the_keys_of_the_commands_json(run, tmp_path):
    (tmp_path / "library").write_bytes(LIBRARY)
    book, library = json.loads(run("info", "--json", TUTORIAL, "library").stdout)
    assert book.keys() | library.keys() == {field.name for field in fields(sigmaconv.FileInfo)}
    [info] = sigmaconv.info(TUTORIAL)
    assert (info.title, info.games, info.positions) == ("A First Book of Chess", 24, None)
    assert list(map(asdict, info.contents)) == book["contents"]


def test_a_file_that_cannot_be_read_is_summed_up_by_its_loss():
    [info] = sigmaconv.info(TUTORIAL.read_bytes()[:30])
    assert (info.games, [problem.code for problem in info.problems]) == (None, ["unreadable"])


def test_an_input_without_a_sigma_file_is_an_error():
    with pytest.raises(sigmaconv.FormatError, match="looks like text"):
        sigmaconv.info(b"Dear Boris")


@pytest.mark.parametrize("name", ["collection at 1998", "loose games", "(text)", "(from byte 3)"])
def test_a_game_keeps_a_file_name_like_one_that_we_make_up(name, tmp_path):
    (tmp_path / name).write_bytes(UNNAMED_GAME)
    assert f'[Event "{name}"]' in sigmaconv.dumps(sigmaconv.read(tmp_path / name))


def test_a_made_up_name_stays_so_through_a_wrapper_that_stores_none():
    _, joined = sigmaconv.find(TUTORIAL.read_bytes() + gzip.compress(UNNAMED_GAME))
    assert sigmaconv.read(joined)[0].file == ""


def test_a_copy_of_a_damaged_game_says_the_same_of_its_damage():
    game = sigmaconv.read(TUTORIAL.read_bytes()[:-9])[-1]
    copy = replace(game, problems=tuple(map(replace, game.problems)))
    assert game.damage.startswith("cut off after ")
    assert f"Damaged: {game.damage}." in sigmaconv.dumps(copy)


def test_the_options_that_mypy_checks_are_those_that_are_declared():
    declared = get_type_hints(Options, include_extras=True)
    assert get_type_hints(OutputOptions) == {n: get_args(t)[0] for n, t in declared.items()}
