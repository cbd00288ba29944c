"""Imports point one way, as docs/architecture.md says."""

import re

from tests.corpus import ROOT

LAYERS = """
    __main__
    cli
    __init__
    migration
    api summary
    loading protection
    collection finding
    mangled
    detection export
    openings
    origins
    readers exporters containers
    writer selection tables
    schemas moves
    model jsontext parallel spelling
    problems macfile dates
    collector errors wording version
"""
DEPTH = {name: depth for depth, line in enumerate(LAYERS.split("\n")) for name in line.split()}
IMPORT = re.compile(r"^ *from sigmaconv(?:\.(\w+)| import ([\w, ]+))", re.MULTILINE)


def test_each_layer_imports_only_from_those_below():
    upward = []
    for path in (ROOT / "sigmaconv").rglob("*.py"):
        own = path.relative_to(ROOT).parts[1].removesuffix(".py")
        for module, names in IMPORT.findall(path.read_text(encoding="utf-8")):
            for other in {module} if module else set(names.replace(",", " ").split()):
                if other != own and DEPTH[other] <= DEPTH[own]:
                    upward.append((path.name, other))
    assert upward == []
