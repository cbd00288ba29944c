"""What the page's worker calls: a request in JSON goes to sigmaconv, and JSON comes back."""

import gc
import json
import warnings
from collections.abc import Callable
from dataclasses import asdict

from glue.drop import Choices, open_drop
from glue.output import book_part, download
from glue.survey import survey
from glue.words import failure
from sigmaconv import SigmaWarning
from sigmaconv.api.client import exporter_for


def prepare() -> None:
    """Load what the first book needs, while the user is still looking for their file."""
    exporter_for("html")
    warnings.simplefilter("ignore", SigmaWarning)  # The page tells of each loss itself.
    gc.freeze()


def answer(message: str, progress: Callable[[int, int], None]) -> str:
    """The `result` of a request or, as `failure`, the sentences that say why there is none."""
    request = json.loads(message)
    choices = Choices(**request["choices"])
    try:
        drop = open_drop(request["folder"], choices.include_deleted)
        match request["action"]:
            case "survey":
                result = asdict(survey(drop, choices, progress))
            case "read":
                result = asdict(book_part(drop.files[request["file"]], request["part"], choices))
            case "download":
                files = [drop.files[index] for index in request["files"]]
                told = set(request["told"])
                result = asdict(download(files, request["target"], choices, told, progress))
    except Exception as error:  # Whatever one file does, the page goes on.
        return json.dumps({"failure": failure(error)})
    return json.dumps({"result": result})
