"""Each game once."""

import io
import random
from dataclasses import replace
from itertools import permutations

import pytest

import sigmaconv
from sigmaconv import Collection, Game
from tests.corpus import corpus, program
from tests.fixtures.games import codes, game_of, gc5, random_moves
from tests.fixtures.raw import overwritten
from tests.fixtures.v5 import collection, extents, note, record

BARE = game_of("e4 e5 Nf3", white="Tal")
NOTED = game_of("e4 e5 Nf3", white="Tal", comments={2: "Solid."})
LESSON = Game(heading="Pins", comment="A pinned piece stays put.")
TAGS = {"black": "Keres", "event": "Bled", "date": "1959", "result": "1-0", "white_elo": 2700}


def as_another_save(data, number):
    """Other leftover memory in its header, so that it is not passed over as a proven copy."""
    return overwritten(data, 1105, bytes([number]))


def merged(*sources, **options):
    """The games that come out, and the report."""
    stream = io.BytesIO()
    report = sigmaconv.convert(sources, stream, "json", unique=True, **options)
    return list(sigmaconv.read(stream.getvalue())), report


@pytest.mark.parametrize(
    ("games", "kept"),
    [
        ([BARE, BARE], [1]),
        ([BARE, NOTED], [2]),
        ([BARE, replace(BARE, **TAGS), replace(BARE, date="1959")], [2]),
        ([BARE, replace(BARE, black="?", date="????.??.??")], [1]),
        ([BARE, replace(BARE, white="Tal, M")], [1, 2]),
        ([BARE, replace(BARE, moves=BARE.moves[:2])], [1, 2]),
        ([BARE, replace(BARE, moves=BARE.moves[:2], status="partial")], [1]),
        ([NOTED, game_of("e4 e5 Nf3", white="Tal", comments={2: "Solid. Dull."})], [1, 2]),
        ([NOTED, game_of("e4 e5 Nf3", white="Tal", comments={1: "Solid."})], [1, 2]),
        ([NOTED, game_of("e4 e5 Nf3", white="Tal", nags={1: 1})], [1, 2]),
        ([BARE, game_of("e4 e5 Nf3", fen=BARE.board(0).fen().replace("KQkq", "-"))], [1, 2]),
        ([replace(BARE, status="recovered"), BARE], [2]),
        ([replace(NOTED, deleted=True), BARE], [1, 2]),
        ([replace(BARE, deleted=True), BARE], [2]),
        ([LESSON, LESSON], [1, 2]),
    ],
)
def test_a_game_goes_only_if_another_holds_all_that_it_holds(games, kept):
    assert [game.number for game in Collection(games).unique()] == kept


@pytest.mark.parametrize(("title", "count"), [("Course", 2), ("Another course", 4)])
def test_an_entry_without_moves_goes_only_as_a_copy_from_a_file_of_the_same_title(title, count):
    first, second = gc5([LESSON] * 2, title="Course"), gc5([LESSON] * 2, title=title)
    assert len(merged(first, second)[0]) == count
    assert len((sigmaconv.read(first) + sigmaconv.read(second)).unique()) == count


def test_games_whose_only_names_are_their_files_stay_if_those_differ(tmp_path):
    nameless = b"\0\2" + record()[16:]
    for path in "a/Trap", "b/Trap", "b/Win":
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(nameless)
    games, report = merged(collection(nameless), tmp_path)
    assert ([game.file for game in games], report.dropped) == (["Trap", "Win"], 2)


@pytest.mark.parametrize(
    "damaged",
    [
        record("Tal", note(1, "The be\0\0\0move"), note(4, "Natural", 1)),
        record("T\0l", note(1, "The best move")),
        record("Tal", note(1, "The best move"), note(4, "Natural", 1), bits=b"\xc5\x1f\xf2\x80"),
    ],
)
def test_a_damaged_copy_goes_but_its_loss_is_still_reported(damaged):
    whole = record("Tal", note(1, "The best move"), note(4, "Natural", 1))
    games, report = merged(as_another_save(collection(damaged), 1), collection(whole))
    assert ([game.status for game in games], report.dropped) == (["ok"], 1)
    assert [problem.severity for problem in report.problems] == ["loss"]


def test_a_damaged_copy_with_other_text_stays():
    damaged = record("Tal", note(1, "The wor\0\0\0move"))
    assert len(merged(collection(damaged, record("Tal", note(1, "The best move"))))[0]) == 2


