"""Work shared among processes, with the results in order, and few of them held at a time."""

import gc
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from itertools import islice
from typing import Any, TypeVar

from sigmaconv.model.errors import SigmaError

Result = TypeVar("Result")

_DIED = (
    "a worker process ended unexpectedly; try one job, and in a script, "
    "put the call under `if __name__ == '__main__':`"
)


def in_order(
    tasks: Iterable[Callable[[], Result]],
    jobs: int,
    *,
    ahead: int = 2,
    if_fatal: Callable[[Any], Result] | None = None,
) -> Generator[Result, None, None]:
    """The results of picklable `tasks`, with at most `ahead` for each worker under way.

    A task that ends its worker raises `SigmaError`. With `if_fatal` it is tried once more, alone,
    and if it ends that worker too, it gets its result from `if_fatal`.
    """
    from sigmaconv.pipeline.processes.pool import Pool  # `multiprocessing` is slow to import.

    remaining = iter(tasks)
    with closing(Pool(jobs, prepare=relax_garbage_collector)) as pool:
        pending = deque(map(pool.submit, islice(remaining, ahead * jobs)))
        while pending:
            pool.finish(call := pending.popleft())
            if call.outcome == "died" and if_fatal:
                for other in pending:  # One of them may have taken the memory.
                    pool.finish(other)
                pool.finish(call := pool.submit(call.task))
            if call.outcome == "returned":
                yield call.value
            elif call.outcome == "raised":
                raise call.value
            elif if_fatal:
                yield if_fatal(call.task)
            else:
                raise SigmaError(_DIED)
            pending += map(pool.submit, islice(remaining, 1))


def relax_garbage_collector() -> None:
    """Collect seldom, in a process that is ours: games form no cycles, yet each pass visits all."""
    gc.freeze()  # Nor need it go through all the modules, now or on the way out.
    gc.set_threshold(10_000)  # No higher: `construct` leaves 30 KB in cycles for each header.
