"""The signals that ask a process to end, and the steps that they must not cut in two."""

import signal
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

ENDING = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]

_CLEAN_UP_SECONDS = 2


@contextmanager
def as_exits() -> Iterator[None]:
    """Turn each ending signal into `SystemExit`, with the code that a shell gives it.

    So every `with` and `finally` cleans up. A signal that is ignored, as under `nohup`, stays so.
    """
    cleaning_up_until = 0.0

    def end(number: int) -> None:
        nonlocal cleaning_up_until
        # Signals often come in pairs: from `timeout`, a closed terminal or an impatient finger.
        if time.monotonic() > cleaning_up_until:
            cleaning_up_until = time.monotonic() + _CLEAN_UP_SECONDS
            raise SystemExit(128 + number)

    with _handled((each for each in ENDING if signal.getsignal(each) != signal.SIG_IGN), end):
        yield


@contextmanager
def held() -> Iterator[None]:
    """Put off Ctrl-C, and any other ending signal that Python handles, until the block is done."""
    arrived: list[int] = []
    handled = [each for each in ENDING if callable(signal.getsignal(each))]
    try:
        with _handled(handled, arrived.append):
            yield
    finally:
        if arrived:
            signal.raise_signal(arrived[0])


@contextmanager
def _handled(numbers: Iterable[int], handler: Callable[[int], None]) -> Iterator[None]:
    with ExitStack() as stack:
        with suppress(ValueError):  # Only the main thread gets signals, or may handle them.
            for number in numbers:
                before = signal.signal(number, lambda number, frame: handler(number))
                stack.callback(signal.signal, number, before or signal.SIG_DFL)
        yield
