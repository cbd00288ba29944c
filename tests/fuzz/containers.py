"""Fuzz the wrappers, archives and disk images that sigmaconv parses itself.

    pip install atheris
    python -m tests.fuzz.containers CORPUS_FOLDER -max_total_time=600 -max_len=80000 -timeout=5

The folder is first given a small file of each kind. Whatever the bytes, a walk must end, raise
nothing, and give a reason for all that it leaves unopened.
"""

import bz2
import gzip
import lzma
import os
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["sigmaconv"]):
    from importlib import import_module

    from sigmaconv.containers import Walker, kinds, limits
    from sigmaconv.model.macfile import MacFile
    from sigmaconv.model.problems import losses

    for kind in (*kinds.CERTAIN, *kinds.LIKELY):
        if kind.module:
            import_module(f"sigmaconv.containers.{kind.module}")


def walk_all(data: bytes) -> None:
    for entry in Walker(lambda file: None, free_space=True).walk(MacFile("input", data)):
        assert entry.role != "unopened" or losses(entry.problems)
        assert all(entry.path)


def seeds() -> list[bytes]:
    from tests.fixtures import containers as build
    from tests.fixtures import disks, hfsplus, packers

    file = build.mac_file(data=b"data", rsrc=b"rsrc")
    link = hfsplus.Item(MacFile("Link", b"", type="hlnk", creator="hfs+"))
    volume, wrapped = hfsplus.volume(file, link), build.macbinary(file)
    mail = packers.mail(file)
    maps = build.partitioned, disks.guid_disk, disks.mbr_disk, disks.old_apple_disk
    return [
        *(wrapped, build.binhex(file), build.applesingle(file), build.zip_of({"a": wrapped})),
        *(build.tar_of({"a": wrapped}), build.compact_pro(file), build.stuffit(file)),
        *(pack(wrapped) for pack in (gzip.compress, bz2.compress, lzma.compress)),
        *(volume, hfsplus.wrapped(volume), build.raw_cd(volume), build.hfs(file)[:60_000]),
        *(table(volume) for table in maps),
        *(disks.dmg(volume, codec, xml=False) for codec in disks.CODECS),
        *(disks.dmg(volume), mail, packers.mailbox(mail, mail), packers.uuencode("a", wrapped)),
        *(b"MZ" + packers.rar({"a": b"a"}), b'FILE "a.bin" BINARY\nTRACK 01 MODE1/2352'),
    ]


if __name__ == "__main__":
    os.environ["PATH"] = ""  # unar is not ours to fuzz.
    limits.MAX_UNPACKED = 4 << 20
    for number, seed in enumerate(seeds()):
        Path(sys.argv[1], f"seed-{number}").write_bytes(seed)
    atheris.Setup(sys.argv, walk_all)
    atheris.Fuzz()
