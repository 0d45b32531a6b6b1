"""The notebooks run from an empty folder, and show pictures or tables."""

import pathlib

import nbclient
import nbformat
import pytest

FOLDER = pathlib.Path(__file__).parents[3] / "bindings" / "python" / "notebooks"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs(path, tmp_path, monkeypatch):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "store notebooks without outputs"
    monkeypatch.delenv("MPLBACKEND")  # the kernel then draws inline
    client = nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}})
    outputs = [output for cell in client.execute().cells for output in cell.get("outputs", ())]
    assert sum(bool({"image/png", "text/html"} & output.get("data", {}).keys()) for output in outputs) >= 3
    assert not [output.text for output in outputs if "Warning" in output.get("text", "")]
    assert not list(tmp_path.iterdir())
