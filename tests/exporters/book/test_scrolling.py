"""The reader's place while the book is scrolled or changes its width, in Chromium and WebKit."""

import time
from uuid import uuid4

import pytest

import sigmaconv
from tests.exporters.book.screens import DESKTOP, database
from tests.web.webkit import RIGHT, webkit

GAMES = 90
# The answer comes from the browser's own hit test, and from no function of the book.
AT_MIDDLE = """
    const x = document.querySelector("main").getBoundingClientRect().left + 5;
    for (let y = innerHeight / 2; y > 0; y -= 4) {
        const section = document.elementFromPoint(x, y).closest("section");
        if (section) return "#" + section.id;
    }"""
NAMED = "return [location.hash, document.querySelector('.here')?.getAttribute('href')]"


class Chromium:
    def __init__(self, page):
        self.page, self.open = page, page.goto

    def run(self, script):
        return self.page.evaluate(f"() => {{{script}}}")

    def wheel(self, distance):
        self.page.mouse.move(300, 200)
        self.page.mouse.wheel(0, distance)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def press_right(self):
        self.page.keyboard.press("ArrowRight")


class Safari:
    def __init__(self, engine):
        self.engine, self.open, self.run = engine, engine.open, engine.run

    def wheel(self, distance):
        step = {"type": "scroll", "x": 300, "y": 200, "deltaX": 0, "deltaY": distance}
        # The driver takes a wheel's last distance off its next, so each step has a new wheel.
        wheel = {"type": "wheel", "id": str(uuid4()), "actions": [step]}
        self.engine._post("/actions", actions=[wheel])

    def resize(self, width, height):
        self.engine._post("/window/rect", width=width, height=height)

    def press_right(self):
        self.engine.key(RIGHT)


@pytest.fixture(scope="module", params=["chromium", "webkit"])
def engine(request, tmp_path_factory):
    if request.param == "webkit":
        with webkit(tmp_path_factory.mktemp("webkit")) as started:
            yield Safari(started)
    else:
        with request.getfixturevalue("browser").new_page() as page:
            yield Chromium(page)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "book.html"
    sigmaconv.write(sigmaconv.Collection(database(GAMES), title="Games"), path)
    return path.as_uri()


@pytest.fixture
def screen(engine):
    engine.open("about:blank")
    engine.resize(**DESKTOP)
    return engine


def settle(screen):
    """Waits until nothing has moved for longer than the book waits to change its address."""
    before, script = None, "return [scrollY, innerWidth, location.hash]"
    while (now := screen.run(script)) != before:
        before = now
        time.sleep(0.25)


def is_on_screen(screen, selector):
    box = screen.run(
        f"return document.querySelector('{selector}').getBoundingClientRect().toJSON()"
    )
    return box["top"] >= 0 and box["bottom"] <= screen.run("return innerHeight")


def test_after_a_wheel_step_address_mark_and_keys_have_the_game_at_the_middle(screen, address):
    screen.open(address)
    screen.press_right()  # A game that was played has no claim once the reader scrolls on.
    settle(screen)
    seen = set()
    for distance in 400, 300, 700, -200:
        screen.wheel(distance)
        settle(screen)
        seen.add(middle := screen.run(AT_MIDDLE))
        assert screen.run(NAMED) == [middle, middle]
    assert len(seen) > 2
    screen.press_right()
    assert screen.run(NAMED) == [f"{middle}-ply-1", middle]


@pytest.mark.parametrize(("start", "distance", "end"), [(2, -2000, 1), (GAMES - 2, 2000, GAMES)])
def test_at_the_books_ends_the_address_has_the_first_or_last(screen, address, start, distance, end):
    screen.open(f"{address}#game-{start}")
    settle(screen)
    screen.wheel(distance)
    settle(screen)
    assert screen.run(NAMED) == [f"#game-{end}"] * 2


def test_a_change_of_width_keeps_the_move_and_the_address(screen, address):
    screen.open(f"{address}#game-59-ply-21")
    settle(screen)
    for width, height in (640, 800), (800, 450), (1280, 800):
        screen.resize(width, height)
        settle(screen)
        assert screen.run("return innerWidth") == width
        assert screen.run(NAMED) == ["#game-59-ply-21", "#game-59"]
        assert is_on_screen(screen, "#game-59 [aria-current]")


def test_a_change_of_width_keeps_a_game_that_was_only_scrolled_to(screen, address):
    screen.open(f"{address}#game-59")
    settle(screen)
    screen.wheel(900)
    settle(screen)
    middle = screen.run(AT_MIDDLE)
    screen.resize(640, 800)
    settle(screen)
    assert screen.run(NAMED) == [middle, middle] != ["#game-59"] * 2
    assert screen.run(AT_MIDDLE) == middle
