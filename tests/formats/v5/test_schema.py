"""The whole-file schemas, and the quick reader held to them."""

import pytest
from construct import ConstructError
from hypothesis import given
from hypothesis import strategies as st

import sigmaconv
from sigmaconv.formats.v5.schema import FIELDS
from sigmaconv.schemas import COLLECTION, RECORD
from tests.corpus import corpus, corpus_names
from tests.fixtures.games import TUTORIAL, gc5
from tests.fixtures.strategies import games
from tests.fixtures.v5 import OPEN_GAME, extents, field, note, record


@pytest.mark.parametrize("name", corpus_names("real/*.gc5", "sigma/*.gc5"))
def test_each_record_that_sigma_wrote_is_built_again_byte_for_byte(name):
    data = corpus(name).read_bytes()
    built = [RECORD.build(each) for each in COLLECTION.parse_file(corpus(name)).records]
    assert built == [data[position : position + size] for position, size in extents(data)]


def test_a_whole_collection_is_built_again():
    assert COLLECTION.build(COLLECTION.parse_file(TUTORIAL)) == TUTORIAL.read_bytes()


def test_a_record_shows_its_fields_even_an_unknown_one():
    parsed = RECORD.parse(record("Tal", note(2, "Good", 1), fields=field(33, b"?")))
    assert [(each.head.tag, each.value) for each in parsed.info] == [
        (1, "Tal"),
        (2, "Smyslov"),
        (33, b"?"),
    ]
    assert (parsed.moves.head.plies, parsed.moves.bits) == (4, OPEN_GAME)
    assert [(each.head.ply, each.glyph, each.text) for each in parsed.annotations] == [
        (2, 1, "Good")
    ]


def test_sizes_follow_a_changed_value():
    parsed = RECORD.parse(record("Tal", note(2, "Good")))
    parsed.info[0].value, parsed.annotations[0].text = "Petrosian", "Better"
    assert RECORD.build(parsed) == record("Petrosian", note(2, "Better"))


@pytest.mark.parametrize(
    "damaged",
    [
        record("Tal", note(1, "Cut"))[:-1],
        record("Tal", note(1, "Odd") + b"\x40"),
        record("Tal") + b"\0",
        record("Tal", fields=field(7, b"\x09")),
    ],
)
def test_damage_raises_and_never_ends_a_record_silently(damaged):
    with pytest.raises(ConstructError):
        RECORD.parse(damaged)


@given(st.lists(games(), min_size=1, max_size=3))
def test_the_reader_finds_what_the_schema_does(games):
    data = gc5(games)
    for game, parsed in zip(sigmaconv.read(data), COLLECTION.parse(data).records, strict=True):
        tags = {FIELDS[each.head.tag][0]: each.value for each in parsed.info}
        layout = tags.pop("layout", None)
        assert game.heading == (layout.heading.replace("\r", "\n") if layout else "")
        assert {name: str(value).replace("\r", "\n") for name, value in tags.items()} == {
            name: str(value)
            for name, _ in FIELDS.values()
            if (value := getattr(game, name, None)) not in (None, "")
            and (name, value) != ("result", "*")
        }
        assert (len(game.moves), bool(game.fen)) == (
            parsed.moves.head.plies,
            bool(parsed.moves.setup),
        )
        assert [
            (each.head.ply, each.glyph, (each.text or "").replace("\r", "\n"))
            for each in parsed.annotations or ()
        ] == [
            (ply, each.nag, each.comment)
            for ply, each in enumerate([game, *game.moves])
            if each.nag or each.comment
        ]
