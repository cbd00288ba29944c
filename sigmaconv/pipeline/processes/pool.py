"""Worker processes, each with a pipe of its own.

The standard library's pools share one pipe, and wait for ever if a worker ends in the middle of
a result. Here that is the end of its pipe, and tells which task it was doing.
"""

import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, Literal

from sigmaconv.pipeline.processes import signals

Pipe = Any  # Its class differs between systems.

# `spawn` is all that Windows has, and is safe beside a notebook's threads.
_CONTEXT = multiprocessing.get_context("spawn")


@dataclass
class Call:
    """A task that was submitted, and what became of it."""

    task: Callable[[], Any]
    outcome: Literal["returned", "raised", "died"] | None = None
    value: Any = None


class Pool:
    """Up to `size` workers, which start when there is work, and first call `prepare`.

    It has no thread, so a signal cannot catch it holding a lock. Tasks and results move only
    during `finish`.
    """

    def __init__(self, size: int, prepare: Callable[[], None]) -> None:
        self._size, self._prepare = size, prepare
        self._workers: dict[Pipe, BaseProcess] = {}
        self._running: dict[Pipe, Call] = {}
        self._queue: deque[Call] = deque()
        self._temporary = ""

    def submit(self, task: Callable[[], Any]) -> Call:
        self._queue.append(call := Call(task))
        return call

    def finish(self, call: Call) -> None:
        """Wait until `call` has an outcome, and keep every worker busy meanwhile."""
        self._hand_out()
        while self._running and (ready := wait(self._running, 0 if call.outcome else None)):
            for pipe in ready:
                self._receive(pipe)
            self._hand_out()

    def close(self) -> None:
        """End the workers at once, whatever they are doing, and remove their temporary files."""
        with signals.held():
            for pipe in list(self._workers):
                self._end(pipe)
            if self._temporary:
                shutil.rmtree(self._temporary, ignore_errors=True)

    def _hand_out(self) -> None:
        while len(self._workers) < min(self._size, len(self._running) + len(self._queue)):
            self._start()
        for pipe in self._workers:
            if self._queue and pipe not in self._running:
                self._running[pipe] = call = self._queue.popleft()
                with suppress(OSError):  # The worker has died, which `_receive` will find.
                    pipe.send(call.task)

    def _receive(self, pipe: Pipe) -> None:
        call = self._running.pop(pipe)
        try:
            call.outcome, call.value = pipe.recv()
        except (EOFError, OSError):
            call.outcome = "died"
            self._end(pipe)

    def _start(self) -> None:
        ours, theirs = _CONTEXT.Pipe()
        with signals.held(), _ctrl_c_blocked(), theirs:
            self._temporary = self._temporary or tempfile.mkdtemp(prefix="sigmaconv-")
            arguments = theirs, self._temporary, self._prepare
            worker = _CONTEXT.Process(target=_serve, args=arguments, daemon=True)
            worker.start()
            self._workers[ours] = worker

    def _end(self, pipe: Pipe) -> None:
        self._workers[pipe].kill()
        self._workers.pop(pipe).join()
        pipe.close()


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Block Ctrl-C. A worker inherits that, and so prints no traceback if it comes at its start."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Started later, it would lift the block.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Pipe, temporary: str, prepare: Callable[[], None]) -> None:
    """Do the tasks that come through `pipe`, in a worker."""
    _leave_ctrl_c_to_the_parent()
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    tempfile.tempdir = temporary
    prepare()
    with suppress(EOFError, OSError):  # The parent has gone.
        while True:
            pipe.send(_outcome(pipe.recv()))


def _outcome(task: Callable[[], Any]) -> tuple[str, Any]:
    try:
        return "returned", task()
    except Exception as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return "raised", error


def _leave_ctrl_c_to_the_parent() -> None:
    """Do nothing on Ctrl-C. If it were ignored, it would not end a program that the worker runs."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: None)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


def _end_with_the_parent() -> None:
    """Exit when the parent does: if that is killed, nobody else would stop a long task."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
