"""Damaged copies of a version 5 collection: which are passed over, and which mend each other."""

import random
import struct
from dataclasses import replace
from itertools import permutations

import pytest

import sigmaconv
from sigmaconv.formats.v5 import copies
from sigmaconv.model.problems import losses
from sigmaconv.pipeline.finding.copies import copy_groups
from sigmaconv.pipeline.finding.read import read
from tests.corpus import corpus
from tests.fixtures.games import codes, sans
from tests.fixtures.raw import overwritten
from tests.fixtures.v5 import collection, extents, note, record

MAP = 1160
NAMES = [f"Player {number:02}" for number in range(40)]
TEXTS = [f"Note {number}." + " More." * (number % 7 * 9) for number in range(40)]
RECORDS = [record(name, note(1, text)) for name, text in zip(NAMES, TEXTS, strict=True)]
WHOLE = collection(*RECORDS)
STARTS = [position for position, _ in extents(WHOLE)]


def found(*datas):
    """Each as a file, whose path is its index."""
    files = (next(iter(sigmaconv.find(data))) for data in datas)
    return [replace(file, path=str(index)) for index, file in enumerate(files)]


def grouped(*datas):
    """Each group's damaged files and its whole one, by index."""
    groups = copy_groups(found(*datas))
    return [([int(f.path) for f in g.damaged], g.whole and int(g.whole.path)) for g in groups]


def mended(*datas, **options):
    [group] = copy_groups(found(*datas))
    assert (len(group.damaged), group.whole, group.mended.path) == (len(datas), None, "0")
    return read(group.mended, **options)


def holed(data, start, end, fill=b"\0"):
    return overwritten(data, start, fill * (min(end, len(data)) - start))


def without(*games, data=WHOLE):
    for game in games:
        position, size = extents(data)[game]
        data = holed(data, position, position + size)
    return data


def without_entries(first, end, data=WHOLE):
    return holed(data, MAP + 8 * first, MAP + 8 * end)


def edited(game, data=WHOLE):
    return data.replace(NAMES[game].encode(), NAMES[game].upper().encode())


def statuses(contents):
    return {game.number - 1: game.status for game in contents.games() if game.status != "ok"}


def assert_whole(contents):
    games = [(game.white, game.moves[0].comment, game.status) for game in contents.games()]
    assert games == [(name, text, "ok") for name, text in zip(NAMES, TEXTS, strict=True)]
    assert not contents.problems


@pytest.mark.parametrize(
    "damaged",
    [
        WHOLE[:-1],
        WHOLE[: MAP + 21],
        WHOLE[:MAP],
        WHOLE[: STARTS[9] + 5].ljust(len(WHOLE), b"\x1a"),
        without(3, 4),
        without_entries(5, 30),
        overwritten(WHOLE, MAP + 8, WHOLE[MAP : MAP + 8]),
        overwritten(WHOLE, STARTS[7], b"Some other file's sector"),
    ],
    ids=["cut", "cut in map", "header", "padded", "hole", "hole in map", "entry twice", "garbage"],
)
def test_a_damaged_copy_of_a_whole_file_is_passed_over(damaged):
    assert grouped(WHOLE, damaged) == [([1], 0)]
    assert grouped(damaged, WHOLE, WHOLE, damaged) == [([0, 3], 1)]


@pytest.mark.parametrize("fill", [b"\0", b"\xe5", b"\xff"])
@pytest.mark.parametrize("shift", range(8))
def test_the_edge_of_a_hole_in_the_map_is_no_disagreement(shift, fill):
    damaged = holed(WHOLE, MAP + 8 * 6 + shift, MAP + 8 * 20 + shift, fill)
    assert grouped(WHOLE, damaged) == [([1], 0)]
    assert_whole(mended(damaged, without(6, 20)))


def test_a_file_whose_games_are_all_whole_is_never_passed_over():
    data = collection(*RECORDS, listed=[0, 2, 3])
    dead = extents(data)[1][0] - 20
    assert grouped(data, data, holed(data, dead, dead + 20), data[:-50]) == []


def test_a_drawn_out_letter_does_not_make_a_file_damaged():
    data = collection(record("A", note(1, b"\x8d" + b"\xe5" * 9 + b"\xf2!")), record("B"))
    assert grouped(data, data, data[:-3]) == [([2], 0)]


def test_a_collection_that_is_joined_to_another_file_is_compared_without_it():
    [group] = copy_groups(list(sigmaconv.find(without(2) + without(5))))
    assert_whole(read(group.mended))


