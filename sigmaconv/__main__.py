"""The command's entry point: what must come before its slow imports."""

import os
import signal


def main() -> None:
    # Outside a command's work there is nothing to clean up, and no use for a traceback.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda number, frame: os._exit(128 + number))

    from sigmaconv.pipeline.processes.workers import relax_garbage_collector

    relax_garbage_collector()

    from sigmaconv import cli

    cli.main(prog_name="sigmaconv")


if __name__ == "__main__":
    main()
