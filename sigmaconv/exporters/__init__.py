"""The output formats, behind one table: model in, text out."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from sigmaconv.exporters.base import Exporter
from sigmaconv.model.errors import OptionError, SigmaError

# Named, not imported, so that a conversion loads only the format that it writes.
FORMATS = {
    "pgn": ("pgn.games", "PgnExporter"),
    "json": ("json", "JsonExporter"),
    "jsonl": ("json", "JsonLinesExporter"),
    "md": ("book.markdown", "MarkdownExporter"),
    "html": ("book.html", "HtmlExporter"),
    "pdf": ("pdf.exporter", "PdfExporter"),
    "gc5": ("gc5", "Gc5Exporter"),
    "polyglot": ("polyglot", "PolyglotExporter"),
}
GAME_FORMATS = tuple(format for format in FORMATS if format != "polyglot")
LIBRARY_FORMATS = ("pgn", "json", "polyglot")
BINARY_FORMATS = ("pdf", "gc5", "polyglot")
_OTHER_SPELLINGS = {"markdown": "md", "htm": "html", "ndjson": "jsonl", "bin": "polyglot"}
_EPUB_RECIPE = (
    "an e-book takes two steps: convert with `-o book.md`, then run "
    "`pandoc -f gfm --shift-heading-level-by=-1 -M author=NAME book.md -o book.epub` "
    '(from pandoc.org); see "An e-book" in docs/books.md'
)


def format_named(name: str) -> str:
    """The format that a name or an extension stands for."""
    key = name.lower().removeprefix(".")
    key = _OTHER_SPELLINGS.get(key, key)
    if key == "epub":
        raise OptionError(_EPUB_RECIPE)
    if key not in FORMATS:
        raise OptionError(f"{name!r} is not a format; choose from {', '.join(FORMATS)}")
    return key


def extension_of(format: str) -> str:
    """Return a format's extension, without its dot."""
    return "bin" if format == "polyglot" else format


def exporter_for(format: str) -> type[Exporter[Any]]:
    """Return the class that writes `format`. Raises `SigmaError` if its extra is not installed."""
    if format == "pdf" and not find_spec("typst"):
        raise SigmaError('PDF needs the typesetter Typst; install it: pip install "sigmaconv[pdf]"')
    module, name = FORMATS[format]
    exporter: type[Exporter[Any]] = getattr(import_module(f"{__name__}.{module}"), name)
    return exporter
