import base64
import csv
import errno
import hashlib
import json
import os
import random
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest

import sigmaconv
from sigmaconv.containers import zip as zip_module
from sigmaconv.formats.v5 import record as v5_record
from sigmaconv.migration import entering
from tests.corpus import corpus, program
from tests.fixtures.containers import MODIFIED, binhex, hfs, tar_of, zip_of
from tests.fixtures.raw import overwritten
from tests.fixtures.v5 import collection, note, record
from tests.migration.folders import BOOK, WRAPPED, box, codes, statuses, tree, verified


def test_every_file_is_accounted_for_and_the_tree_mirrors_the_source(source, tmp_path):
    out = tmp_path / "out"
    manifest = sigmaconv.migrate(source, out)
    assert [(r.source, r.status, r.duplicate_of) for r in manifest.files] == [
        ("disks/book.gc5", "converted", None),
        ("disks/more.zip", "container", None),
        ("disks/more.zip/copy", "duplicate", "disks/book.gc5"),
        ("disks/more.zip/x.bin", "container", None),
        ("disks/more.zip/x.bin/A/B", "converted", None),
        ("disks/notes.json", "other", None),
        ("disks/repertoire", "converted", None),
    ]
    assert set(tree(out)) == {
        *(
            f"disks/{stem}.{f}"
            for stem in ("book", "more.zip/x.bin/A_B")
            for f in ("pgn", "json", "html")
        ),
        *("disks/repertoire.pgn", "disks/repertoire.json", "manifest.csv"),
    }
    entry = json.loads((out / "manifest.json").read_bytes())["files"][4]
    assert (entry["mac_name"], entry["wrappers"], entry["games"]) == (
        "A/B",
        ["zip", "MacBinary"],
        1,
    )
    assert (entry["modified"], entry["sha256"]) == (
        WRAPPED.modified.isoformat(),
        hashlib.sha256(WRAPPED.data).hexdigest(),
    )
    assert (out / entry["outputs"][0]["path"]).stat().st_mtime == WRAPPED.modified.timestamp()


