"""Mails that the standard library makes: each gives its games, and no damage is silent."""

import base64
import random
from collections import Counter
from email.message import EmailMessage, MIMEPart
from itertools import product

import pytest

from sigmaconv.model.macfile import MacFile
from tests.corpus import corpus
from tests.fixtures import containers as build
from tests.fixtures import packers, v5
from tests.fixtures.kinds import outcome
from tests.fixtures.raw import overwritten

WRAPPERS = {
    "bare": lambda name, data: data,
    "MacBinary": lambda name, data: build.macbinary(build.mac_file(name, data, b"")),
    "AppleSingle": lambda name, data: build.applesingle(build.mac_file(name, data, b"")),
    "zip": lambda name, data: build.zip_of({name: data}),
    "BinHex": lambda name, data: b"Hello\n\n" + build.binhex(build.mac_file(name, data, b"")),
    "uuencode": lambda name, data: b"Hello\n\n" + packers.uuencode(name, data) + b"Bye\n",
    "mail": lambda name, data: packers.mail(MacFile(name, data)),
}
TEXTS = "BinHex", "uuencode", "mail"
ENCODINGS = "7bit", "8bit", "binary", "base64", "quoted-printable", "x-uuencode"
CASES = [
    case
    for case in product(WRAPPERS, ENCODINGS, ["text", "attachment"])
    if case[0] in TEXTS or case[1] != "7bit"
]
TRIES = 6
EACH_CASE = pytest.mark.parametrize(("wrapper", "encoding", "place"), CASES)


def sigma_file(name, dice):
    words = "".join(dice.choices("aeinrst =.-\r\xe9", k=dice.randrange(1, 200)))
    record = v5.record(name, *dice.choice([(), [v5.note(1, words)]]))
    return dice.choice([record, v5.collection(record)])


def mail_of(files, wrapper, encoding, place):
    """`email` changes the line ends in a binary body, so each body is put in afterwards."""
    message, bodies = EmailMessage(), {}
    message["From"], message["Subject"] = "a@example.org", "games"
    message.make_mixed(boundary="=_parts")
    for name, data in files.items():
        body, part = WRAPPERS[wrapper](name, data), MIMEPart()
        if encoding not in ("base64", "quoted-printable"):
            mark = f"<{name}>".encode()
            bodies[mark] = packers.uuencode(name, body) if encoding == "x-uuencode" else body
            body = mark
        kind = ("text", "plain") if place == "text" else ("application", "octet-stream")
        cte = "7bit" if bodies else encoding
        part.set_content(body, *kind, cte=cte, filename=None if place == "text" else name)
        part.replace_header("Content-Transfer-Encoding", encoding)
        message.attach(part)
    mail = message.as_bytes()
    for mark, body in bodies.items():
        mail = mail.replace(mark, body)
    return mail


def sample(wrapper, encoding, place, seed=0):
    dice = random.Random(f"{wrapper} {encoding} {place} {seed}")
    files = {name: sigma_file(name, dice) for name in ("Anna", "Bert")}
    games = sum((outcome(data).content for data in files.values()), Counter())
    assert games.total() == 2
    return mail_of(files, wrapper, encoding, place), games, dice


@EACH_CASE
def test_a_sound_mail_gives_exactly_its_games(wrapper, encoding, place):
    for seed in range(2):
        mail, games, _ = sample(wrapper, encoding, place, seed)
        assert outcome(mail) == (games, [], [])
        assert outcome(packers.mailbox(mail, mail)) == (games + games, [], [])
        if encoding in ("base64", "quoted-printable"):
            for newline in b"\r\n", b"\r":
                assert outcome(mail.replace(b"\n", newline)) == (games, [], [])


@EACH_CASE
def test_a_file_that_one_changed_byte_costs_is_a_problem(wrapper, encoding, place):
    mail, games, dice = sample(wrapper, encoding, place)
    # Most bytes lie in a body, but most can go wrong near a header, a boundary or a `begin`.
    edges = [at for at in range(len(mail)) if mail.startswith((b"--=", b"\n\n"), at)]
    near = [at + dice.randrange(-40, 40) for at in dice.choices(edges, k=TRIES)]
    for at in [*near, *dice.sample(range(len(mail)), TRIES // 3)]:
        byte = dice.choice([dice.randrange(256), *b"\n -X"])
        found = outcome(overwritten(mail, at % len(mail), bytes([byte])))
        assert found.content.total() >= games.total() or found.losses or found.warnings, (at, byte)


LINES = base64.encodebytes(build.noise(200)).decode()
PROSE = "Dear all, we meet on Monday.\n" * 40
UU_LINES = packers.uuencode("a", build.noise(200)).decode()


@pytest.mark.parametrize(
    ("text", "losses", "warnings"),
    [
        (LINES, [], ["looked_past"]),
        (UU_LINES.replace("begin", "bdgin"), ["damaged_container"], []),
        (build.binhex(build.mac_file())[200:600].decode(), ["damaged_container"], []),
        (f"-----BEGIN PGP SIGNATURE-----\n\n{LINES}-----END PGP SIGNATURE-----\n", [], []),
        (f"-----BEGIN CERTIFICATE-----\n{LINES}-----END CERTIFICATE-----\n", [], []),
        ("=" * 70 + "\nMEET US AT THE CLUB ON MONDAY, AND BRING JUST FIVE QUID, OK?!\n", [], []),
    ],
    ids=["Base64", "uuencode", "BinHex", "a signature", "a certificate", "prose"],
)
def test_encoded_lines_that_gave_no_file_are_a_problem(text, losses, warnings):
    text, game = f"{PROSE}{text}\n", v5.record()
    for mail in (
        packers.mail(text=text),
        packers.mail(MacFile("Game", game), text=text),
        packers.uuencode("Game", game) + text.encode(),
    ):
        assert outcome(mail)[1:] == (losses, warnings)


def test_the_signature_of_a_signed_mail_is_no_problem():
    signature = bytes.fromhex("3080 0609 2a864886f70d010702") + build.noise(900)
    assert outcome(packers.mail(MacFile("smime.p7s", signature)))[1:] == ([], [])


@pytest.mark.parametrize(
    ("name", "games", "said"),
    [
        ("mail/uuencode-in-quoted-printable.eml", 1, []),
        ("mail/binhex-in-base64.eml", 24, []),
        ("mail/binary.eml", 24, []),
        ("mail/md5-of-text.eml", 24, []),
        ("mail/padded.xz", 24, []),
        ("mail/quoted", 2, []),
        ("mail/bad-inner-boundary.eml", 2, []),
        ("mail/bad-boundary.mbox", 25, ["damaged_container"]),
        ("mail/bad-begin.uu", 1, ["damaged_container"]),
        ("mail/split.mbox", 0, ["unsupported_container"]),
        ("mail/winmail.eml", 17, ["unsupported_container", "carved"]),
        ("mail/outlook.olk15MsgSource", 17, []),
        ("mail/uncached.mbox", 1, ["looked_past"]),
        ("disks/large-xattr.dmg", 0, []),
    ],
)
def test_the_cases_of_the_corpus(name, games, said):
    found = outcome(corpus(f"cases-1.1/{name}"))
    assert (found.content.total(), found.losses + found.warnings) == (games, said)
