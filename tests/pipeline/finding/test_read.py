"""What a game gets from its file: its name, and the script of its text."""

import json
from email.message import EmailMessage
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import OptionError
from tests.corpus import corpus
from tests.fixtures import v4
from tests.fixtures.containers import hfs, mac_file, noise
from tests.fixtures.games import codes
from tests.fixtures.openings import hashed
from tests.fixtures.v2 import gam
from tests.fixtures.v5 import collection, note, record

NAMELESS = b"\0\2" + record()[16:]


@pytest.mark.parametrize("on_disk", [False, True])
@pytest.mark.parametrize(
    ("format", "shown"),
    [
        ("pgn", '[Event "{}"]'),
        ("pgn", '[ChapterName "{}"]'),
        ("md", "# {}"),
        ("html", ">{}<"),
        ("json", '"file": "{}"'),
        ("jsonl", '"file": "{}"'),
    ],
)
def test_a_single_game_without_a_name_goes_by_its_files(run, format, shown, on_disk):
    files = sorted(corpus("cases/names").iterdir())
    Path("disk").write_bytes(hfs(*(mac_file(f.name, f.read_bytes(), b"") for f in files)))
    result = run("disk" if on_disk else corpus("cases/names"), "--to", format)
    assert result.exit_code == 0
    assert [file.name for file in files if shown.format(file.name) not in result.stdout] == []


@pytest.mark.parametrize(
    ("name", "data", "event"),
    [
        ("Trap.gm5", NAMELESS, "Trap"),
        ("(old) Trap (2)", NAMELESS, "(old) Trap (2)"),
        ("Trap", record("Tal"), "?"),
        ("Club", collection(NAMELESS), "?"),
    ],
)
def test_the_name_stands_in_only_for_a_nameless_single_game_also_through_json(
    run, name, data, event
):
    Path(name).write_bytes(data)
    run(name, "-o", "copy.json")
    for source in name, "copy.json":
        [game] = sigmaconv.read(source)
        assert (game.file, game.event, game.heading) == (name, "", "")
        assert run(source).stdout.startswith(f'[Event "{event}"]')
        assert sigmaconv.read(source).to_dataframe().file.tolist() == [name]
    assert sigmaconv.read(data)[0] == game


def test_a_collection_has_no_place_for_the_name_and_says_so(run):
    Path("Trap").write_bytes(NAMELESS)
    result = run("Trap", "-o", "out.gc5")
    assert (result.exit_code, "its only name, is left out" in result.stderr) == (0, True)


def test_standard_input_has_no_name(run):
    assert run("-", input=NAMELESS).stdout.startswith('[Event "?"]')


def test_a_name_that_we_made_up_is_in_the_path_but_in_no_game():
    image = noise(512).join([b"", collection(record("A")), record("B"), v4.gmx(), b""])
    _, joined = sigmaconv.find(collection() + gam())
    files = [*sigmaconv.find(image), joined]
    assert [file.path for file in files] == [
        "collection at 512",
        "loose games",
        "loose version 4 games",
        "(from byte 1160)",
    ]
    assert [game.file for file in files for game in sigmaconv.read(file)] == [""] * 4


def test_the_text_of_a_mail_lends_no_name_to_its_games():
    mail = EmailMessage()
    mail.set_content(collection(record("A")), "text", "plain")
    mail.add_attachment(b"Dear Ole", "application", "octet-stream", filename="Letter")
    [file] = sigmaconv.find(mail.as_bytes())
    assert (file.name, sigmaconv.read(file)[0].file) == ("(text)", "")


@pytest.mark.parametrize(
    ("codec", "text"), [("mac_cyrillic", "Петров"), ("latin-1", "Hübner"), ("shift_jis", "羽生ソ")]
)
def test_all_text_is_read_in_the_given_script(run, codec, text):
    stored = text.encode(codec)
    Path("games").write_bytes(
        collection(record(stored, note(0, stored), note(1, stored)), title=stored)
    )
    book = sigmaconv.read("games", source_encoding=codec, strict=True)
    [game] = book.select(player=text)
    assert [book.title, game.white, game.comment, game.moves[0].comment] == [text] * 4
    assert (
        json.loads(run("info", "games", "--json", "--source-encoding", codec).stdout)[0]["title"]
        == text
    )
    assert f'[White "{text}"]' in run("games", "--source-encoding", codec).stdout


def test_a_librarys_notes_are_read_in_the_given_script():
    library = sigmaconv.read_library(
        hashed("e4", notes={"e4": "Петров".encode("mac_cyrillic")}), source_encoding="mac_cyrillic"
    )
    assert library.positions[1].comment == "Петров"


def test_a_byte_that_the_codec_lacks_is_a_named_loss_and_stays_as_a_number():
    [game] = sigmaconv.read(record(b"\xd8st", note(1, b"a\x81b")), source_encoding="cp1252")
    assert (game.status, codes(game), game.moves[0].comment) == (
        "partial",
        ["source_encoding"],
        "a\\x81b",
    )
    assert game.problems[0].message.startswith("game 1 (Øst - Smyslov): ")
    assert "0x81" in game.problems[0].message


def test_our_json_is_not_recoded():
    copy = sigmaconv.dumps(sigmaconv.read(record("Søren")), "json").encode()
    assert sigmaconv.read(copy, source_encoding="mac_cyrillic")[0].white == "Søren"


@pytest.mark.parametrize("codec", ["klingon", "utf-16", "hex", "cp500", None])
def test_a_codec_that_no_sigma_file_can_have_is_refused(codec):
    with pytest.raises(OptionError, match="not an encoding"):
        sigmaconv.read(record(), source_encoding=codec)


@pytest.mark.parametrize(
    ("name", "codec", "player"),
    [
        ("cyrillic.gc5", "mac_cyrillic", "Петров, Иван"),
        ("latin1-import.gc5", "latin-1", "Hübner, Robert"),
    ],
)
def test_the_corpus_in_other_scripts(name, codec, player):
    assert (
        sigmaconv.read(corpus("cases/text") / name, source_encoding=codec, strict=True)[0].white
        == player
    )


@pytest.mark.parametrize(
    ("text", "encoding", "comment"),
    [
        ("Не" + "е" * 7 + "т!", "mac_cyrillic", "Неееееееет!"),
        ("Не" + "е" * 7 + "т!", "mac_roman", "ç[8 bytes lost]Ú!"),
        ("Н" + "е" * 128 + "т!", "mac_cyrillic", "Н[128 bytes lost]т!"),
        ("Не" + "е" * 7, "mac_cyrillic", "Н[8 bytes lost]"),
    ],
    ids=["a word", "no script is named", "a sector", "up to the record's end"],
)
def test_a_drawn_out_letter_of_the_named_script_is_no_filler(text, encoding, comment):
    stored = text.encode("mac_cyrillic").decode("mac_roman")
    [game] = sigmaconv.read(collection(record("A", note(1, stored))), source_encoding=encoding)
    assert game.moves[0].comment == comment


@pytest.mark.parametrize("codec", ["utf-7", "unicode_escape", "raw_unicode_escape", "idna"])
def test_a_codec_that_reads_escapes_is_refused(codec):
    with pytest.raises(OptionError, match="not an encoding that a Sigma file can have"):
        sigmaconv.read(record("+2AA-"), source_encoding=codec)
