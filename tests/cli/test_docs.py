"""The tutorial and the notebook run as they are written, the tutorial at a smaller size."""

import json
import re
import runpy
import shlex
import shutil
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from g2p.phonology.rules import Rule
from g2p.runs.config import Config

ROOT = Path(__file__).parents[2]
CHEAPER = {
    "train": ["train.shards=1", "train.snapshots=3", "train.attention_images=false"],
    "analyze": ["--frames=180", "--resamples=100"],
}


def test_the_tutorial(nunchi):
    shutil.copytree(ROOT / "docs/examples", "docs/examples")
    text = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8").partition("## Real ")[0]
    for program, *args in map(shlex.split, re.findall(r"^    ((?:nunchi|python) .*)", text, re.M)):
        if program == "python":
            runpy.run_path(args[0])
        else:
            status, _, errors = nunchi(*args, *CHEAPER.get(args[0], ()))
            assert status == 0, errors
    summary, harmony = (
        json.loads(path.read_text(encoding="utf-8"))
        for path in sorted(Path("reports").glob("*/summary.json"))
    )
    assert summary["behaviour"]["trigger_rate"] > 0.95
    assert summary["behaviour"]["control_rate"] < 0.05
    assert summary["routes"]["encoder_all"] > 0.9  # The end of the word lies ahead of the decoder.
    assert harmony["behaviour"]["free_rate_difference"] > 0.95
    assert harmony["routes"]["encoder_trigger"] > 0.95
    across = {row["segment"]: row["verdict"] for row in harmony["interveners"]}
    assert across == dict.fromkeys("aeou", "blocks") | {"i": "transparent"}
    assert [row["distance"] for row in harmony["distance"]][:4] == [1, 2, 3, 4]
    assert harmony["distance_attention"][0]["verdict"] == "decides"


def test_the_notebook(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "docs/examples/tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=240).execute()
    shown = {
        kind
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        for kind in output.get("data", {})
    }
    assert {"image/png", "text/html"} <= shown


def test_every_key_is_documented():
    sections = [field.annotation for field in Config.model_fields.values()]
    for page, schemas in (("configuration.md", sections), ("rules.md", [Rule])):
        text = (ROOT / "docs" / page).read_text(encoding="utf-8")
        assert [
            key for schema in schemas for key in schema.model_fields if f"`{key}`" not in text
        ] == []


def test_the_transformer_s_page(capsys):
    page = (ROOT / "docs/transformer.md").read_text(encoding="utf-8")
    exec(page.split("```python")[1].split("```")[0], {})
    assert capsys.readouterr().out == "torch.Size([1, 2, 7, 7])\n"
