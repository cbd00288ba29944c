"""An atheris target for the readers: any bytes may be refused, but only with a `SigmaError`.

pip install atheris
python tests/fuzz/readers.py NEW_INPUTS_FOLDER samples -max_total_time=600 -max_len=8192 -timeout=20
"""

import io
import sys
import warnings

import atheris

with atheris.instrument_imports(include=["sigmaconv"]):
    import sigmaconv
    import sigmaconv.exporters.json
    import sigmaconv.exporters.pgn


def convert(data: bytes) -> None:
    stream = io.BytesIO()
    try:
        report = sigmaconv.convert(data, stream, "json", include_deleted=True)
    except sigmaconv.SigmaError:
        return
    # What we wrote we must be able to read, and to turn into PGN.
    read = sigmaconv.read_library if report.positions else sigmaconv.read
    sigmaconv.dumps(read(stream.getvalue()), "pgn")


if __name__ == "__main__":
    warnings.simplefilter("ignore", sigmaconv.SigmaWarning)
    atheris.Setup(sys.argv, convert)
    atheris.Fuzz()
