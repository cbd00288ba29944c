"""Bytes that nobody read, and files that nobody identified."""

import base64
import gzip
import io
import re
import zipfile
from dataclasses import replace

import pytest

import sigmaconv
from sigmaconv.formats.v5 import files as v5_files
from sigmaconv.pipeline.finding import identify
from sigmaconv.pipeline.finding.find import identify_all
from tests.corpus import corpus
from tests.fixtures import containers as build
from tests.fixtures import hfsplus, packers, v4
from tests.fixtures.containers import noise
from tests.fixtures.games import codes
from tests.fixtures.kinds import gc5, outcome
from tests.fixtures.openings import LIBRARY, TREE
from tests.fixtures.raw import overwritten
from tests.fixtures.v2 import gam
from tests.fixtures.v5 import block, collection, note, record

BOOK = collection(record("A"))
LITTER = b"\x07" + noise(299, seed=3)


def whites(source, **options):
    return sorted(white for white, *_ in outcome(source, **options).content.elements())


class TestUnreadBytes:
    @pytest.mark.parametrize(
        ("data", "severity", "code"),
        [
            (BOOK, "warning", "trailing_bytes"),
            (v4.gmx(), "warning", "trailing_bytes"),
            (LIBRARY, "warning", "trailing_bytes"),
            (record("A", note(1, "Good")), "loss", "trailing_bytes"),
            (gam(), "loss", "trailing_bytes"),
            (TREE, "loss", "trailing_bytes"),
            (gzip.compress(BOOK), "warning", "unread_bytes"),
            (build.zip_of({"a": BOOK}), "warning", "unread_bytes"),
        ],
        ids=["gc5", "gmx", "lb6", "gm5", "gam", "lbx", "gzip", "zip"],
    )
    def test_litter_is_told_with_its_place_and_size(self, data, severity, code):
        report = sigmaconv.convert(data + LITTER, io.BytesIO(), "json")
        [problem] = [each for each in report.problems if each.code == code]
        assert (problem.severity, problem.offset) == (severity, len(data))
        assert "300 bytes" in problem.message

    def test_joined_files_stand_side_by_side_under_their_places(self):
        parts = BOOK, gam(), LIBRARY
        found = list(sigmaconv.find(b"".join(parts)))
        second, third = len(BOOK), len(BOOK + gam())
        assert [file.path for file in found] == [
            "",
            f"(from byte {second})",
            f"(from byte {third})",
        ]
        assert [codes(file) for file in found] == [[], ["joined"], ["joined"]]

    def test_a_file_is_found_after_the_padding_of_another(self):
        wrapped = build.macbinary(build.mac_file("B", record("B"), b""))
        assert whites(build.padded(BOOK, 512) + wrapped) == ["A", "B"]

    def test_a_long_chain_of_files_is_scanned_in_the_end(self):
        joined = outcome(BOOK * 100)
        assert (joined.content.total(), set(joined.losses)) == (100, {"carved"})

    def test_a_collection_that_was_cut_off_ends_where_the_next_begins(self):
        cut = collection(record("A"), record("Dead"), listed=[0])[:-9]
        assert whites(cut + collection(record("B"))) == ["A", "B"]

    def test_records_after_a_collection_are_counted_and_need_the_flag(self):
        data = BOOK + record("X") + record("Y") + collection(record("B"))
        assert whites(data) == ["A", "B"]
        assert "2 games" in next(sigmaconv.find(data)).problems[0].message
        assert whites(data, include_deleted=True) == ["A", "B", "X", "Y"]

    def test_a_size_that_is_too_small_costs_no_listed_game(self):
        data = collection(record("A"), record("B"))
        assert whites(overwritten(data, 1152, (1176).to_bytes(4) * 2)) == ["A", "B"]

    def test_a_zip_is_searched_before_and_between_its_members(self):
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr("a", BOOK)
            archive.start_dir += stream.write(gam("B"))
            archive.writestr("c", record("C"))
        assert whites(build.mac_file(data=LITTER + gc5("D") + stream.getvalue()).data) == [
            *"ABC",
            "D one",
            "D two",
        ]

    def test_the_last_member_of_a_tar_outlives_its_header(self):
        archive = build.tar_of({"a": record("A"), "b": gzip.compress(record("B"))})
        found = outcome(wiped := overwritten(archive, 1024, bytes(512)))
        assert (whites(wiped), found.losses) == (["A", "B"], ["damaged_container"])

    def test_what_an_old_tar_repeats_in_its_last_record_does_not_come_out_again(self):
        archive = build.tar_of({"text": b"x" * 3000, "a": BOOK, "more": b"x" * 4500})
        found = outcome(archive[:11776] + archive[1536:10240])
        assert (found.content.total(), found.losses, found.warnings) == (1, [], [])

    @pytest.mark.parametrize("size", [2, 30])
    def test_the_padding_of_a_transfer_is_a_gap_inside_a_stated_size(self, size):
        [game] = sigmaconv.read(collection(record("A", note(1, "x" * 40)))[:-size] + b"\x1a" * size)
        assert game.moves[0].comment.endswith(f"x[{size} bytes lost]")

    def test_loose_records_of_both_versions_come_out_of_one_file(self):
        assert whites(LITTER + record("A") + record("B") + LITTER + v4.gmx("C")) == [*"ABC"]


