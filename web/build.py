"""Build the page that converts in a browser: one HTML file that holds all that it needs."""

import argparse
import base64
import gzip
import html
import io
import re
import runpy
import shutil
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from parts import ROOT, WEB, BuildError, Part, fetch, run

PAGE = WEB / "page"
THEME = ROOT / "sigmaconv" / "exporters" / "book" / "templates" / "theme.css"
EXAMPLE = ROOT / "samples" / "tutorial.gc5"
SCRIPTS = "dom converter choosing items status options scripts notes saving reader cards about main"
SOURCE = ("LICENSE", "README.md", "pyproject.toml", "samples", "sigmaconv", "web")
PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)

# In a wheel: tests, what compilers and type checkers read, and code for another processor.
_UNUSED = re.compile(r"/(tests|f2py|include)/|\.(pyi|pxd|pyx|a|c)$|linux-gnu\.so$|\.dist-info/|/$")
_LICENCE = re.compile(r"\.dist-info/(licenses/.*[^/]|LICENSE[^/]*)$")

File = tuple[str, bytes]
Files = Iterator[File]


def build() -> str:
    parts = fetch()
    [pyodide] = [part for part in parts if not part.is_wheel]
    wheels = [part for part in parts if part.is_wheel]
    payload = dict(_pyodide_files(pyodide))
    packages = [*_wheel_files(wheels), *_files_in(ROOT, "sigmaconv"), *_files_in(WEB, "glue")]
    stdlib, packages = _with_bytecode(payload, packages)
    payload |= {
        "python_stdlib.zip": _zip(stdlib),
        "packages.zip": _zip(packages),
        "source.zip": _zip(_files_in(ROOT, *SOURCE)),
        "worker.js": (PAGE / "worker.js").read_bytes(),
        EXAMPLE.name: EXAMPLE.read_bytes(),
    }
    fillings = {
        "version": runpy.run_path(str(ROOT / "sigmaconv" / "version.py"))["VERSION"],
        "style": _joined([THEME, PAGE / "page.css"]),
        "check": _joined([PAGE / "check.js"]),
        "script": _joined(PAGE / f"{name}.js" for name in SCRIPTS.split()),
        "licences": "\n".join(_licence(*each) for each in _licences(pyodide, wheels)),
        "payload": "\n".join(_embedded(*each) for each in payload.items()),
    }
    return re.sub(r"{{ (\w+) }}", lambda slot: fillings[slot[1]], _joined([PAGE / "page.html"]))


def _pyodide_files(pyodide: Part) -> Files:
    with tarfile.open(pyodide.path) as package:
        for name in PYODIDE_FILES:
            member = package.extractfile(f"package/{name}")
            assert member
            yield name, member.read()


def _wheel_files(wheels: Iterable[Part]) -> Files:
    for wheel in wheels:
        with zipfile.ZipFile(wheel.path) as archive:
            used = (name for name in archive.namelist() if not _UNUSED.search(name))
            yield from ((name, archive.read(name)) for name in used)


def _files_in(folder: Path, *names: str) -> Files:
    """Yield these files of the project, and all in these folders, with their paths in `folder`."""
    for name in names:
        for path in folder / name, *sorted((folder / name).rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                yield path.relative_to(folder).as_posix(), path.read_bytes()


def _with_bytecode(
    pyodide: Mapping[str, bytes], packages: Iterable[File]
) -> tuple[list[File], list[File]]:
    """Return the standard library and `packages`, with what a start needs compiled."""
    node = shutil.which("node")
    if not node:
        raise BuildError("Node.js is needed to compile the page's Python")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _write(folder / "pyodide", pyodide.items())
        # Under Node, Pyodide imports this for sockets, of which we open none.
        _write(folder, [("node_modules/ws/index.js", b""), (EXAMPLE.name, EXAMPLE.read_bytes())])
        _write(folder / "packages", packages)
        shutil.unpack_archive(folder / "pyodide" / "python_stdlib.zip", folder / "stdlib")
        run([node, str(WEB / "bytecode" / "run.mjs")], folder, "the page's Python does not run")
        return _read(folder / "stdlib"), _read(folder / "packages")


def _write(folder: Path, files: Iterable[File]) -> None:
    for name, data in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _read(folder: Path) -> list[File]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [(path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths]


def _licences(pyodide: Part, wheels: Iterable[Part]) -> Iterator[tuple[str, str]]:
    """A heading and a text for each part. Pyodide's package has none, so we keep those."""
    yield "sigmaconv", _joined([ROOT / "LICENSE"])
    yield f"Pyodide {pyodide.version}", _joined(sorted((WEB / "licences").iterdir()))
    for wheel in wheels:
        with zipfile.ZipFile(wheel.path) as archive:
            texts = [archive.read(name) for name in archive.namelist() if _LICENCE.search(name)]
        if not texts:
            raise BuildError(f"{wheel.file} holds no licence for the page to carry")
        yield f"{wheel.name} {wheel.version}", b"\n\n".join(texts).decode()


def _licence(heading: str, text: str) -> str:
    return f"<details><summary>{heading}</summary><pre>{html.escape(text)}</pre></details>"


def _embedded(name: str, data: bytes) -> str:
    packed = base64.b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()
    return f'<script type="application/gzip" data-name="{name}">{packed}</script>'


def _zip(files: Iterable[File]) -> bytes:
    """Not compressed, since the whole shrinks more than its files do one by one."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in files:
            archive.writestr(zipfile.ZipInfo(name), data)
    return stream.getvalue()


def _joined(paths: Iterable[Path]) -> str:
    return "\n".join(path.read_text("utf-8") for path in paths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "dist" / "sigmaconv.html")
    output = parser.parse_args().output
    try:
        page = build().encode()
    except BuildError as error:
        sys.exit(f"error: {error}")
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(page)
    print(f"Wrote {output} ({len(page) / 1e6:.1f} MB)")


if __name__ == "__main__":
    main()
