"""The sample notebook runs, shows what it promises, and leaves nothing behind."""

import json
import shutil

from tests.corpus import ROOT, absent

TOUR = ROOT / "samples" / "tour.ipynb"


def test_the_tour_runs_and_writes_nothing_beside_itself(tmp_path):
    try:
        import nbclient
        import nbformat
    except ImportError:
        absent("the package nbclient")
    shutil.copy(TOUR.with_name("tutorial.gc5"), tmp_path)
    notebook = nbformat.read(TOUR, as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}) for output in outputs]
    html = "".join(data.get("text/html", "") for data in shown)
    assert "A First Book of Chess" in html
    assert "data:image/svg+xml" in html
    assert "<table" in html
    assert any("image/png" in data for data in shown)
    assert [path.name for path in tmp_path.iterdir()] == ["tutorial.gc5"]


def test_the_tour_is_stored_without_outputs():
    cells = json.loads(TOUR.read_text(encoding="utf-8"))["cells"]
    assert not any(cell.get("outputs") for cell in cells)
