"""Fuzz the wrappers, archives and disk images that sigmaconv parses itself.

    pip install atheris
    python tests/fuzz/containers.py CORPUS_FOLDER -max_total_time=300 -max_len=70000 -timeout=5

Fill the folder with small wrapped files first. Whatever the bytes, a walk must end, raise
nothing, and give a reason for all that it leaves unopened.
"""

import os
import sys

import atheris

with atheris.instrument_imports(include=["sigmaconv"]):
    from importlib import import_module

    from sigmaconv.containers import kinds, limits, walk
    from sigmaconv.model.macfile import MacFile
    from sigmaconv.model.problems import losses

    for kind in (*kinds.CERTAIN, *kinds.LIKELY):
        if kind.module:
            import_module(f"sigmaconv.containers.{kind.module}")


def walk_all(data: bytes) -> None:
    for entry in walk(MacFile("input", data), claimed=lambda file: False, free_space=True):
        assert entry.role != "unopened" or losses(entry.problems)
        assert all(entry.path)


if __name__ == "__main__":
    os.environ["PATH"] = ""  # unar is not ours to fuzz.
    limits.MAX_UNPACKED = 4 << 20
    atheris.Setup(sys.argv, walk_all)
    atheris.Fuzz()
