"""The page's pinned parts: fetching them with npm and pip, and checking them."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

WEB = Path(__file__).resolve().parent
ROOT = WEB.parent
CACHE = ROOT / "build" / "page-parts"

_ONLY_FOR_THE_COMMAND = ("click", "filelock")
_PIP_DOWNLOAD = [
    *(sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"),
    *("--only-binary=:all:", "--python-version=3.14"),
    *("--platform=pyemscripten_2026_0_wasm32", "--platform=manylinux2014_x86_64"),
]


class BuildError(Exception):
    """Why the page cannot be built, and what to do."""


class Part(NamedTuple):
    """A row of parts.toml: a wheel, or Pyodide's package from npm."""

    name: str
    version: str
    file: str
    sha256: str

    @property
    def path(self) -> Path:
        return CACHE / self.file

    @property
    def is_wheel(self) -> bool:
        return self.file.endswith(".whl")


def fetch() -> list[Part]:
    """Every part, checked and lying in the cache. Only those that are not there are downloaded."""
    parts = [Part(**row) for row in tomllib.loads((WEB / "parts.toml").read_text("utf-8"))["part"]]
    CACHE.mkdir(parents=True, exist_ok=True)
    for part in parts:
        if not part.path.exists():
            _download(part)
        found = hashlib.sha256(part.path.read_bytes()).hexdigest()
        if found != part.sha256:
            raise BuildError(
                f"{part.path} has the SHA-256 {found}, but parts.toml pins {part.sha256}; "
                "delete the file to download it again"
            )
    _check_nothing_is_missing([part for part in parts if part.is_wheel])
    return parts


def _download(part: Part) -> None:
    # Into a folder of its own, so that the cache never holds half a file.
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        if part.is_wheel:
            command = [*_PIP_DOWNLOAD, "--no-deps", f"{part.name}=={part.version}"]
        elif npm := shutil.which("npm"):
            command = [npm, "pack", f"{part.name}@{part.version}"]
        else:
            raise BuildError(f"npm is needed to download {part.name}; it comes with Node.js")
        run(command, folder, f"{part.name} {part.version} could not be downloaded")
        if not Path(folder, part.file).exists():
            found = ", ".join(path.name for path in Path(folder).iterdir())
            raise BuildError(f"parts.toml pins {part.file}, but the download gave {found}")
        Path(folder, part.file).replace(part.path)


def _check_nothing_is_missing(wheels: Sequence[Part]) -> None:
    """Let pip resolve the package's dependencies, and theirs, with nothing but these wheels."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needed = [
        each for each in project["dependencies"] if not each.startswith(_ONLY_FOR_THE_COMMAND)
    ]
    with tempfile.TemporaryDirectory() as folder:
        run(
            [*_PIP_DOWNLOAD, "--no-index", *(str(wheel.path) for wheel in wheels), *needed],
            folder,
            "sigmaconv needs a package that is not pinned; add it to web/parts.toml",
        )


def run(command: Sequence[str], folder: str | Path, if_it_fails: str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise BuildError(f"{if_it_fails}\n{done.stderr.strip()}")
