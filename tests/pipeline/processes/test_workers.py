import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pytest

from sigmaconv import SigmaError
from sigmaconv.pipeline.processes.workers import in_order

TASKS = [partial(abs, -1), partial(os._exit, 1), partial(abs, -3), partial(abs, -4)]


def die_once(mark):
    if not mark.exists():
        mark.touch()
        os._exit(1)
    return "done"


def test_a_task_that_ends_its_worker_costs_only_itself():
    assert list(in_order(TASKS, 2, if_fatal=lambda task: "died")) == [1, "died", 3, 4]


def test_without_a_remedy_a_dead_worker_is_an_error():
    with pytest.raises(SigmaError, match="ended unexpectedly"):
        list(in_order(TASKS, 2))


def test_a_task_whose_worker_died_by_chance_is_done_again(tmp_path):
    tasks = [partial(die_once, tmp_path / "mark"), partial(abs, -2)]
    assert list(in_order(tasks, 2, if_fatal=lambda task: "died")) == ["done", 2]


def test_an_error_of_a_task_is_raised_in_its_turn():
    results = in_order([partial(abs, -1), partial(int, "x")], 2)
    assert next(results) == 1
    with pytest.raises(ValueError, match="invalid literal"):
        next(results)


def test_the_temporary_files_of_a_worker_go_with_it():
    [folder] = in_order([tempfile.mkdtemp], 1)
    assert not Path(folder).exists()


def test_only_a_few_tasks_are_under_way():
    tasks = iter([partial(abs, n) for n in range(100)])
    results = in_order(tasks, 1, ahead=3)
    assert (next(results), len(list(tasks))) == (0, 97)
    results.close()


def test_workers_end_with_a_parent_that_is_killed():
    script = (
        "import functools, os, time;"
        "from sigmaconv.pipeline.processes.workers import in_order;"
        "results = in_order([os.getpid, functools.partial(time.sleep, 100)], 2);"
        "print(next(results), flush=True); time.sleep(100)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        # The workers share the pipe, so it ends only when they all have.
        assert parent.communicate(timeout=60)[0] == b""
