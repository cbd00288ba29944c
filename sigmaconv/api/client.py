"""What the page needs beyond the public names. Unlike those, these may change in any release."""

from sigmaconv.advice import Tally, explain, tally
from sigmaconv.exporters import exporter_for
from sigmaconv.exporters.options import OutputOptions
from sigmaconv.formats.foreign import is_pgn
from sigmaconv.migration.names import safe
from sigmaconv.migration.survey import unexpected
from sigmaconv.model.codes import Code
from sigmaconv.model.formats import without_extension
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import FileProblem, Progress, losses, with_code
from sigmaconv.model.text import counted, printable
from sigmaconv.pipeline.finding.find import findings_in
from sigmaconv.pipeline.finding.inputs import without_sidecars

__all__ = [
    "Code",
    "FileProblem",
    "MacFile",
    "OutputOptions",
    "Progress",
    "Tally",
    "counted",
    "explain",
    "exporter_for",
    "findings_in",
    "is_pgn",
    "losses",
    "printable",
    "safe",
    "tally",
    "unexpected",
    "with_code",
    "without_extension",
    "without_sidecars",
]
