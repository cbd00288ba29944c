"""Tasks of many items, in which an item that ends its process costs only itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from sigmaconv.model.problems import Problem, Progress, loss
from sigmaconv.pipeline.processes.workers import in_order

Item = TypeVar("Item")
Result = TypeVar("Result")

_DIED = loss("worker_died", "the process that read it ended unexpectedly, perhaps out of memory")


@dataclass(frozen=True)
class Task(ABC, Generic[Item, Result]):
    """Calling it, in whichever process, gives a result for each of its `items`."""

    items: Sequence[Item]

    @abstractmethod
    def __call__(self) -> list[Result]: ...

    @abstractmethod
    def failed(self, item: Item, problem: Problem) -> Result: ...

    def after_death(self) -> list[Result]:
        """Halve a task that ended its process, until the one item at fault is left."""
        if len(self.items) == 1:
            return [self.failed(self.items[0], _DIED)]
        half = len(self.items) // 2
        halves = [replace(self, items=some) for some in (self.items[:half], self.items[half:])]
        return list(results_of(halves, 2))


def results_of(
    tasks: Sequence[Task[Item, Result]], jobs: int, progress: Progress | None = None
) -> Iterator[Result]:
    """Yield the result for each item of `tasks`, in order."""
    results = (task() for task in tasks)
    if jobs > 1 and tasks:
        results = in_order(tasks, jobs, ahead=4, if_fatal=Task.after_death)
    done, total = 0, sum(len(task.items) for task in tasks)
    with closing(results):
        for of_task in results:
            yield from of_task
            done += len(of_task)
            if progress:
                progress(done, total)
