"""However the command is ended, it ends, says nothing, and leaves nothing behind.

To try more random moments than these few: `SIGNALS=50 pytest tests/cli/test_interruptions.py`.
"""

import os
import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.fixtures.games import TUTORIAL
from tests.fixtures.v5 import collection, note, record

if sys.platform != "linux":
    pytest.skip("watches processes through /proc", allow_module_level=True)

COMMAND = [sys.executable, "-m", "sigmaconv"]
ENDING = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
HANG_SECONDS = 60
GAMES_A_FILE, FILES = 250, 100


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Inputs with enough games for workers, whose results each fill a pipe several times over."""
    path = tmp_path_factory.mktemp("source") / "large"
    path.write_bytes(collection(*[record("A", note(1, "words " * 400))] * GAMES_A_FILE))
    return [path] * FILES


@contextmanager
def running(folder, *command, ignoring=None, **streams):
    """A process that leads a group, as in a shell, with `folder` as its own and its temporary."""

    def set_signals():
        for number in ENDING:
            signal.signal(number, signal.SIG_IGN if number == ignoring else signal.SIG_DFL)

    with subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder)},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=set_signals,
        **streams,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def converting(large, folder, **options):
    return running(folder, *COMMAND, *large, "-o", "out.pgn", "-q", "-j2", **options)


def ending(process, folder):
    """Its exit code, its words, and what is left. Workers share its pipe, so they have ended."""
    said = process.communicate(timeout=HANG_SECONDS)[1].decode()
    return process.returncode, said, [path.name for path in folder.iterdir()]


def until(condition):
    deadline = time.monotonic() + HANG_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def workers(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [int(pid) for pid in children if "spawn_main" in proc(pid, "cmdline")]


def proc(pid, name):
    return Path(f"/proc/{pid}/{name}").read_text()


def is_asleep(pid):
    return proc(pid, "stat").rpartition(")")[2].split()[0] == "S"


def stop_with_a_worker_sending(process, folder):
    """Stop the parent while a worker is at work, and wait until that worker's pipe is full."""
    until(lambda: any(part.stat().st_size for part in folder.glob(".*/.part")))
    while True:
        process.send_signal(signal.SIGSTOP)
        busy = [pid for pid in workers(process) if not is_asleep(pid)]
        if busy:
            until(lambda: all(is_asleep(busy[0]) for _ in range(500)))  # noqa: B023
            return busy[0]
        process.send_signal(signal.SIGCONT)
        time.sleep(0.005)


@pytest.mark.parametrize("number", ENDING, ids=lambda number: number.name)
def test_a_signal_while_a_worker_is_sending_ends_it(number, large, tmp_path):
    with converting(large, tmp_path) as process:
        stop_with_a_worker_sending(process, tmp_path)
        process.send_signal(number)
        process.send_signal(signal.SIGCONT)
        assert ending(process, tmp_path) == (128 + number, "", [])


def test_the_death_of_a_worker_that_is_sending_is_one_error(large, tmp_path):
    with converting(large, tmp_path) as process:
        os.kill(stop_with_a_worker_sending(process, tmp_path), signal.SIGKILL)
        process.send_signal(signal.SIGCONT)
        status, said, left = ending(process, tmp_path)
    [line] = said.splitlines()
    assert (status, line.startswith("error: a worker process ended"), left) == (1, True, [])


def test_ctrl_c_as_the_workers_start_prints_nothing(large, tmp_path):
    with converting(large, tmp_path) as process:
        worker = until(lambda: workers(process))[0]
        until(lambda: "_pickle" in proc(worker, "maps") or is_asleep(worker))
        os.kill(worker, signal.SIGINT)
        until(lambda: any(part.stat().st_size for part in tmp_path.glob(".*/.part")))
        os.killpg(process.pid, signal.SIGINT)
        assert ending(process, tmp_path) == (130, "", [])


@pytest.mark.parametrize("module", ["typing", "click", "chess", "construct"])
def test_ctrl_c_during_the_imports_prints_nothing(module, tmp_path):
    script = (
        "import runpy, signal, sys; sys.modules.pop('typing', None);"
        f"sys.addaudithook(lambda event, about: event == 'import' and about[0] == {module!r}"
        " and signal.raise_signal(signal.SIGINT));"
        "runpy.run_module('sigmaconv', run_name='__main__')"
    )
    with running(tmp_path, sys.executable, "-c", script, TUTORIAL, "-o", "out.pgn") as process:
        assert ending(process, tmp_path) == (130, "", [])


def test_a_signal_ends_it_though_nobody_reads_its_output(tmp_path):
    reader, writer = os.pipe()
    (source := tmp_path / "x").write_bytes(collection(*[record()] * 1000))
    with running(tmp_path, *COMMAND, source, stdout=writer) as process, os.fdopen(reader, "rb", 0):
        os.close(writer)
        os.read(reader, 1)
        until(lambda: all(is_asleep(process.pid) for _ in range(500)))
        process.terminate()
        assert ending(process, tmp_path) == (143, "", ["x"])


def test_under_nohup_a_hang_up_ends_nothing(large, tmp_path):
    with converting(large, tmp_path, ignoring=signal.SIGHUP) as process:
        until(lambda: workers(process))
        os.killpg(process.pid, signal.SIGHUP)
        assert ending(process, tmp_path) == (0, "", ["out.pgn"])


@pytest.mark.parametrize("seed", range(int(os.environ.get("SIGNALS", 3))))
def test_a_signal_at_any_moment_leaves_all_or_nothing(seed, large, tmp_path):
    chance, number = random.Random(seed), ENDING[seed % len(ENDING)]
    with converting(large, tmp_path) as process:
        until(lambda: any(tmp_path.iterdir()))
        time.sleep(chance.uniform(0, 1))
        chance.choice([os.kill, os.killpg])(process.pid, number)
        status, said, left = ending(process, tmp_path)
    if left == ["out.pgn"]:  # It was done first.
        assert (tmp_path / "out.pgn").read_bytes().count(b"[Event ") == GAMES_A_FILE * FILES
    else:
        assert (status, said, left) == (128 + number, "", [])
