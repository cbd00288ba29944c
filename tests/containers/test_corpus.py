"""Wrappers that other programs wrote."""

import json
import random
import re
from hashlib import sha256

import pytest

from tests.corpus import CORPUS, corpus, corpus_names, program
from tests.fixtures import containers as build
from tests.fixtures.walking import entries, files, lost

FORMS = [name for name in corpus_names("wrapped*/*") if not name.endswith("SOURCES.txt")]
EXPECTED = CORPUS / "public/wrappers/expected.json"
PUBLIC = json.loads(EXPECTED.read_text("utf-8")) if EXPECTED.exists() else {"absent": {}}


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


def test_the_real_cut_off_macbinary_is_named_and_typed():
    _, member = entries(corpus("real/online-manual-first-193-bytes.bin"))
    assert (member.file.name, member.file.type) == ("∑ Online Manual", "∑GCX")
    assert (len(member.file.data), lost(member)) == (65, ["short_fork", "short_fork"])


def test_no_sigma_file_is_taken_for_a_container():
    assert {entry.kind for entry in entries(corpus("sigma"))} <= {None, "gzip"}


@pytest.mark.parametrize("name", corpus_names("wrapped-v4/*/*.*"))
def test_damage_never_raises(name):
    data, dice = corpus(name).read_bytes() if corpus(name).is_file() else b"?", random.Random(name)
    used = [at for at in range(0, len(data), 64) if any(data[at : at + 64])]
    for offset in dice.choices(used, k=2 if ".sit" in name or ".image" in name else 15):
        offset = min(offset + dice.randrange(64), len(data) - 1)
        for damaged in data[:offset], build.changed(data, offset, dice.randbytes(1)):
            assert entries(damaged)[0].file.data == damaged
