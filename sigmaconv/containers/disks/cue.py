"""The cue sheet of a CD image, which holds nothing but the way to its sectors."""

import re

from sigmaconv.containers.fields import decode_name
from sigmaconv.containers.limits import Budget
from sigmaconv.containers.members import Listing
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import warning

DATA_TRACK = re.compile(rb'FILE +"?([^"\r\n]{1,255})"? +BINARY\s+TRACK +\d+ +MODE')


def unpack(file: MacFile, budget: Budget) -> Listing | None:
    if not (track := DATA_TRACK.search(file.data[:4096])):
        return None
    cause = f"is only the cue sheet of a CD; its files are in {decode_name(track[1])}"
    return Listing(problems=[warning("cue_sheet", f"{cause}, so convert that")])