def facts(game):
    """What a whole game holds, by the test's own reckoning."""
    tags = {(name, value) for name, value in TAGS.items() if getattr(game, name) == value}
    notes = {(ply, each) for ply, m in enumerate(game.moves) for each in (m.nag, m.comment) if each}
    return {game.white, tuple(move.uci for move in game.moves), *tags, *notes}


def copy_of(game, rng):
    """With some tags, comments and glyphs added, and some left out."""
    moves = [
        replace(
            move,
            nag=rng.choice([None, None, 1]),
            comment=rng.choice(["", "", f"Note {ply}.", f"Second thoughts on {ply}."]),
        )
        if ply in (0, 11) and rng.random() < 0.6
        else move
        for ply, move in enumerate(game.moves)
    ]
    tags = {name: value for name, value in TAGS.items() if rng.random() < 0.7}
    return replace(game, moves=tuple(moves), **tags)


@pytest.mark.parametrize("seed", range(100))
def test_nothing_that_went_in_is_missing_and_no_spare_copy_is_left(seed):
    rng = random.Random(seed)
    originals = [Game(white=f"Player {n}", moves=random_moves(seed + n, 12)) for n in range(2)]
    files = [[copy_of(rng.choice(originals), rng) for _ in range(4)] for _ in range(3)]
    # One more copy of the first file is cut off, and one has a hole, in its last game.
    data = gc5(files[0])
    position, size = extents(data)[-1]
    cut = data[: position + rng.randrange(12, size)]
    last_comment = files[0][-1].moves[-1].comment
    holed = overwritten(data, len(data) - 5, bytes(3)) if last_comment else data
    sources = [*map(gc5, files), as_another_save(cut, 1), as_another_save(holed, 2)]
    rng.shuffle(sources)

    games, report = merged(*sources)

    went_in, came_out = [facts(game) for file in files for game in file], list(map(facts, games))
    greatest = {frozenset(each) for each in went_in if not any(each < other for other in went_in)}
    assert (set(map(frozenset, came_out)), len(came_out)) == (greatest, len(greatest))
    assert {game.status for game in games} == {"ok"}
    assert (report.dropped, "cut_off" in codes(report)) == (20 - len(games), True)


def test_a_stub_goes_though_its_cut_file_comes_before_the_whole_one():
    games = [Game(white=name, moves=random_moves(1, 12)) for name in ("First", "First")]
    whole = gc5(games)
    position, _ = extents(whole)[-1]
    info_size = int.from_bytes(whole[position : position + 2])
    kept, _ = merged(as_another_save(whole[: position + info_size + 1], 1), whole)
    assert [(game.white, len(game.moves)) for game in kept] == [("First", 12)]


def test_the_real_collection_in_all_its_wrappers_is_18_games(run):
    program("unar")
    result = run(corpus("wrapped"), "--unique", "-o", "all.pgn")
    assert result.exit_code == 0
    assert result.stderr.splitlines()[-1].startswith("Wrote 18 games to all.pgn; dropped ")


def test_the_description_of_a_file_whose_games_all_go_is_named():
    described = gc5([BARE], title="Club", description="In memory of Karl")
    _, report = merged(gc5([BARE], title="Club"), described)
    assert [problem.message for problem in report.problems] == [
        "part of its header is left out (description): all its games are spare copies"
    ]
    assert codes(merged(described, described)[1]) == []


@pytest.mark.parametrize(
    ("others", "count"), [([BARE], 2), ([replace(BARE, white="Petrosian")], 4)]
)
def test_books_without_a_title_are_copies_only_if_they_share_a_game(others, count):
    assert len(merged(gc5([LESSON, BARE]), gc5([LESSON, *others]))[0]) == count


def test_two_copies_of_a_book_that_is_only_text_need_no_title():
    other = gc5([LESSON, Game(heading="Forks")])
    assert [len(merged(gc5([LESSON]), each)[0]) for each in (gc5([LESSON]), other)] == [1, 3]


def test_many_copies_of_the_same_moves_are_compared_as_few_are():
    noted = [game_of("e4 e5", white="Tal", comments={1: f"Note {n}."}) for n in range(30)]
    richer = [replace(game, black="Keres") for game in noted[::2]]
    cut = replace(noted[29], moves=noted[29].moves[:1], status="partial")
    kept = Collection([*noted, *noted, cut, *richer]).unique()
    assert [(game.black, game.moves) for game in kept] == [
        (game.black, game.moves) for game in (*noted[1::2], *richer)
    ]


