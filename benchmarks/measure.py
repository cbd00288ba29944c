"""Timing whole commands, and printing each figure beside its target."""

import resource
import shutil
import subprocess
import sys
import time
from statistics import median
from typing import NamedTuple

ROUNDS = 3
SIGMACONV = [sys.executable, "-m", "sigmaconv"]
TIME = shutil.which("time") or sys.exit("The benchmarks need GNU time.")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    status: int


def run(*command: object, memory_cap: int | None = None) -> Run:
    def cap() -> None:
        if memory_cap:
            resource.setrlimit(resource.RLIMIT_AS, (memory_cap, memory_cap))

    # A child's own peak starts from its parent's size, so a small program must stand between.
    timed = [TIME, "-f", "%M", *map(str, command)]
    start = time.perf_counter()
    done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=cap)
    if b"Traceback" in done.stderr or b"out of memory" in done.stderr:
        sys.exit(done.stderr.decode())
    return Run(time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024, done.returncode)


def python(code: str) -> list[str]:
    return [sys.executable, "-c", f"import sigmaconv; {code}"]


def in_turns(commands: dict[str, list[str]], rounds: int = ROUNDS) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            done = run(*command)
            assert done.status in (0, 3), name
            times[name].append(done.seconds)
    for name, seconds in times.items():
        show(name, f"{median(seconds):.2f} s", f"{min(seconds):.2f} to {max(seconds):.2f}")
    return times


def ratio(name: str, above: list[float], below: list[float], target: str) -> None:
    show(name, f"{median(a / b for a, b in zip(above, below, strict=True)):.2f}", target)


def show(name: str, figure: str, remark: str = "") -> None:
    print(f"  {name:<52}{figure:>20}   {remark}", flush=True)