def test_the_reports_verify_and_hold_no_formula_or_markup(source, tmp_path):
    out = tmp_path / "out"
    sigmaconv.migrate(source, out)
    listed = verified(out)
    assert (len(listed), listed[-3:]) == (11, ["index.html", "manifest.csv", "manifest.json"])
    with (out / "manifest.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert next(csv.DictReader(stream))["title"] == "'=1+1"
    index = (out / "index.html").read_text(encoding="utf-8")
    assert ("<script>x" in index, 'href="disks/book.html"' in index) == (False, True)


def test_originals_keep_their_forks_and_type(tmp_path):
    file = replace(WRAPPED, rsrc=b"fork")
    (tmp_path / "x.hqx").write_bytes(binhex(file))
    sigmaconv.migrate(tmp_path / "x.hqx", tmp_path / "out", formats="gc5", originals=True)
    [found] = sigmaconv.find(tmp_path / "out" / "originals")
    assert (found.data, found.rsrc, found.type) == (file.data, b"fork", file.type)


def test_markdown_s_pictures_are_outputs_too(tmp_path):
    (tmp_path / "x").write_bytes(collection(record("A", note(1, "[DIAGRAM]"))))
    [file] = sigmaconv.migrate(tmp_path / "x", tmp_path / "out", formats="md").files
    assert [output.path for output in file.outputs] == ["x-diagrams/game-1-ply-1.svg", "x.md"]
    assert all((tmp_path / "out" / output.path).is_file() for output in file.outputs)


def test_a_dry_run_names_the_outputs_and_writes_nothing(source, run):
    result = run("migrate", source, "-o", "out", "--dry-run", "--to", "pgn,json", "-j1")
    assert "disks/book.gc5 -> disks/book.pgn" in result.stdout
    assert (result.exit_code, Path("out").exists()) == (0, False)


def test_trouble_is_exit_3_and_costs_only_its_own_file(source, run):
    (source / "cut").write_bytes(collection(record("A"), record("B", note(1, "text")))[:-2])
    (source / "locked.dmg").write_bytes(b"encrcdsa" + bytes(999))
    (source / "gone").write_bytes(collection(bytes(30)))
    assert run("migrate", source, "-o", "out", "-j1").exit_code == 3
    found = {
        f["source"]: f["status"]
        for f in json.loads(Path("out/manifest.json").read_bytes())["files"]
    }
    assert [found[f"disks/{n}"] for n in ("cut", "locked.dmg", "gone", "book.gc5")] == [
        "partial",
        "failed",
        "failed",
        "converted",
    ]


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_loops_pipes_and_videos_cost_nothing(source, tmp_path):
    (source / "loop").symlink_to(source)
    os.mkfifo(source / "pipe")
    with (source / "video").open("wb") as video:
        video.write(b"\0\0\0\x18ftypmp42")
        video.truncate(4 << 30)
    files = {r.source: r for r in sigmaconv.migrate(source, tmp_path / "out").files}
    assert [files[f"disks/{name}"].status for name in ("loop", "pipe", "video")] == [
        "other",
        "failed",
        "other",
    ]
    assert (files["disks/video"].size, files["disks/video"].sha256) == (4 << 30, None)


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_a_pipe_or_a_dead_link_among_the_sources_costs_only_itself(source, tmp_path):
    (source / "dead").symlink_to("nowhere")
    os.mkfifo(source / "pipe")
    found = statuses(sigmaconv.migrate(source.iterdir(), tmp_path / "out"))
    assert (found["dead"], found["pipe"]) == ("other", "failed")
    assert found["book.gc5"] != "failed"
    with pytest.raises(FileNotFoundError):
        sigmaconv.migrate(source / "mistyped", tmp_path / "out")


@pytest.mark.parametrize(
    "data",
    [
        base64.encodebytes(random.Random(0).randbytes(900)),
        b"\0\0\1\0" + bytes(300) + b"\xb7CMP" + bytes(20),
        bytes(range(250)) * 20,
    ],
    ids=["Base64", "a lone fork", "too large"],
)
def test_a_file_that_could_hide_one_of_sigmas_gets_a_warning(data, source, run, monkeypatch):
    monkeypatch.setattr("sigmaconv.pipeline.finding.identify.LARGEST_SCANNED", 4999)
    (source / "odd").write_bytes(data)
    for command in ["migrate", source, "-o", "out", "-j1"], [source, "-o", "out.json"]:
        assert re.search(r"^warning: .*disks/odd: ", run(*command).stderr, re.MULTILINE)
    assert "<h3>disks/odd<" in Path("out/index.html").read_text(encoding="utf-8")


def test_sources_are_unique_where_names_repeat(tmp_path):
    for folder, data in ("a", BOOK), ("b", WRAPPED.data):
        (tmp_path / folder / "disk").mkdir(parents=True)
        (tmp_path / folder / "disk" / "Games").write_bytes(data)
    (tmp_path / "mail").write_bytes(binhex(WRAPPED) + binhex(replace(WRAPPED, data=record())))
    sources = [tmp_path / name for name in ("a/disk", "b/disk", "mail")]
    manifest = sigmaconv.migrate(sources, tmp_path / "out")
    assert [(r.source, r.status, r.duplicate_of) for r in manifest.files] == [
        ("disk/Games", "converted", None),
        ("disk (2)/Games", "converted", None),
        ("mail", "container", None),
        ("mail/A/B", "duplicate", "disk (2)/Games"),
        ("mail/A/B (2)", "converted", None),
    ]
    assert manifest.sources == tuple(map(str, sources))


def test_a_live_file_is_converted_rather_than_its_deleted_copy(tmp_path):
    image = hfs()
    (tmp_path / "a.dsk").write_bytes(overwritten(image, len(image) - 20_480, BOOK))
    (tmp_path / "b").write_bytes(BOOK)
    manifest = sigmaconv.migrate(tmp_path, tmp_path / "out", include_deleted=True)
    assert [(r.status, r.mac_name) for r in manifest.files if r.format == "gc5"] == [
        ("duplicate", mock.ANY),
        ("converted", "b"),
    ]


def test_each_member_of_a_large_archive_is_unpacked_once_a_pass(tmp_path, monkeypatch):
    (tmp_path / "x").write_bytes(zip_of({f"{n}": record(f"P{n}") for n in range(200)}))
    monkeypatch.setattr(zip_module, "_read", unpack := mock.Mock(wraps=zip_module._read))
    manifest = sigmaconv.migrate(tmp_path / "x", tmp_path / "out", formats="pgn")
    assert (list(statuses(manifest).values()).count("converted"), unpack.call_count) == (200, 400)


@pytest.mark.skipif(os.name != "posix", reason="needs TZ")
def test_a_date_in_a_tar_reaches_the_output_in_any_time_zone(tmp_path):
    (tmp_path / "x").write_bytes(tar_of({"Games": BOOK}))
    command = [sys.executable, "-m", "sigmaconv", "migrate", "x", "-o", "out", "--to", "pgn", "-j1"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"TZ": "PST8PDT"}, check=True)
    assert (tmp_path / "out/x/Games.pgn").stat().st_mtime == MODIFIED.timestamp()


