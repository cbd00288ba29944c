"""The templates, which escape everything that they are not told is markup."""

from collections.abc import Callable

from jinja2 import Environment, PackageLoader, StrictUndefined

from sigmaconv.exporters.book import boards
from sigmaconv.model.text import counted, folded

TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
TEMPLATES.globals.update(boards=boards, counted=counted, folded=folded)


def macro(name: str) -> Callable[..., str]:
    """Return the macro in the template of the same name. A call costs less than a rendering."""
    found: Callable[..., str] = getattr(TEMPLATES.get_template(f"{name}.html").module, name)
    return found
