import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import Game
from sigmaconv.pipeline.processes import signals


def test_a_signal_between_two_parts_waits_until_all_are_in_place(tmp_path, monkeypatch):
    def replace(path, target, real=Path.replace):
        real(path, target)
        if target.parent == tmp_path:
            signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(SystemExit, match="143"), signals.as_exits():
        sigmaconv.write([Game()] * 2, tmp_path / "x.pgn", split=1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["x-01.pgn", "x-02.pgn"]


def test_a_second_signal_does_not_cut_the_clean_up_short():
    cleaned_up = False
    with pytest.raises(SystemExit, match="143"), signals.as_exits():
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            signal.raise_signal(signal.SIGTERM)
            cleaned_up = True
    assert cleaned_up


def test_a_programs_own_handlers_are_put_back(tmp_path):
    before = [signal.getsignal(number) for number in signals.ENDING]
    with signals.as_exits():
        sigmaconv.write(Game(), tmp_path / "x.pgn")
    assert [signal.getsignal(number) for number in signals.ENDING] == before


def test_a_thread_can_write_too(tmp_path):
    with ThreadPoolExecutor() as threads:
        assert threads.submit(sigmaconv.write, Game(), tmp_path / "x.pgn").result().games == 1
