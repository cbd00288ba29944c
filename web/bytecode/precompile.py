"""Compile the modules that a first visit imports, so that the page need not at every start.

Bytecode suits only the Python that made it, so this runs in Pyodide. That of all modules would
make the page much larger.
"""

import importlib
import json
import py_compile
import sys
from importlib.util import cache_from_source
from pathlib import Path

BUILD = Path("/build")
PACKAGES, STDLIB = BUILD / "packages", BUILD / "stdlib"
OURS = PACKAGES / "sigmaconv", PACKAGES / "glue"


def visit() -> None:
    """Look into the example, read it and download it, as the page would."""
    sys.path.append(str(PACKAGES))
    glue = importlib.import_module("glue")
    glue.prepare()

    def ask(**request: object) -> str:
        items = [{"id": 1, "name": "tutorial.gc5"}]
        reading = {"include_deleted": False, "scripts": {}, "removed": []}
        message = json.dumps({"items": items, "reading": reading, **request})
        reply = json.loads(glue.answer(message, str(BUILD), lambda text, share: None))
        return json.dumps(reply.get("result") or sys.exit(reply["failure"]))

    [card] = json.loads(ask(action="survey"))["cards"]
    writing = {"target": "pgn", "unique": False, "by_date": False, "variations": False}
    ask(action="read", files=card["files"], part=card["parts"][0])
    ask(action="download", files=card["files"], writing=writing, told=[])


def compile_imported() -> None:
    """Bytecode takes the place of the source, to save room; but a wheel stays as published."""
    [stdlib_zip] = (Path(each) for each in sys.path if each.endswith(".zip"))
    files = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
    for path in (Path(each) for each in sorted(files) if each.endswith(".py")):
        if path.is_relative_to(stdlib_zip):
            _replace(STDLIB / path.relative_to(stdlib_zip))
        elif any(map(path.is_relative_to, OURS)):
            _replace(path)
        else:
            _compile(path, cache_from_source(path))


def _replace(source: Path) -> None:
    _compile(source, f"{source}c")
    source.unlink()


def _compile(source: Path, target: str) -> None:
    # The page's files get new dates at every start, and never change.
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(str(source), target, doraise=True, invalidation_mode=mode)


if __name__ == "__main__":
    visit()
    compile_imported()
