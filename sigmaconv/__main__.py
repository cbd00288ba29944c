"""The process of the command: what must come before its imports, and after its end."""

import os
import signal
import sys


def main() -> None:
    # Outside a command's work there is nothing to clean up, and no use for a traceback.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda number, frame: os._exit(128 + number))

    from sigmaconv.pipeline.workers import relax_garbage_collector

    relax_garbage_collector()

    from sigmaconv import cli

    try:
        cli.main(prog_name="sigmaconv")
    except SystemExit as end:
        if end.code:
            _drop_unwritten_output()
        raise


def _drop_unwritten_output() -> None:
    """Python flushes on its way out, and would wait for a stalled pipe or report a closed one."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in filter(None, [sys.stdout, sys.stderr]):
        os.dup2(nowhere, stream.fileno())


if __name__ == "__main__":
    main()