@pytest.mark.parametrize("seed", range(40))
def test_in_any_order_of_inputs_the_same_is_kept_and_no_header_goes_unsaid(seed):
    rng = random.Random(seed)
    originals = [Game(white=f"Player {n}", moves=random_moves(seed + n, 12)) for n in range(2)]
    copies = [copy_of(rng.choice(originals), rng) for _ in range(4)]
    texts = {"title": ["", "Club", "Open"], "author": ["", "Anna"], "description": ["", "For Karl"]}
    headers = [{name: rng.choice(each) for name, each in texts.items()} for _ in range(4)]
    files = [gc5(rng.sample(copies, 2), **header) for header in headers]
    outcomes = []
    for order in rng.sample(list(permutations(range(4))), 3):
        stream = io.BytesIO()
        sources = [io.BytesIO(files[n]) for n in order]
        for n, source in zip(order, sources, strict=True):
            source.name = f"file {n}"
        report = sigmaconv.convert(sources, stream, "pgn", unique=True)
        for n, header in enumerate(headers):
            said = " ".join(p.message for p in report.problems if p.file == f"file {n}")
            for name, text in header.items():
                assert text in stream.getvalue().decode() or name in said
        outcomes.append(
            sorted(sorted(map(str, facts(g))) for g in merged(*(files[n] for n in order))[0])
        )
    assert outcomes[0] == outcomes[1] == outcomes[2]


def test_the_known_cases_of_the_corpus(run):
    folder = corpus("cases-1.1/unique")
    result = run(folder / "same-game.gc5", folder / "described.gc5", "--unique")
    assert "left out (title 'Club 1998', author, description)" in result.stderr
    assert len(merged(folder / "untitled-1.gc5", folder / "untitled-2.gc5")[0]) == 4


def noted(text, **tags):
    return replace(game_of("e4 e5 Nf3", white="Tal", comments={2: text}), **tags)


@pytest.mark.parametrize(
    ("games", "kept"),
    [
        ([noted(" One.  Two. "), noted("One.\nTwo.")], [2]),
        ([noted("One.\nTwo.", status="recovered"), noted("One. Two.")], [1]),
        ([noted("One.\nTwo."), noted("One.\n\nTwo."), noted("\nOne.\tTwo.\n\n\n")], [2]),
        ([noted("One.\n[DIAGRAM]"), noted("One. [DIAGRAM]", black="Keres")], [1, 2]),
        ([noted("One.\nT[2 bytes lost]", status="partial"), noted("One. Two.")], [2]),
        ([noted("No table."), noted("Notable.")], [1, 2]),
        ([BARE, noted(" ")], [1]),
        ([replace(BARE, event="Bled  Open"), replace(BARE, event=" Bled Open")], [1]),
    ],
)
def test_white_space_makes_no_other_game_and_the_authors_line_breaks_are_kept(games, kept):
    assert [game.number for game in Collection(games).unique()] == kept


@pytest.mark.parametrize(
    ("dates", "count"),
    [
        (["1999.2.3", "1999.02.03", "3 Feb 1999", "19990203"], 1),
        (["1999", "1999.??.??"], 1),
        (["March 1999", "1999.03.??"], 1),
        (["1999.2.3", "1999.3.2"], 2),
        (["2.3.1999", "3.2.1999", "Spring 1999", "1999"], 4),
        (["12/3/98", "13/3/98"], 2),
    ],
)
def test_one_date_may_be_written_in_several_ways(dates, count):
    assert len(Collection(replace(BARE, date=date) for date in dates).unique()) == count


def test_a_trip_through_sigmas_pgn_makes_a_spare_copy():
    folder = corpus("cases-1.2/unique")
    [game], _ = merged(folder / "reimported.gc5", folder / "typed.gc5")
    assert "Attacks the pawn.\nBlack must guard it." in [move.comment for move in game.moves]


def test_copies_with_other_spacing_are_noticed_without_unique():
    typed = [noted("", date="1999.2.3"), Game(heading="Two  pins", comment="One.\nTwo.")]
    again = [
        noted("", date="1999.02.03", white="Tal "),
        Game(heading="Two pins", comment="One. Two."),
    ]
    [problem] = sigmaconv.convert([gc5(typed), gc5(again)], io.BytesIO()).problems
    assert problem.reason.startswith("2 games come more than once")


def test_many_damaged_copies_of_the_same_moves_each_find_their_own():
    whole = [noted(f"Note {n}. Best.") for n in range(0, 60, 2)]
    damaged = [noted(f"[1 byte lost]ote {n}. B[4 bytes lost]", status="partial") for n in range(60)]
    kept = Collection([*damaged, *damaged, *whole]).unique()
    assert [game.moves for game in kept] == [game.moves for game in (*damaged[1::2], *whole)]
