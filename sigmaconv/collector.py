"""Python's garbage collector, tuned in the processes that are ours: the command and its workers."""

import gc


def relax() -> None:
    """Games form no cycles, yet the collector would go through each batch again and again."""
    gc.freeze()  # Nor need it go through all the modules, now or on the way out.
    gc.set_threshold(100_000)
