import codecs
import csv
import json
import os
import re
import shutil
from pathlib import Path

import pytest

import g2p
from g2p.report.folder import write_folder


@pytest.fixture(scope="module")
def report(tmp_path_factory, planted):
    """Two runs side by side, one of them with markup for a name."""
    folder = tmp_path_factory.mktemp("report")
    hostile = shutil.copytree(planted, folder / ("copy" if os.name == "nt" else "<b onclick=x>"))
    study = g2p.analyze([planted, hostile], "lten", frames=45, resamples=100)
    return study.save(folder / "out", processes=True)


def test_the_summary_has_its_fixed_keys(report):
    summary = json.loads(report.with_name("summary.json").read_text(encoding="utf-8"))
    assert (summary["rule"], summary["seeds"], len(summary["other_runs"])) == ("lten", 1, 1)
    assert 0 <= summary["behaviour"]["control_rate"] < summary["behaviour"]["trigger_rate"] <= 1
    assert len(summary["attention"]) == len(summary["attention_norm"]) == 3 * 2 * 2 * 11
    assert {"seed", "kind", "layer", "head", "region", "difference", "p_adjusted"} <= set(
        summary["attention"][0]
    )
    assert list(summary["routes"]) == [
        "encoder_trigger",
        "encoder_target",
        "encoder_all",
        "decoder_prefix",
    ]
    assert list(summary["routes_total"]) == list(summary["routes"])[:3]
    keys = {"name", "effect", "p_adjusted", "rate_effect_low", "corpus_effect", "corpus_verdict"}
    assert keys <= set(summary["factors"][0])
    assert {"accuracy", "model_accuracy", "correlation"} <= set(summary["grammar"])


def test_figures_and_tables(report):
    pngs, pdfs = (
        {path.stem for path in report.parent.glob(f"figures/*.{suffix}")}
        for suffix in ("png", "pdf")
    )
    each = ("heatmaps", "grid", "grid-vowel_1", "applied-vowel_1", "regions", "class", "factors")
    assert pngs == pdfs >= {"behaviour", "routes", "errors"}
    for name in each:  # One for each run, which it is named by.
        assert sum(bool(re.fullmatch(f"{name}-(planted|report).*", stem)) for stem in pngs) == 2
    for path in report.parent.glob("tables/*.csv"):
        header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
        assert path.read_bytes().startswith(codecs.BOM_UTF8)  # Excel needs it.
        assert all(name.isidentifier() for name in header)
        assert {len(row) for row in rows} == {len(header)}


def test_users_text_stays_text(report):
    assert "<b onclick" not in report.read_text(encoding="utf-8")


def test_the_page_in_a_browser(report):
    browser = shutil.which("chromium") or pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page(
            viewport={"width": 380, "height": 800}
        )
        problems = []
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on(
            "request",
            lambda request: (
                request.url.startswith(("file:", "data:")) or problems.append(request.url)
            ),
        )
        page.goto(report.as_uri())
        shown = [page.inner_text("#sides")]
        for menu in ("pair", "kind", "view"):
            page.select_option(f"#{menu}", index=1)
            shown.append(page.inner_text("#sides"))
        assert len(set(shown)) == 4
        assert page.locator("#sides table").count() == 2
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        assert problems == []
        for link in page.locator("#answers a").all():
            assert page.inner_text(f"{link.get_attribute('href')} h2").startswith(link.inner_text())


def test_the_first_screen_holds_every_answer(model):
    browser = shutil.which("chromium") or pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    study = g2p.analyze(model, "lten", frames=90, resamples=100)
    Path("report.html").write_text(study._repr_html_(), encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page()
        page.goto(Path("report.html").absolute().as_uri())
        answers = page.frame_locator("iframe").locator("#answers")
        box, text = answers.bounding_box(), " ".join(answers.inner_text().split())
        assert box["y"] + box["height"] < page.viewport_size["height"]
    assert text == " ".join(map(" ".join, study.summary["findings"].items()))


def test_only_its_own_files_are_replaced():
    out = Path("out")
    write_folder(out, {"report.html": "1", "tables/old.csv": "1", "tables/edited.csv": "1"})
    (out / "notes.txt").write_text("mine")
    (out / "tables/edited.csv").write_text("mine")
    write_folder(out, {"report.html": "2"})
    assert sorted(p.name for p in out.rglob("[!.]*.*")) == [
        "edited.csv",
        "notes.txt",
        "report.html",
    ]
    with pytest.raises(g2p.NunchiError, match="notes.txt"):
        write_folder(out, {"report.html": "3", "notes.txt": "theirs"})
    assert [(out / name).read_text() for name in ("report.html", "notes.txt")] == ["2", "mine"]


def test_a_word_and_a_report_share_a_folder():
    out = Path("out")
    write_folder(out, {"report.html": "1", "tables/a.csv": "1"})
    write_folder(out, {"cross.png": "2"}, "word")
    write_folder(out, {"report.html": "3"})
    assert sorted(p.name for p in out.rglob("[!.]*.*")) == ["cross.png", "report.html"]


def test_a_full_disk_leaves_the_whole_earlier_report(monkeypatch):
    def contents():
        return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}

    write_folder(Path("out"), {"a.csv": "old", "b.csv": "old", "gone.csv": "old"})
    before, write = contents(), Path.write_bytes

    def fill(path, content):
        if path.name.startswith("b.csv"):
            raise OSError(28, "No space left on device")
        write(path, content)

    monkeypatch.setattr(Path, "write_bytes", fill)
    with pytest.raises(OSError, match="No space"):
        write_folder(Path("out"), {"a.csv": "new", "b.csv": "new"})
    assert contents() == before
