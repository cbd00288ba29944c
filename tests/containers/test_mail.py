"""MIME mail, mailboxes and uuencode."""

import base64
import binascii
import hashlib
import re

import pytest

import sigmaconv
from sigmaconv.model.macfile import MacFile
from tests.corpus import corpus
from tests.fixtures import containers as build
from tests.fixtures import packers
from tests.fixtures.walking import entries, files, lost, only_file

FILE = build.mac_file()
BINARY = MacFile("games.bin", build.macbinary(FILE))
UU = b"Here they are.\n\n" + packers.uuencode("games.bin", BINARY.data) + b"-- \nA.\n"


def typed(found):
    return [file for file in files(found) if file.type]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize(
    "text",
    [packers.mail(BINARY), packers.mail(FILE), b"1234  \n" + packers.mail(FILE), UU],
    ids=["MacBinary", "AppleDouble", "emlx", "uuencode"],
)
def test_an_attachment_comes_with_its_forks_whatever_the_line_ends(text, newline):
    found = entries(text.replace(b"\n", newline))
    assert (typed(found), [p for entry in found for p in entry.problems]) == ([FILE], [])


def test_each_mail_of_a_mailbox_is_a_folder():
    found = entries(packers.mailbox(packers.mail(FILE), packers.mail(), packers.mail(FILE)))
    paths = [entry.path[1:] for entry in found if entry.role == "file" and entry.file == FILE]
    assert paths == [("mail 1", FILE.name), ("mail 3", FILE.name)]


def test_binhex_and_uuencode_in_the_text_are_found_beside_an_attachment():
    other = build.mac_file("Other")
    text = (UU + build.binhex(other)).decode()
    found = entries(packers.mail(MacFile("photo", b"\xff\xd8\xff"), text=text))
    assert ([file.name for file in typed(found)], lost(*found)) == ([FILE.name, "Other"], [])


@pytest.mark.parametrize("first", [packers.mail(FILE), UU[:-7]], ids=["mail", "uuencode"])
@pytest.mark.parametrize(
    "second",
    [packers.mail(FILE), BINARY.data, build.binhex(FILE)],
    ids=["mail", "binary", "BinHex"],
)
def test_a_file_that_was_joined_to_a_mail_comes_out_too(first, second):
    found = entries(first + second)
    assert ([file.data for file in typed(found)], lost(*found)) == ([FILE.data] * 2, [])


def test_a_lists_footer_is_no_problem():
    assert not [p for e in entries(packers.mail(FILE) + b"Our list's footer\n") for p in e.problems]


def test_a_mail_that_is_cut_off_is_a_loss():
    mail = packers.mail(FILE)
    for size in range(mail.index(b"base64") + 6, len(mail) - 4, 61):
        assert lost(*entries(mail[:size])), size


def test_a_stray_character_in_the_place_of_a_digit_is_a_loss():
    mail = packers.mail(MacFile("games", FILE.data))
    assert lost(*entries(build.changed(mail, len(mail) - 200, b"*"))) == ["short_fork"]


DATA = bytes(range(256)) * 2
HEAD = b"Content-Type: a/b\nContent-Transfer-Encoding: %s\n\n"


@pytest.mark.parametrize("count", [1, 2, 4, 8])
def test_characters_that_were_added_to_base64_are_ignored(count):
    lines = base64.encodebytes(DATA).replace(b"\n", b"!\n", count)
    member = only_file(entries(HEAD % b"base64" + lines))
    assert (member.file.data, lost(member)) == (DATA, [])


@pytest.mark.parametrize("places", [[100], [100, 101, 102, 103], [10, 100, 200, 300]])
def test_damaged_digits_are_a_loss_and_cost_only_their_own_bytes(places):
    lines = bytearray(base64.encodebytes(DATA))
    for place in places:
        lines[place] = ord("!")
    member = only_file(entries(HEAD % b"base64" + lines))
    assert (member.file.data[240:], lost(member)) == (DATA[240:], ["short_fork"])


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
def test_white_space_after_a_soft_line_break_is_ignored(newline):
    lines = binascii.b2a_qp(DATA, istext=False).replace(b"=\n", b"= \t\n")
    mail = (HEAD % b"quoted-printable" + lines).replace(b"\n", newline)
    assert only_file(entries(mail)).file.data == DATA


@pytest.mark.parametrize(
    ("plain", "commented"),
    [
        (b'boundary="outer"', b'boundary="outer" (by (our) mailer)'),
        (b'boundary="outer"', b"boundary=outer (unquoted)"),
        (b"multipart/mixed", b"(all of it) multipart/mixed (a; b)"),
        (b": base64", b": (not binary) base64 (was: quoted-printable)"),
    ],
)
def test_a_comment_in_a_header_is_no_loss(plain, commented):
    mail = packers.mail(BINARY)
    found = entries(mail.replace(plain, commented))
    assert (plain in mail, typed(found), lost(*found)) == (True, [FILE], [])