def test_an_output_folder_inside_the_source_is_not_read(source):
    first, second = (sigmaconv.migrate(source, source / "out", originals=True) for _ in range(2))
    assert first.files == second.files
    with pytest.raises(sigmaconv.SigmaError, match="lies in the output folder"):
        sigmaconv.migrate(source, source.parent)


def test_html_is_left_out_of_the_default_for_a_large_collection(source, tmp_path, monkeypatch):
    monkeypatch.setattr(entering, "MAX_GAMES_FOR_HTML", 0)
    book = sigmaconv.migrate(source, tmp_path / "out").files[0]
    assert (len(book.outputs), book.status, book.problems[0].code) == (2, "converted", "no_html")


def test_a_full_disk_stops_the_run_and_leaves_nothing_half_written(source, run, monkeypatch):
    def full(stream, chunks, exporter):
        stream.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("sigmaconv.pipeline.writing.export._write", full)
    result = run("migrate", source, "-o", "out", "-j1")
    assert (result.exit_code, result.stderr, tree(Path("out"))) == (
        1,
        "error: no space left on device\n",
        {},
    )


def test_the_corpus_is_accounted_for_and_each_collection_converted_once(tmp_path):
    program("unar")
    sources = [corpus(name) for name in ("wrapped", "wrapped-v4", "sigma", "public")]
    before = [tree(source) for source in sources]
    manifest = sigmaconv.migrate(sources, tmp_path, formats="json", jobs=2)
    assert [tree(source) for source in sources] == before
    on_disk = {
        f"{source.name}/{name}"
        for source, files in zip(sources, before, strict=True)
        for name in files
    }
    assert on_disk <= statuses(manifest).keys()
    assert not any(record.needs_attention for record in manifest.files)
    converted = [record.title for record in manifest.files if record.status == "converted"]
    bare = [name for name in before[2] if Path(name).suffix[1:3] in ("gc", "gm", "ga", "lb")]
    assert (len(converted), converted.count("Rules of Chess")) == (len(bare) + 1, 1)
    assert list(statuses(manifest).values()).count("duplicate") == 26 + 28 - 1


def test_the_source_encoding_reaches_the_manifest_and_the_outputs(tmp_path, run):
    tal = "Таль".encode("mac_cyrillic").decode("mac_roman")
    Path("x").write_bytes(collection(record(tal), title=tal))
    run("migrate", "x", "-o", "out", "-j1")
    run("migrate", "x", "-o", "out", "-j1", "--source-encoding", "mac_cyrillic")
    assert json.loads(Path("out/manifest.json").read_bytes())["files"][0]["title"] == "Таль"
    assert '[White "Таль"]' in Path("out/x.pgn").read_text(encoding="utf-8")


