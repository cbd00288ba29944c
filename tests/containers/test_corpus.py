"""Wrappers that other programs wrote."""

import json
import random
import re
from hashlib import md5, sha256

import pytest

import sigmaconv
from sigmaconv.containers.disks import image
from tests.corpus import CORPUS, corpus, corpus_names, program
from tests.fixtures import containers as build
from tests.fixtures.walking import entries, files, lost

FORMS = [name for name in corpus_names("wrapped*/*") if not name.endswith("SOURCES.txt")]
EXPECTED = CORPUS / "public/wrappers/expected.json"
PUBLIC = json.loads(EXPECTED.read_text("utf-8")) if EXPECTED.exists() else {"absent": {}}
DISKS = CORPUS / "public-disks/expected.json"
PUBLIC_DISKS = json.loads(DISKS.read_text("utf-8")) if DISKS.exists() else {"absent": {}}
NEED_UNAR = (".sit", ".7z", ".rar")


def digest(data):
    return sha256(data).hexdigest()


@pytest.mark.parametrize("form", FORMS)
def test_each_wrapped_form_gives_the_file_once(form):
    sources = (corpus(form).parent / "SOURCES.txt").read_text("utf-8")
    if "stuffit" in form:
        program("unar")
    found = entries(corpus(form))
    (file,) = [file for file in files(found) if file.creator == "∑CHS"]
    assert [digest(file.data), digest(file.rsrc)] == re.findall(r"SHA-256 (\w+)", sources)
    assert f"Name \"{file.name}\", type 0xB7 '{file.type[1:]}'" in sources
    assert not [problem for entry in found for problem in entry.problems]


@pytest.mark.parametrize("name", PUBLIC)
def test_public_wrappers_give_what_other_programs_find(name):
    path = corpus("public/wrappers") / name
    if ".sit" in name:
        program("unar")
    found = entries(path)
    expected = PUBLIC[name]["members"] + PUBLIC[name].get("inner_members", [])
    members = found[:1] if "data_fork_file" in PUBLIC[name] else found[1:]
    ours = [entry.file for entry in members]
    assert [(f.name, f.type, f.creator, digest(f.data), digest(f.rsrc)) for f in ours] == [
        (m["name"], m["type"], m["creator"], m["data"]["sha256"], m["rsrc"]["sha256"])
        for m in expected
    ]
    assert not lost(*found)


@pytest.mark.parametrize("name", corpus_names("osx-forms/*/*"))
def test_each_later_form_gives_the_collection_with_its_name_type_and_title(name):
    if corpus(name).suffix in NEED_UNAR:
        program("unar")
    is_v4 = "cafe" in name
    bare = sigmaconv.read(corpus("sigma/old.gcx" if is_v4 else "real/rules-of-chess.gc5"))
    (file,) = sigmaconv.find(corpus(name))
    expected = ("Café Games", "∑GCX") if is_v4 else ("Rules of Chess", "∑GC5")
    games = sigmaconv.read(file)
    assert (file.name, file.type, games.title, len(games)) == (
        *expected,
        bare.title,
        8 if is_v4 else 18,
    )
    assert not [problem for entry in entries(corpus(name)) for problem in entry.problems]


@pytest.mark.parametrize(
    "name", [*corpus_names("cases/disks/*.[!c]*"), "cases/unread/two-sessions.iso"]
)
def test_each_odd_disk_gives_its_17_games_without_a_problem(name):
    found = list(sigmaconv.find(corpus(name)))
    assert sorted(len(sigmaconv.read(file)) for file in found) == [5, 12]
    assert not [problem for entry in entries(corpus(name)) for problem in entry.problems]


@pytest.mark.parametrize("name", [name for name in PUBLIC_DISKS if "lzfse" not in name])
def test_public_disks_give_what_other_programs_find(name, monkeypatch):
    disks, read = [], image.read
    monkeypatch.setattr(
        image, "read", lambda disk, budget: disks.append(disk) or read(disk, budget)
    )
    found, expected = entries(corpus("public-disks") / name), PUBLIC_DISKS[name]
    if "disk_sha256" in expected:
        assert digest(disks[0].read(0, disks[0].size)) == expected["disk_sha256"]
        assert not disks[0].damage([(0, disks[0].size)])
    depth = 2 if name.endswith(".gz") else 1
    ours = {
        "/".join(entry.path[depth:]): (digest(entry.file.data), digest(entry.file.rsrc))
        for entry in found
        if entry.wrappers[-1:] == ("HFS+",) and [p.code for p in entry.problems] != ["link"]
    }
    assert ours == {
        f["path"]: (f["data_sha256"], f["rsrc_sha256"]) for f in expected["files"] or []
    }
    assert [p.code for p in found[0].problems] == ["unsupported_container"] * (not ours)


def test_a_real_compact_pro_archive_gives_its_md5_sums():
    folder = corpus("public-disks/peeler")
    program("unar")
    found = entries(folder / "testfile.compact_pro_152.cpt")
    ours = {f"{md5(e.file.data).hexdigest()}  ./{'/'.join(e.path[1:])}" for e in found[1:]}
    assert (ours, lost(*found)) == (
        set((folder / "md5sums.txt").read_text("ascii").splitlines()),
        [],
    )


def test_the_real_cut_off_macbinary_is_named_and_typed():
    _, member = entries(corpus("real/online-manual-first-193-bytes.bin"))
    assert (member.file.name, member.file.type) == ("∑ Online Manual", "∑GCX")
    assert (len(member.file.data), lost(member)) == (65, ["short_fork", "short_fork"])


def test_no_sigma_file_is_taken_for_a_container():
    assert {entry.kind for entry in entries(corpus("sigma"))} <= {None, "gzip"}


@pytest.mark.parametrize("name", corpus_names("wrapped-v4/*/*.*", "osx-forms/*/cafe*"))
def test_damage_never_raises(name):
    data, dice = corpus(name).read_bytes() if corpus(name).is_file() else b"?", random.Random(name)
    used = [at for at in range(0, len(data), 64) if any(data[at : at + 64])]
    for offset in dice.choices(used, k=2 if any(s in name for s in (*NEED_UNAR, ".image")) else 8):
        offset = min(offset + dice.randrange(64), len(data) - 1)
        for damaged in data[:offset], build.changed(data, offset, dice.randbytes(1)):
            assert entries(damaged)[0].file.data == damaged