BINHEX = build.binhex(build.mac_file(data=noise(3000)))
DOS_FLOPPY = b"\xeb\x3c\x90MSDOS5.0\0\2\1\1\0\2\xe0\0\x40\x0b\xf0".ljust(2048, b"\0")


@pytest.mark.parametrize(
    ("name", "data", "type", "role", "expected"),
    [
        ("picture", b"\x89PNG\r\n\x1a\n" + LITTER, None, "file", []),
        ("letter", b"Dear Ole,\r" * 20, None, "file", []),
        ("rules", b"-" * 70 + b"\n" + noise(900).hex().encode(), None, "file", []),
        ("empty", b"", None, "file", []),
        ("library.a", b"!<arch>\n/               0" + LITTER, None, "file", []),
        ("module.pyc", b"\xa7\r\r\n\0\0\0\0" + LITTER, None, "file", []),
        (
            "package",
            b"!<arch>\ndebian-binary   " + LITTER,
            None,
            "unopened",
            ["unsupported_container"],
        ),
        ("drawing", LITTER, "PICT", "file", []),
        ("something", LITTER, None, "file", ["unidentified"]),
        ("something", LITTER, "????", "file", ["unidentified"]),
        ("wiped", bytes(999), "PICT", "file", ["all_zeros"]),
        ("formatted", b"\xf6" * 999, None, "file", ["all_zeros"]),
        ("wiped start", bytes(300_000) + LITTER, None, "file", ["unidentified"]),
        ("text", base64.encodebytes(noise(900)), "TEXT", "file", ["looked_past"]),
        ("git", b"PACK\0\0\0\2" + LITTER, None, "file", ["looked_past"]),
        ("part 2", BINHEX[1000:], "TEXT", "unopened", ["unsupported_container"]),
        ("evidence", b"EVF\t\r\n\xff\0" + LITTER, None, "unopened", ["unsupported_container"]),
        ("floppy", DOS_FLOPPY, None, "unopened", ["unsupported_container"]),
        ("packed", b"\x28\xb5\x2f\xfd" + LITTER, None, "unopened", ["unsupported_container"]),
        ("old.SIT", bytes(512) + LITTER, None, "unopened", ["unsupported_container"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_passes_without_remark_only_if_it_is_known(name, data, type, role, expected):
    file = replace(build.mac_file(name, data, b""), type=type)
    [(entry, match)] = identify_all(file, include_deleted=False)
    assert (match, entry.role, codes(entry)) == (None, role, expected)


def test_a_disk_that_is_only_named_is_still_scanned():
    found = outcome(DOS_FLOPPY + BOOK)
    assert (found.content.total(), found.losses) == (1, ["unsupported_container", "carved"])


def test_a_large_unknown_file_is_scanned_only_if_it_was_named(monkeypatch):
    monkeypatch.setattr(identify, "LARGEST_SCANNED", 1000)
    assert whites(LITTER + BOOK) == ["A"]
    assert outcome(gzip.compress(LITTER + BOOK)).warnings == ["looked_past"]


def test_binhex_needs_no_banner_but_a_sound_header():
    text = b"Here it is\n" + build.binhex(build.mac_file(data=BOOK, rsrc=b""), banner=b"")
    assert (whites(text), outcome(text).warnings) == (["A"], [])
    assert not whites(build.changed(text, 20))


def test_a_mail_that_follows_binhex_is_opened_too():
    first, second = (build.mac_file(name, collection(record(name)), b"") for name in "AB")
    assert whites(build.binhex(first) + packers.mail(second)) == ["A", "B"]


def test_a_game_with_sound_tags_is_identified_without_being_decoded(monkeypatch):
    monkeypatch.delattr(v5_files, "decode_records")
    monkeypatch.delattr(v5_files, "record_at")
    assert [file.format for file in sigmaconv.find(record("A"))] == ["gm5"]


@pytest.mark.parametrize(
    ("name", "count", "said"),
    [
        ("unread/last-header-zeroed.tar", 301, "damaged_container"),
        ("unread/join-real-plus-gc5", 26, "joined"),
        ("unread/join-gc5-plus-gcx", 10, "joined"),
        ("unread/join-gam-plus-gc5", 4, "joined"),
        ("unread/v2-foreign-sector.gam", 1, "bad_move"),
        ("unread/tail-1a.lb5", 1, "damaged_entries"),
        ("unread/zeroed-sector.iso", 5, "all_zeros"),
        ("unidentified/floppy.E01", 0, "unsupported_container"),
        ("unidentified/dos-floppy.img", 1, "unsupported_container"),
        ("unidentified/first-sector-zeroed.sit", 0, "unsupported_container"),
        ("unidentified/part2.hqx", 0, "unsupported_container"),
        ("unidentified/utf8.bin", 0, "unidentified"),
        ("unidentified/no-banner.hqx", 12, None),
    ],
)
def test_the_cases_of_the_corpus(name, count, said):
    found = outcome(corpus(f"cases/{name}"))
    problems = found.losses + found.warnings
    assert found.content.total() == count
    assert said in problems if said else not problems


@pytest.mark.parametrize(
    ("start", "said"), [(b"sprs\0\0\0\3", "sparse image.*on a Mac"), (b"x\x9f>\x22", "winmail.dat")]
)
def test_what_is_not_opened_is_named_and_scanned(start, said):
    report = sigmaconv.convert(start + LITTER + BOOK, io.BytesIO(), "json")
    assert [p.code for p in report.problems] == ["unsupported_container", "carved"]
    assert re.search(said, report.problems[0].message)


def test_the_bands_of_a_sparse_bundle_are_scanned_and_not_called_damaged():
    disk = hfsplus.volume(build.mac_file("Book", BOOK, b""))
    bundle = {
        "a.sparsebundle/Info.plist": b"<string>com.apple.diskimage.sparsebundle</string>",
        "a.sparsebundle/bands/0": disk[:8192],
        "a.sparsebundle/bands/1": disk[8192:],
    }
    found = outcome(build.zip_of(bundle))
    assert (found.content.total(), *found[1:]) == (1, ["unsupported_container", "carved"], [])


@pytest.mark.parametrize(
    "first",
    [b"\4\3A", b"\4\4Al", b"\x0c\5Cup", b"\x1c\3\3", b"\x20\4\7\xd0", b"\xa0\3\0", b"\x30\3Z"],
    ids=["white", "two letters", "event", "result", "rating", "layout", "annotator"],
)
def test_a_program_is_scanned_once_a_record_in_it_has_any_tag(first):
    untagged = block(b"") + block(bytes.fromhex("0006 c516f29c20"))
    program = b"\xca\xfe\xba\xbe" + LITTER + untagged * 2
    assert not whites(program)
    assert len(whites(program + block(first) + untagged[2:] + bytes(9000))) == 3