@pytest.mark.parametrize(
    ("name", "games"), [("cr", 1), ("stray-characters", 24), ("padded-lines", 24)]
)
def test_the_sound_mails_of_the_corpus_give_their_games_whole(name, games):
    book = sigmaconv.read(corpus(f"cases-1.2/mail/{name}.eml"), strict=True)
    assert [game.status for game in book] == ["ok"] * games


def test_an_attachments_checksum_is_checked():
    mail = packers.mail(MacFile("games", FILE.data))
    stated = mail.replace(b"Content-Disposition", b"Content-MD5: AAAA\nContent-Disposition")
    assert lost(*entries(stated)) == ["bad_checksum"]


def test_a_header_that_cannot_be_parsed_is_a_loss_and_costs_no_file():
    bad = packers.mail(FILE).replace(b'boundary="outer"', b"boundary*=a; boundary*0=b")
    found = entries(packers.mailbox(bad, packers.mail(FILE)))
    assert (typed(found), lost(*found)) == ([FILE, FILE], ["damaged_container"])


def test_parts_nested_without_end_are_refused():
    level = b"Content-Transfer-Encoding: binary\nContent-Type: message/rfc822\n\n"
    assert lost(*entries(level * 3000)) == ["too_deep"]


def test_uuencode_survives_the_loss_of_trailing_spaces():
    text = re.sub(rb" +\n", b"\n", packers.uuencode("games.bin", BINARY.data, backtick=False))
    assert (typed(entries(text)), lost(*entries(text))) == ([FILE], [])


@pytest.mark.parametrize(
    "text",
    [UU[:1000], UU.replace(b"\nM", b"\nL", 3).replace(b"\nL", b"\nM", 1), UU.replace(b"!", b"a")],
    ids=["cut off", "a line's size", "a stray letter"],
)
def test_damaged_uuencode_is_a_loss(text):
    assert "short_fork" in lost(*entries(text))


def test_text_that_only_speaks_of_attachments_is_a_plain_file():
    text = b"Note: look for\nbegin 644 name\nor for Content-Transfer-Encoding: base64\n"
    assert [entry.role for entry in entries(text)] == ["file"]


def test_a_file_after_a_damaged_boundary_still_comes_out():
    other = build.mac_file("Other")
    mail = packers.mail(FILE, other)
    found = entries(build.changed(mail, mail.rindex(b"--outer\n") + 4, b"X"))
    assert typed(found) == [FILE, other]


@pytest.mark.parametrize(
    "text",
    [
        packers.mail(BINARY).replace(b"base64", b"BASE64 "),
        packers.mailbox(packers.mail(BINARY, text="From Monday on we meet at 19:30.\n")),
        b"\xd0\r\0\0\n\1crSM\0\0\0\0" + packers.mail(BINARY),
        UU.replace(b"begin 644", b"begin 100644"),
        b"".join(b"> > " + line for line in UU.splitlines(keepends=True)),
    ],
    ids=["a space", "no envelope", "Outlook", "a long mode", "quoted twice"],
)
def test_what_programs_really_write_is_no_damage(text):
    found = entries(text)
    assert (typed(found), [p for entry in found for p in entry.problems]) == ([FILE], [])


def test_base64_that_is_cut_anywhere_gives_all_its_whole_bytes():
    head = b"Content-Type: a/b\nContent-Transfer-Encoding: base64\n\n"
    for size, kept in (8, b"abcdef"), (9, b"abcdef"), (10, b"abcdefg"), (11, b"abcdefgh"):
        member = only_file(entries(head + b"YWJjZGVmZ2hp"[:size]))
        assert (member.file.data, bool(lost(member))) == (kept, size > 8)


def test_the_digest_of_a_text_is_that_of_its_lines_as_they_were_sent():
    digest = base64.b64encode(hashlib.md5(b"one\r\ntwo\r\n").digest())
    head = b"Content-Type: text/plain; name=a\nContent-Transfer-Encoding: base64\nContent-MD5: "
    assert not lost(*entries(head + digest + b"\n\n" + base64.b64encode(b"one\ntwo\n")))


def test_a_header_past_the_limit_is_refused_and_costs_only_its_part():
    bad = packers.mail(BINARY).replace(b'"games.bin"', b'"' + b";" * 50_000 + b'"')
    found = entries(packers.mailbox(bad, packers.mail(FILE)))
    assert (typed(found), lost(*found)) == ([FILE], ["too_large"])


def test_a_mail_in_parts_is_one_loss_that_says_what_joins_them():
    part = b"Content-Type: message/partial; number=1; id=a\n\n" + packers.mail(FILE)
    [box] = entries(packers.mailbox(part, part.replace(b"number=1", b"number=2")))
    [problem] = box.problems
    assert (problem.code, "munpack" in problem.message) == ("unsupported_container", True)


def test_an_attachment_that_apple_mail_keeps_elsewhere_is_named():
    mail = packers.mail(MacFile("Book", b"")).replace(
        b"Content-D", b"X-Apple-Content-Length: 9\nContent-D"
    )
    [problem] = entries(b"596\n" + mail)[0].problems
    assert (problem.code, "attachment Book" in problem.message) == ("looked_past", True)
