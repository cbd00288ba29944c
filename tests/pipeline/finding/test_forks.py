"""The resource fork of a version 4 collection, wherever it has ended up."""

import base64
import io
import tarfile

import pytest

import sigmaconv
from tests.corpus import corpus
from tests.fixtures import containers as build
from tests.fixtures import v4
from tests.fixtures.games import codes
from tests.fixtures.kinds import outcome

RECORDS = [v4.gmx(name) for name in ("A", "DELETED", "B")]
DATA, FORK = b"".join(RECORDS), v4.resource_fork(RECORDS, [2, 0])
DOUBLE = build.appledouble(build.mac_file(rsrc=FORK))


def summary(source):
    book = sigmaconv.read(source)
    return [game.white for game in book], book.title, codes(book)


@pytest.mark.parametrize(
    ("name", "fork"),
    [("resource.frk/games", FORK), ("GAMES.RSRC", FORK), ("__macosx/._games", DOUBLE)],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_sidecar_is_known_whatever_its_case(name, fork, tmp_path):
    tree = {"Games": DATA, name: fork}
    for source in (
        build.tar_of(tree),
        build.folder_of(tmp_path, tree),
        tmp_path / "Games",
        tmp_path / name,
    ):
        assert summary(source) == (["B", "A"], "Old", [])


def test_of_two_names_that_differ_in_case_the_exact_one_owns_the_sidecar():
    found = sigmaconv.find(build.tar_of({"games": DATA, "Games": DATA, "games.rsrc": FORK}))
    assert [(file.name, bool(file.rsrc)) for file in found] == [("games", True), ("Games", False)]


@pytest.mark.parametrize(
    ("family", "encode"),
    [
        ("SCHILY", lambda raw: raw.decode(errors="surrogateescape")),
        ("LIBARCHIVE", lambda raw: base64.b64encode(raw).decode().rstrip("=")),
    ],
)
def test_a_pax_header_gives_the_fork_and_the_type(family, encode):
    info, stream = tarfile.TarInfo("Games"), io.BytesIO()
    attributes = {"ResourceFork": FORK, "FinderInfo": b"\xb7GCX\xb7CHS" + bytes(24)}
    info.pax_headers = {f"{family}.xattr.com.apple.{k}": encode(v) for k, v in attributes.items()}
    info.size = len(DATA)
    with tarfile.open(fileobj=stream, mode="w", encoding="utf-8") as archive:
        archive.addfile(info, io.BytesIO(DATA))
    [file] = sigmaconv.find(stream.getvalue())
    assert (file.rsrc, file.type, file.creator) == (FORK, "∑GCX", "∑CHS")


@pytest.mark.parametrize(
    ("name", "fork"),
    [("a/Games_rsrc", FORK), ("forks/a/games", FORK), ("@eaDir/Games@SynoResource", DOUBLE)],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_one_fork_that_fits_is_taken_and_named(name, fork, tmp_path):
    tree = {"a/Games": DATA, name: fork}
    for source in build.zip_of(tree), build.folder_of(tmp_path / "in", tree):
        assert summary(source) == (["B", "A"], "Old", ["nearby_fork"])
        message = sigmaconv.read(source).problems[0].message
        assert name in message and "1 record" in message
    manifest = sigmaconv.migrate(tmp_path / "in", tmp_path / "out", jobs=1)
    assert [(file.games, codes(file)) for file in manifest.files if file.problems] == [
        (2, ["nearby_fork"])
    ]


@pytest.mark.parametrize(
    "forks",
    [
        {"b/Other": FORK},
        {"b/Games": v4.resource_fork([v4.gmx("Someone else"), *RECORDS], [0, 1])},
        {"b/Games": FORK, "c/Games": v4.resource_fork(RECORDS, [0])},
    ],
    ids=["another name", "does not fit", "two that fit"],
)
def test_a_fork_that_is_in_doubt_is_left_alone(forks):
    found = outcome(build.zip_of({"a/Games": DATA, **forks}))
    assert (found.content.total(), found.losses) == (3, ["no_map"])
    assert found.warnings == ["looked_past"] * len(forks)


@pytest.mark.parametrize("name", ["colon.tar", "lower-case.tar", "nas.tar", "maczip.zip"])
def test_the_cases_of_the_corpus(name):
    book = sigmaconv.read(corpus(f"cases/forks/{name}"), strict=True)
    assert (len(book), book.title) == (5, "Lessons")
    assert "DELETED" not in [game.white for game in book]


def test_the_pax_header_of_the_corpus_gives_what_the_sidecar_does():
    book, expected = (sigmaconv.read(corpus(n)) for n in ("cases/forks/xattr.tar", "sigma/old.gcx"))
    assert (list(book), book.title, codes(book)) == (list(expected), expected.title, [])
