"""Worker processes that keep the order, hold little, and end with their parent."""

from __future__ import annotations

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from sigmaconv.model.errors import SigmaError

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Result = TypeVar("Result")
Task = Callable[[], Result]

_DIED = (
    "a worker process ended unexpectedly; try one job, and in a script, "
    "put the call under `if __name__ == '__main__':`"
)


def in_order(
    tasks: Iterable[Task[Result]],
    jobs: int,
    *,
    ahead: int = 2,
    if_fatal: Callable[[Any], Result] | None = None,
) -> Generator[Result, None, None]:
    """The results of picklable `tasks`, with at most `ahead` for each worker under way.

    A task that ends its worker raises `SigmaError`, or gets its result from `if_fatal`.
    """
    from concurrent.futures import BrokenExecutor  # Slow to import, as is `multiprocessing`.

    remaining = iter(tasks)
    pending: deque[tuple[Task[Result], Future[Result] | None]] = deque()
    while True:
        try:
            with _pool(jobs) as pool:
                for task in remaining:
                    pending.append((task, None))
                    pending[-1] = task, pool.submit(task)
                    if len(pending) >= ahead * jobs:
                        yield _oldest(pending)
                while pending:
                    yield _oldest(pending)
                return
        except BrokenExecutor:
            if if_fatal is None:
                raise SigmaError(_DIED) from None
        yield from _one_by_one(pending, if_fatal)


def _oldest(pending: deque[tuple[Task[Result], Future[Result] | None]]) -> Result:
    future = pending[0][1]
    assert future
    result = future.result()
    pending.popleft()
    return result


def _one_by_one(
    pending: deque[tuple[Task[Result], Future[Result] | None]],
    if_fatal: Callable[[Task[Result]], Result],
) -> Iterator[Result]:
    """One death breaks the pool. Alone, each unfinished task shows whether it was the cause."""
    from concurrent.futures import BrokenExecutor

    while pending:
        try:
            with _pool(1) as pool:
                while pending:
                    task, future = pending[0]
                    if not future or not future.done() or future.cancelled() or future.exception():
                        pending[0] = task, pool.submit(task)
                    yield _oldest(pending)
        except BrokenExecutor:
            yield if_fatal(pending.popleft()[0])


@contextmanager
def _pool(jobs: int) -> Iterator[ProcessPoolExecutor]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # `spawn` is all that Windows has, and is safe beside a notebook's threads.
    context = multiprocessing.get_context("spawn")
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, context, initializer=_start_worker)
    try:
        yield pool
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def relax_garbage_collector() -> None:
    """Collect seldom, in a process that is ours: games form no cycles, yet each pass visits all."""
    gc.freeze()  # Nor need it go through all the modules, now or on the way out.
    gc.set_threshold(100_000)


def _start_worker() -> None:
    """Ctrl-C is the parent's to handle; and if the parent is killed, nobody else would end us."""
    import multiprocessing

    relax_garbage_collector()
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait_and_end() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=wait_and_end, daemon=True).start()
