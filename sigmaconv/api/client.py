"""What the page needs beyond the public names. Unlike those, these may change in any release."""

# Each import is for the page.
# mypy: implicit-reexport
# ruff: noqa: F401

from sigmaconv.advice import Tally, advise, tally
from sigmaconv.api.reading import by_catalogue
from sigmaconv.exporters import exporter_for
from sigmaconv.exporters.options import OutputOptions
from sigmaconv.formats.foreign import describe, is_pgn
from sigmaconv.migration.names import safe
from sigmaconv.model.codes import Code
from sigmaconv.model.formats import without_extension
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Progress, loss, losses, seen_from, with_code, without_code
from sigmaconv.model.telling import lines_on
from sigmaconv.model.text import counted, printable
from sigmaconv.pipeline.finding.copies import CopyGroup, copy_groups, without_damaged_copies
from sigmaconv.pipeline.finding.find import findings_in
from sigmaconv.pipeline.finding.inputs import without_sidecars
from sigmaconv.pipeline.finding.scripts import Scripts
from sigmaconv.pipeline.finding.summary import summarise
from sigmaconv.pipeline.picking.repeats import Repeats, fingerprints
