"""The rule for names. One table tests it in Python, and the books' script in Chromium."""

import re

import pytest
from anyascii import anyascii

from sigmaconv import Collection, Game
from tests.corpus import ROOT

HUEBNERS = ["Hübner, Robert", "Huebner Robert Dr (GER)", "Hubner R", "R. Huebner (GER"]
# What may be typed, the spellings that each finds, and those that it does not.
CASES = [
    (["Robert Hübner", "Huebner, Robert", "robert  HUBNER.", "Hu\u0308bner-Robert", "R Hübner"],
     HUEBNERS, ["Huebner W", "Huebner Lothar (GER)", "Huebner", "Robert Byrne", "Huebnerova R"]),
    (["hübner", "HUEB", "hub"], HUEBNERS, ["Schubert"]),
    (["G Huebner"], ["Huebner Georg"], ["Huebner Robert (GER)", "Huebner R [GER]"]),
    (["Huebner Robert (GER)"], ["Huebner R (GER)"], ["Huebner Robert (AUT)"]),
    (["Søren Åberg", "Soeren Aaberg", "Soren Aberg"],
     ["Åberg, Søren", "Aaberg Soeren", "Aberg Sören", "Åberg S"], ["Berg Søren"]),
    (["Sämisch", "Saemisch", "samisch"], ["Sämisch F", "Saemisch", "Sæmisch"], ["Semisch"]),
    (["Bäuerle", "Baeuerle", "Bauerle"], ["Bäuerle", "Baeuerle", "Bauerle"], ["Bayerle"]),
    (["Weiß", "WEISS"], ["Weiss M", "Weiß"], ["Weis"]),
    (["Łukasz Đurić", "lukasz duric"], ["Đurić, Ł.", "Duric Lukasz"], ["Duric S"]),
    (["tal", "Таль"], ["Tal, M", "Talbot", "M.Tal", "Михаил Таль"], ["Vitaly", "Rozentalis"]),
    (["Ю. Авербах", "Юрий Авербах", "Yuriy Averbakh"],
     ["Авербах Ю", "Авербах, Юрий"], ["Авербах Яков"]),
    (["羽生"], ["羽生 善治"], ["森内"]),
    (["Boris Spassky"], ["Spassky B V", "Spassky Boris V (FRA)", "B.Spassky", "Spassky B (FRA)"],
     ["Gulko Boris S", "Spassky", "B S", "Spassky V", "Spassky Vasily B"]),
    (["K Jensen", "Jensen, K."], ["Jensen, Karl", "Karl Erik Jensen", "Jensen K"],
     ["Jensen, Erik", "Jensen", "Karl J", "K Jensenius"]),
    (["Li Chao"], ["Li Chao", "Chao, Li", "Chao L"], ["Vitali Chao", "Chao Lin"]),
    (["Wang Wang"], ["Wang Wang", "Wang W"], ["Wang", "Wang Hao"]),
    (["B S"], ["B.S."], ["Boris Spassky", "Spassky B S"]),
    (["NN", "N.N."], ["NN", "N. N."], ["Nunn"]),
    (["Board 1"], ["Board 1"], ["Board 12"]),
    (["OKelly", "O Kelly", "O’Kelly", "A O'Kelly", "Alberic OKelly", "kelly", "o'kel"],
     ["O'Kelly, A.", "O'Kelly de Galway Alberic"], ["Skelly A"]),
    (["O'Kelly"], ["O Kelly", "OKelly"], ["Kelly Oscar"]),
    (["MN Tal", "Tal, M. N."], ["Tal, M.N.", "MN Tal"], ["Talmney", "Tal N"]),
    (["Nick de Firmian", "DeFirmian N"], ["De Firmian, Nick E", "Defirmian N"], ["Firmian N"]),
    (["Vanderwiel", "van der Wiel"], ["Van der Wiel J", "VanderWiel"], ["Van der Wal"]),
    (["Milner Barry", "MilnerBarry", "barry"], ["Milner-Barry Philip"], ["Milner"]),
    (["Petrova"], ["Petrova I"], ["Petrov A"]),
    (["Petrov A"], ["Petrov Alexander"], ["Petrova"]),
    (["li"], ["Li Chao", "Lilienthal"], ["Kaplun L I"]),
    (["?"], ["?"], ["Tal", ""]),
]  # fmt: skip
EACH_CASE = pytest.mark.parametrize(
    ("typed", "found", "others"),
    [pytest.param(name, *rest, id=ascii(name)) for names, *rest in CASES for name in names],
)


@pytest.fixture(scope="module")
def script(browser):
    page = browser.new_page()
    page.add_script_tag(path=ROOT / "sigmaconv/exporters/book/templates/names.js")
    return page.evaluate


def picked(spellings, **filters):
    return [game.white for game in Collection(Game(white=s) for s in spellings).select(**filters)]


@EACH_CASE
def test_a_name_finds_its_spellings_in_python(typed, found, others):
    assert picked(found + others, white=typed) == found


@EACH_CASE
def test_a_name_finds_its_spellings_in_a_browser(typed, found, others, script):
    search = "([typed, spellings]) => spellings.filter(Names.finder(typed))"
    assert script(search, [typed, found + others]) == found


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("tal", ["Tal, Mikhail", "Tal M"]),
        ("Mikhail Tal", ["Tal, Mikhail"]),
        ("M Tal", ["Tal M"]),
        ("kelly", ["O'Kelly"]),
        ("Hübner", ["Huebner"]),
    ],
)
def test_whole_words_allow_neither_starts_nor_initials(typed, found):
    spellings = ["Tal, Mikhail", "Tal M", "Talbot", "O'Kelly", "Huebner"]
    assert picked(spellings, player=typed, whole_words=True) == found


def test_the_script_spells_the_macs_alphabets_as_anyascii_does(script):
    codecs = ["roman", "latin2", "cyrillic", "greek", "turkish", "iceland", "croatian", "romanian"]
    known = "".join(bytes(range(128, 256)).decode(f"mac_{codec}") for codec in codecs)
    known += "".join(map(chr, range(0xC0, 0x180)))
    letters = sorted({letter for letter in known if letter.lower() != letter.upper()})
    spelt = dict(zip(letters, script("letters => letters.map(Names.plain)", letters), strict=True))
    assert spelt == {letter: re.sub("['`]", "", anyascii(letter).lower()) for letter in letters}


@pytest.mark.parametrize(
    ("typed", "surname"),
    [
        ("Boris Spassky", "Spassky"),
        ("Spassky, Boris", "Spassky"),
        ("Spassky Vasily", "Spassky"),
        ("Spassky X", "Spassky"),
        ("Hübner Boris", "Hübner"),
        ("Fischer, Boris", ""),
        ("Bobby Fischer", ""),
        ("Spassky", ""),
    ],
)
def test_the_script_tells_the_surname_of_a_full_name(typed, surname, script):
    spellings = ["Gulko Boris", "Spassky B V", "Huebner, R"]
    assert script("given => Names.surname(...given)", [typed, spellings]) == surname
