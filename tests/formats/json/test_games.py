import io
import json
import re

import pytest

import sigmaconv
from sigmaconv import Collection, Game
from tests.fixtures.games import TUTORIAL, codes, game_of
from tests.fixtures.v5 import collection, note, record

BOOK = Collection([game_of("e4 e5", comments={1: "Søren\n“x”"}, white="Tal")], title="Café")
TEXT = sigmaconv.dumps(BOOK, "json")


@pytest.mark.parametrize(
    "data",
    [
        *(
            TEXT.encode(codec)
            for codec in ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"]
        ),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\\n", "\\r\\n").encode(),
        json.dumps(json.loads(TEXT), sort_keys=True, indent="\t").encode(),
        '{"title": "Café", "games": [{"white": "Tal", "moves": '
        '[{"san": "e4", "comment": "Søren\\n“x”"}, {"uci": "e7e5"}]}]}'.encode(),
    ],
    ids=range(9),
)
def test_json_is_taken_as_editors_save_it(data):
    assert sigmaconv.read(data, strict=True) == BOOK


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"title":', '"title"', "not valid JSON at line 1, column 41"),
        ('"white": "Tal"', '"white": 7', "games[0].white: must be text, not a whole number"),
        ('"white": "Tal"', '"wite": "Tal"', "games[0]: unknown key 'wite'; is it 'white'?"),
        ('"black": ""', '"white": ""', "games[0].white: is given twice"),
        ('"white_elo": null', '"white_elo": true', "games[0].white_elo: must be a whole number"),
        ('"result": "*"', '"result": "2-0"', "games[0].result: must be one of"),
        ('"fen": null', '"fen": "8/8"', "games[0].fen: is not a FEN"),
        ('"e7e5"', '"e7e4"', "games[0].moves[1]: 'e7e4' is not a legal move"),
        ('"san": "e5"', '"san": "c5"', "games[0].moves[1]: 'e7e5' is e5, not 'c5'"),
        ('"uci": "e7e5", "san": "e5"', '"san": "--"', "games[0].moves[1]: '--' is not a legal"),
        ('"san": "e5"', '"san": "e5!"', 'has a glyph, which belongs in "nag"'),
        ('"white": "Tal"', '"opening": "x"', "unknown key 'opening'; a newer sigmaconv may know"),
        ('"schema": 1', '"schema": 2', "schema: only 1 is known"),
        ('"Tal"', '"\\ud800"', "games[0].white: holds half of a Unicode character"),
        ('"Tal"', "[" * 100_000, "nested too deeply"),
    ],
    ids=range(15),
)
def test_a_mistake_gets_a_message_with_its_place(old, new, message):
    with pytest.raises(sigmaconv.SigmaError, match=re.escape(message)):
        sigmaconv.read(TEXT.replace(old, new).encode())


def test_a_legacy_encoding_is_refused_and_not_guessed():
    with pytest.raises(sigmaconv.SigmaError, match="line 1 is not UTF-8"):
        sigmaconv.read(TEXT.encode("cp1252"))


def test_damage_and_deletion_survive_the_way_through_json():
    records = record("A", note(1, "a\0b")), bytes(20), record("C")
    book = sigmaconv.read(collection(*records, listed=[0, 1]), include_deleted=True)
    text = sigmaconv.dumps(book, "json")
    again = sigmaconv.read(text.encode())
    assert again == book
    assert [game.problems for game in again] == [game.problems for game in book]
    assert codes(sigmaconv.read(text.replace('"partial"', '"ok"').encode())[0]) == []


def test_json_lines_read_back():
    book = sigmaconv.read(TUTORIAL)
    again = sigmaconv.read(sigmaconv.dumps(book, "jsonl").encode())
    assert (again.title, list(again)) == (book.title, list(book))


def test_json_lines_of_several_collections_get_no_false_title():
    books = (sigmaconv.read(collection(record(), title=title)) for title in ("One", "Two"))
    again = sigmaconv.read("".join(sigmaconv.dumps(book, "jsonl") for book in books).encode())
    assert (again.title, len(again), codes(again)) == ("", 2, ["header_dropped"])


def test_a_glyph_before_the_first_move_is_kept():
    assert sigmaconv.read(sigmaconv.dumps(Game(nag=3), "json").encode())[0].nag == 3


@pytest.mark.parametrize("inputs", [1, 2])
def test_a_corrected_name_replaces_the_old_one_in_remarks_and_messages(inputs):
    stream = io.BytesIO()
    sigmaconv.convert([collection(record("Tall (x)", plies=5))] * inputs, stream, "json")
    corrected = stream.getvalue().replace(b'"white": "Tall (x)"', b'"white": "Tal"')
    assert "Tall" in corrected.decode()
    assert "Tall" not in sigmaconv.dumps(sigmaconv.read(corrected))