def test_variations_reach_pgn_when_asked_for_and_draw_no_warning(tmp_path):
    (tmp_path / "x").write_bytes(collection(record("A", note(3, "Oder 2. Sc3"))))
    for variations in False, True:
        [file] = sigmaconv.migrate(
            tmp_path / "x", tmp_path / "out", variations=variations, comment_letters="KDTLS"
        ).files
        pgn = (tmp_path / "out/x.pgn").read_text(encoding="utf-8")
        assert ("2. Nc3" in pgn, file.problems) == (variations, ())


def test_letters_that_are_given_win_even_if_english_and_a_change_is_run_again(run):
    Path("x").write_bytes(collection(*[record("A", note(3, "Oder 2. Sc3 Sf6 3. Lc4"))] * 5))
    for flags in [], ["--comment-letters", "KQRBN"]:
        run("migrate", "x", "-o", "out", "-j1", "--to", "pgn", "--variations", *flags)
        options = json.loads(Path("out/manifest.json").read_bytes())["files"][0]["options"]
        assert (options["comment_letters"], options["comment_letters_given"]) == (
            "KQRBN",
            bool(flags),
        )
        assert ("2. Nc3" in Path("out/x.pgn").read_text()) == (not flags)


def test_pdf_without_typst_is_refused_before_any_work(source, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    result = run("migrate", source, "-o", "out", "--to", "pgn,pdf")
    assert (result.exit_code, "sigmaconv[pdf]" in result.stderr) == (1, True)
    assert not Path("out").exists()


def test_problems_of_one_kind_are_few_and_losses_last_unless_all_are_asked_for(source, run):
    for number in range(9):
        (source / f"cut {number}").write_bytes(collection(record(f"{number}"), record())[:-3])
        (source / f"odd {number}").write_bytes(random.Random(number).randbytes(3000))
    command = "migrate", source, "-o", "out", "--to", "json", "-j1"
    told = re.findall("^(warning|loss):", run(*command).stderr, re.MULTILINE)
    assert told == ["warning"] * 4 + ["loss"] * 6
    assert {"disks/cut 8", "disks/odd 8"} < set(run(*command, "--verbose").stderr.split(": "))


def test_progress_is_told_while_a_folder_is_listed(source, tmp_path):
    seen = []
    sigmaconv.migrate(
        source, tmp_path / "out", dry_run=True, search_progress=lambda n, path: seen.append(n)
    )
    assert seen[-1] == 4


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_nothing_is_written_through_a_link_that_leads_out_of_the_folder(source, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/disks").symlink_to(source)
    before = tree(source)
    book = sigmaconv.migrate(source, tmp_path / "out", formats="pgn").files[0]
    assert (book.status, tree(source)) == ("failed", before)


def test_a_small_file_whose_returns_became_feeds_is_still_found_out():
    data = collection(record("A", note(1, "one\rtwo")), record("B" * 13))
    Path("x").write_bytes(data.replace(b"\r", b"\n"))
    assert "text_mode" in codes(sigmaconv.read("x"))
    assert "text_mode" in codes(sigmaconv.migrate("x", "out").files[0])


def test_the_games_of_small_sound_files_are_replayed_once_and_together(monkeypatch):
    box("a", **{f"{n}": collection(record(f"{n}", note(1, "ten bytes."))) for n in range(5)})
    monkeypatch.setattr(v5_record, "replay_all", replay := mock.Mock(wraps=v5_record.replay_all))
    assert b"\n" in Path("a/0").read_bytes()
    sigmaconv.migrate("a", "out", formats="pgn")
    assert [len(call.args[0]) for call in replay.call_args_list] == [5]


def test_polyglot_is_written_for_libraries_only(source, tmp_path):
    files = sigmaconv.migrate(source, tmp_path / "out", formats="pgn,polyglot").files
    assert [[output.path for output in files[index].outputs] for index in (0, -1)] == [
        ["disks/book.pgn"],
        ["disks/repertoire.pgn", "disks/repertoire.bin"],
    ]
    book = sigmaconv.migrate(source, tmp_path / "other", formats="polyglot").files[0]
    assert (book.status, book.problems[0].code) == ("failed", "no_format")
