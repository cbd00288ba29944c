import pytest

import sigmaconv
from sigmaconv.formats.v4.schema import RECORD
from tests.corpus import corpus, corpus_names
from tests.fixtures.answers import expected
from tests.fixtures.v4 import entry, gmx, packet


def packets(data):
    return {each.type: each.value for each in RECORD.parse(data)}


@pytest.mark.parametrize("name", corpus_names("sigma/*.gmx"))
def test_the_schema_parses_what_sigma_reads(name):
    parsed, [game] = packets(corpus(name).read_bytes()), expected(name)["games"]
    assert (parsed[b"INFO"].white, len(parsed[b"MOVE"].moves)) == (game["white"], len(game["uci"]))


def test_the_reader_finds_what_the_schema_does():
    data = gmx("Tal", packet(b"ann ", entry(2, "Even")), packet(b"odd!", b"1"), comment="Own")
    parsed, [game] = packets(data), sigmaconv.read(data)
    assert list(parsed) == [b"SIZE", b"INFO", b"INIT", b"MOVE", b"ann ", b"odd!"]
    assert (parsed[b"SIZE"].size, parsed[b"INFO"].comment) == (len(data), game.comment)
    assert parsed[b"ann "][0].text == game.moves[1].comment
