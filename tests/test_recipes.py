"""The recipes for other tools in docs/library.md, on data large enough to show their traps."""

import re

import pytest

import sigmaconv
from sigmaconv import Game, Move
from tests.corpus import ROOT, absent


@pytest.fixture
def recipe(tmp_path, monkeypatch):
    """Its code, in a folder whose games have ratings and comments only past DuckDB's sample."""
    try:
        import duckdb  # noqa: F401
        import polars  # noqa: F401
    except ImportError:
        absent("the packages duckdb and polars")
    monkeypatch.chdir(tmp_path)
    plain = sigmaconv.dumps(Game(moves=(Move("e2e4"),)), "jsonl")
    rated = sigmaconv.dumps(Game(white_elo=2700, moves=(Move("e2e4", comment="Best."),)), "jsonl")
    (tmp_path / "games.jsonl").write_text(plain * 50_000 + rated * 3)
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    return re.search(r"```python\n(import duckdb.*?)```", page, re.DOTALL)[1]


def results(code):
    names = {}
    exec(code, names)
    return names["games"], names["ratings"].fetchall()[0]


def test_polars_and_duckdb_see_what_only_the_last_games_have(recipe):
    games, ratings = results(recipe)
    assert (games["white_elo"].count(), games["moves"][-1][0]["comment"]) == (3, "Best.")
    assert ratings == (3, 2700)


def test_the_data_shows_duckdbs_trap(recipe):
    careless = recipe.replace(", sample_size=-1", "").replace(", avg(white_elo)", "")
    assert results(careless)[1] == (0,)