@pytest.mark.parametrize(
    "other",
    [
        collection(*RECORDS, title="Yours")[:-9],
        collection(*RECORDS, listed=[1, 0, *range(2, 40)])[: STARTS[0]],
        edited(3)[:-9],
        without_entries(2, 6, edited(3)),
    ],
    ids=["header", "map", "game", "game without its entry"],
)
def test_a_file_that_differs_is_no_copy(other):
    assert grouped(WHOLE, other) == grouped(without(30), other) == []


def test_a_file_that_was_mangled_as_text_is_no_copy():
    data = collection(*RECORDS, record("A", note(1, "One line.\rAnother.")), record("B"))
    mangled = data.replace(b"\r", b"\r\n")
    assert mangled[:MAP] == data[:MAP]
    assert "text_mode" in codes(read(*found(mangled)))
    assert grouped(data, mangled) == []


def test_a_hole_that_spells_other_moves_leaves_no_proof():
    data = collection(record("A", bits=b"\xc5\x10", plies=2), record("B"), record("C"))
    start = extents(data)[1][0]
    other = holed(data, start - 1, start + 9)
    game = next(read(*found(other)).games())
    assert (sans(game), game.status) == (["e4", "e6"], "ok")
    assert grouped(data, other) == []


def test_strangers_with_games_of_the_same_size_are_no_copies():
    one, other = (collection(record(name, note(1, "Some words"))) for name in "AB")
    assert grouped(one, other[:-3]) == []
    assert grouped(one, one[:-3]) == [([1], 0)]


def test_a_file_joins_a_group_only_if_it_agrees_with_every_member():
    # The first agrees with both of the others, which disagree.
    files = without(3), without(8, 9), without(10, 11, 12, data=edited(3))
    for order in permutations(range(3)):
        [(damaged, _)] = grouped(*(files[index] for index in order))
        assert {order[index] for index in damaged} == {0, 1}


def test_damaged_copies_mend_each_other_in_any_order():
    for order in permutations([without(1, 30), without(1, 2), WHOLE[: STARTS[20] + 9]]):
        assert_whole(mended(*order))


def test_one_copy_has_the_entry_and_another_the_record():
    assert_whole(mended(without_entries(4, 25), without(*range(4, 25))))
    assert_whole(mended(WHOLE[: MAP + 8 * 30 + 3], without_entries(0, 30)))


def test_only_what_no_map_has_is_scanned_for():
    one, other = without_entries(5, 20, without(12)), without_entries(10, 25, without(17))
    contents = mended(one, other)
    assert [game.white for game in contents.games()] == NAMES
    assert statuses(contents) == dict.fromkeys(range(10, 20), "recovered")
    assert codes(contents) == ["damaged_map"]


def test_a_game_that_is_damaged_in_all_comes_from_the_copy_with_most_of_it():
    for order in permutations([without(6), WHOLE[: STARTS[7] - 20]]):
        contents = mended(*order)
        assert statuses(contents) == {6: "partial"}
        assert list(contents.games())[6].moves[0].comment == TEXTS[6][:-20] + "[20 bytes lost]"


def test_mending_invents_no_move_where_a_copy_is_cut_off():
    data = collection(record("A"), record("B", bits=b"\xc5\x10", plies=2), record("C"))
    cut = data[: extents(data)[2][0] - 1]
    assert statuses(mended(without(1, data=data), cut)).keys() == {1}


def test_identical_damaged_copies_have_their_losses_once():
    cut = WHOLE[: STARTS[38]]
    assert statuses(mended(cut, cut, cut)) == {38: "lost", 39: "lost"}


def test_the_deleted_games_of_every_copy_can_still_be_found():
    data = collection(*RECORDS[:6], listed=[0, 2, 4])
    first, second, third = (position for position, _ in extents(data))
    one, other = holed(data, first, second), holed(data, second, third)
    games = mended(one, other, include_deleted=True).games()
    assert [game.white for game in games if game.deleted] == NAMES[1:6:2]
    assert mended(one, other).size == 3


def test_a_deleted_file_does_not_stand_in_for_a_live_one():
    whole, cut = found(WHOLE, WHOLE[:-9])
    assert copy_groups([replace(whole, deleted=True), cut]) == []


def test_a_count_that_no_map_can_hold_proves_nothing():
    data = overwritten(WHOLE, 1112, struct.pack(">I", 4_000_000_000))
    assert grouped(data, edited(3, data)) == []


def test_games_beyond_a_count_that_is_too_low_are_compared_too():
    count_and_witnesses = struct.pack(">4I", 8, sum(map(len, RECORDS)), 0, 40)
    low = overwritten(WHOLE, 1112, count_and_witnesses)
    assert grouped(low, low[: STARTS[20]]) == [([1], 0)]
    assert grouped(low, edited(15, low)[: STARTS[20]]) == []


