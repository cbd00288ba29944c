"""Every kind joined to every other, wiped sector by sector, and padded: nothing goes unsaid."""

import pytest

from tests.corpus import corpus, corpus_names
from tests.fixtures.containers import noise
from tests.fixtures.kinds import CONTAINERS, KINDS, SIGMA, outcome, sample
from tests.fixtures.raw import overwritten

SECTOR = 512
SOFT_ENDS = ("gm5", "gam", "lbx")


@pytest.mark.parametrize("first", KINDS)
def test_of_two_files_that_were_joined_each_game_comes_out_once(first):
    for second in KINDS:
        head, tail = sample(first), sample(second, "Keres")
        expected = outcome(head).content + outcome(tail).content
        joined = outcome(head + tail)
        if first == "gc5" and second.endswith("gm5"):  # It could be one of its own, deleted.
            assert (joined.content, joined.warnings) == (outcome(head).content, ["trailing_bytes"])
            joined = outcome(head + tail, include_deleted=True)
        if (first, second) == ("raw CD", "raw CD"):  # They read as one disc, whose end is scanned.
            assert joined.losses
        else:
            assert joined.content == expected, second
            assert set(joined.losses) <= {"no_map"}, second


@pytest.mark.parametrize("kind", CONTAINERS)
def test_a_wiped_sector_that_costs_a_game_is_a_loss_unless_it_leaves_an_unknown_file(kind):
    data = sample(kind)
    sound = outcome(data)
    assert sound.content and not sound.losses + sound.warnings
    for start in range(0, len(data), SECTOR):
        if any(data[start : start + SECTOR]):
            wiped = outcome(overwritten(data, start, bytes(SECTOR)))
            if wiped.content != sound.content and not wiped.losses:
                assert {"unidentified", "all_zeros", "looked_past"} & set(wiped.warnings), start
                assert not wiped.content - sound.content, start


def check_padding(read, data, is_soft):
    sound = read(data)
    for block in 128, SECTOR:
        size = -len(data) % block
        assert read(data + bytes(size)) == read(data + b"\x1a" * size) == sound
        littered = read(data + noise(size, seed=len(data)))
        if is_soft:
            assert littered.content.total() == sound.content.total()
        else:
            assert (littered.content, littered.losses) == (sound.content, sound.losses)


@pytest.mark.parametrize("kind", KINDS)
def test_padding_changes_nothing_and_litter_at_most_adds_a_remark(kind):
    check_padding(outcome, sample(kind), kind in SIGMA and kind.endswith(SOFT_ENDS))


@pytest.mark.parametrize(
    "name",
    corpus_names(
        "sigma/[bcinops]*.g??",
        "sigma/library-[sv]*.lb?",
        "wrapped-v4/[dmstz]*/*",
        "wrapped-v4/binhex*/*",
        "wrapped-v4/applesingle/*",
    ),
)
def test_padding_raises_no_false_alarm_on_the_corpus(name):
    check_padding(outcome, corpus(name).read_bytes(), name.endswith(SOFT_ENDS))
