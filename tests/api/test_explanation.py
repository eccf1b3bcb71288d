import shutil
from pathlib import Path

import pytest

import g2p


def test_the_deciding_segment_and_the_neighbours(model):
    """In the planted language, the first vowel decides, and so does the /l/."""
    tables = model.explain("무할돈").tables
    assert [(row["sr"], row["role"]) for row in tables["candidates"][:1]] == [
        ("m u h a l t͈ o n", "changed")
    ]
    moved = {(r["place"], r["replacement"]) for r in tables["replacements"] if r["shift"] < -0.5}
    assert {(2, "a"), (2, "o"), (5, "n")} <= moved
    assert not {(2, "i"), (4, "i"), (7, "a")} & moved
    instead_of_l = {r["replacement"] for r in tables["replacements"] if r["place"] == 5}
    assert "m" in instead_of_l and "k" not in instead_of_l  # After /k/, another rule tensifies.
    for row in tables["neighbours"]:
        assert "l t" in row["shared"]
        assert ("l t͈" in row["sr"]) >= (row["outcome"] == "changed")
    assert len(tables["neighbours"]) == 12


def test_with_no_site_the_likeliest_outputs_are_the_candidates(model):
    tables = model.explain("무하돈").tables
    assert tables["choice"][0]["rule"] is None
    assert [row["role"] for row in tables["candidates"][:2]] == ["unchanged", "changed"]
    with pytest.raises(g2p.NunchiError, match="no site of lten"):
        model.explain("무하돈", "lten")


def test_the_page_in_a_browser(model):
    browser = shutil.which("chromium") or pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    explanation = model.explain("무할돈")
    boxes = explanation.figures["cross"].axes[0].patches
    assert boxes[0].get_y() + 0.5 - 2 == 5  # Under the panel's title, the row that emits [t͈].
    Path("cell.html").write_text(explanation._repr_html_(), encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page()
        page.set_viewport_size({"width": 380, "height": 800})
        problems = []
        page.on("console", lambda message: problems.append(message.text))
        page.goto(explanation.save("out").absolute().as_uri())
        assert page.locator("h2").count() == 4
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        page.goto(Path("cell.html").absolute().as_uri())
        assert "무할돈" in page.frame_locator("iframe").locator("h1").inner_text()
        assert problems == []