def test_no_record_is_decoded_twice_or_without_need(monkeypatch):
    decoded, decode = [], copies.decode_records
    monkeypatch.setattr(copies, "decode_records", lambda raws: decoded.extend(raws) or decode(raws))
    assert grouped(WHOLE, collection(*RECORDS, title="Yours")[:-9]) == decoded == []
    assert grouped(WHOLE, WHOLE, *(WHOLE[:start] for start in STARTS)) == [([*range(2, 42)], 0)]
    assert len(decoded) == len(RECORDS)


def spoiled(data, dice):
    """Cut and holed anywhere after the header."""
    for _ in range(dice.randrange(3)):
        start = dice.randrange(MAP, dice.choice([STARTS[0], len(data), len(data)]))
        fill = dice.choice([b"\0", b"\0", b"\xe5", b"\xf6"])
        data = holed(data, start, start + dice.randrange(128, 1500), fill)
    return data[: dice.randrange(MAP, len(data))] if dice.random() < 0.5 else data


def intact(data, original=WHOLE):
    """The games whose entry is as it was, and those whose record is."""

    def same(start, size):
        return data[start : start + size] == original[start : start + size]

    entries = {game for game in range(40) if same(MAP + 8 * game, 6)}
    entries = {game for game in entries if len(data) >= MAP + 8 * game + 8}
    return entries, {game for game, extent in enumerate(extents(original)) if same(*extent)}


def texts_of(*contents):
    """The players and comments of the games that come out whole."""
    games = (game for each in contents for game in each.games())
    return {(g.white, g.moves[0].comment) for g in games if g.status in ("ok", "recovered")}


def has_unnoticed_hole(data):
    tails = (data[: position + size][position + size - 8 :] for position, size in extents(WHOLE))
    return any(len(tail) == 8 and tail[0] < 0x80 < tail[-1] for tail in tails)


@pytest.mark.parametrize("seed", range(150))
def test_a_game_is_lost_only_if_no_copy_has_it(seed):
    dice, true_texts = random.Random(seed), list(zip(NAMES, TEXTS, strict=True))
    datas = [spoiled(WHOLE, dice) for _ in range(dice.randrange(2, 6))]
    files, survivors = found(*datas), [intact(data) for data in datas]
    groups = copy_groups(files)
    replaced = {file.path for group in groups for file in group.damaged}
    kept = [file for file in files if file.path not in replaced]
    results = [read(file) for file in kept + [group.mended for group in groups if group.mended]]
    for entries, records in survivors:
        assert {true_texts[game] for game in entries & records} <= texts_of(*results)
    if any(map(has_unnoticed_hole, datas)):
        return  # A few fill bytes at the end of a comment pass for text, so proof may be lacking.
    assert len(results) == max(datas.count(WHOLE), 1)
    entries, records = (set().union(*each) for each in zip(*survivors, strict=True))
    contents, games = results[0], list(results[0].games())
    assert {true_texts[game] for game in entries & records} <= texts_of(contents)
    assert {game.white for game in games if game.status == "ok"} <= {NAMES[n] for n in records}
    for game in set(range(40)) - (entries & records):
        assert losses(contents.problems) or losses(games[game].problems)


@pytest.mark.parametrize("seed", range(100))
def test_an_edited_collection_never_passes_for_a_copy(seed):
    dice = random.Random(seed)
    game = dice.randrange(40)
    while True:
        earlier, later = spoiled(WHOLE, dice), spoiled(edited(game), dice)
        (entries, records), (more, others) = intact(earlier), intact(later, edited(game))
        if game in (entries | more) & records & others:
            break
    datas = [earlier, later, *(spoiled(dice.choice([WHOLE, edited(game)]), dice) for _ in range(3))]
    dice.shuffle(datas)
    for damaged, whole in grouped(*datas):
        members = {datas[index] for index in [*damaged, whole] if index is not None}
        assert not {earlier, later} <= members


def corpus_groups(case):
    return copy_groups(list(sigmaconv.find(corpus(f"cases-1.2/copies/{case}"))))


def test_corpus_a_cut_backup_is_passed_over():
    [group] = corpus_groups("cut")
    assert ([file.name for file in group.damaged], group.whole.name) == (
        ["Masters backup"],
        "Masters",
    )


def test_corpus_two_copies_with_holes_give_the_original():
    [group] = corpus_groups("holes")
    [original] = sigmaconv.find(corpus("cases-1.2/copies/cut/Masters"))
    contents = read(replace(group.mended, name=original.name))
    assert list(contents.games()) == list(read(original).games())
    assert (contents.size, statuses(contents), codes(contents)) == (300, {}, [])


def test_corpus_an_older_backup_is_no_copy():
    assert corpus_groups("older") == []
