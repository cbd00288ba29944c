"""What the page's worker calls: a request in JSON goes to sigmaconv, and JSON comes back."""

import gc
import json
import os
import warnings
from dataclasses import asdict

from glue.drop import Item, Reading, Shown, open_drop
from glue.output import Part, Writing, book_part, download
from glue.survey import survey
from glue.words import Tell, failure
from sigmaconv import SigmaWarning
from sigmaconv.api.client import exporter_for


def prepare() -> None:
    """Load what the first book needs, while the user is still looking for their file."""
    exporter_for("html")
    warnings.simplefilter("ignore", SigmaWarning)  # The page tells of each loss itself.
    gc.freeze()


def answer(message: str, folder: str, tell: Tell) -> str:
    """Return the `result` of a request or, as `failure`, the sentences on why there is none.

    The user's files lie in `folder`.
    """
    request = json.loads(message)
    os.chdir(folder)  # So that paths start with the user's own names.
    try:
        items = tuple(Item(**each) for each in request["items"])
        drop = open_drop(items, Reading(**request["reading"]), tell)
        files = [drop.still_there(Shown(**each)) for each in request.get("files", ())]
        match request["action"]:
            case "survey":
                result = asdict(survey(drop, tell))
            case "read":
                result = {"html": book_part(drop, files[0], Part(**request["part"]))}
            case "download":
                writing, told = Writing(**request["writing"]), set(request["told"])
                result = asdict(download(drop, files, writing, told, tell))
    except Exception as error:  # Whatever one file does, the page goes on.
        return json.dumps({"failure": failure(error)})
    return json.dumps({"result": result})
