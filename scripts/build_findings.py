"""Write docs/findings.md, its figures and the README's picture, from the bundled models.

The picture needs Chromium.
"""

import argparse
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from playwright.sync_api import sync_playwright

import g2p
from g2p.figures.style import render
from g2p.report.numbers import signed
from g2p.report.sections.materials import introduction

_OPENING = """# Findings

These are the report's own answers for `bundled:default`, as means over five seeds.
[The method](method.md) defines each term, and `python -m scripts.build_findings` writes this page.
"""
_LEARNED, _ATTENTION = "Was the rule learned?", "Does the trigger draw the model's attention?"
_ROUTE, _FIRST_VOWEL = "Which route carries the rule?", "Does the first vowel draw cross-attention?"
_CROSS_ONLY = """## With every other route closed

In `bundled:cross-only`, the decoder cannot see its own output, and nothing has self-attention. For
L-tensification:

{answers}
"""
_CLASSIC = """## The first vowel, in a standard transformer

L-tensification was first studied in a standard transformer, where one head seemed to attend to the
first vowel. `bundled:default` [prefers near segments](transformer.md#positions), which could hide
such an effect. `bundled:classic` does not. This repeats that study's design, on Nunchi's lexicon:

    {command}

{answers}

![Attention on the first vowel, in every head of the classic model](grid-classic.png)
"""


def _answers(study: g2p.Study, questions: Iterable[str] = ()) -> str:
    """A list of all its answers, or of those to some questions."""
    (found,) = study.report.findings
    return "\n".join(f"- **{q}** {' '.join(found[q].answer)}" for q in questions or found)


def _figure(study: g2p.Study, name: str, path: Path) -> None:
    path.write_bytes(render(study.figures[name], "png", dpi=130))


def _first_screen(study: g2p.Study, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        study.save(folder)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 900}, device_scale_factor=1.5)
        page.goto(Path(folder, "report.html").as_uri())
        seventh = page.locator("#answers tr").nth(6).bounding_box()
        assert seventh
        page.set_viewport_size({"width": 1280, "height": round(seventh["y"] + seventh["height"])})
        page.screenshot(path=path)


def _classic(docs: Path) -> str:
    study = g2p.analyze("bundled:classic", "lten", baseline="grid", syllables=3, notation="park")
    factors = study.to_frame("factors").set_index("name")
    height = factors.loc["first_vowel_height"]
    answer = (
        f"- **Does its height matter?** The effect is {height.verdict}. The rate is "
        f"{height.level_rate:.1%} with a high first vowel and {height.against_rate:.1%} with a "
        f"non-high one, with the target in syllable 3 of 3. The 95% interval of the difference is "
        f"{signed(100 * height.rate_effect_low)} to {signed(100 * height.rate_effect_high)} "
        "points."
    )
    _figure(study, "grid-vowel_1", docs / "grid-classic.png")
    answers = f"{_answers(study, [_LEARNED, _FIRST_VOWEL])}\n{answer}"
    return _CLASSIC.format(command=study.summary["command"], answers=answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--docs", type=Path, default=Path("docs"))
    docs = parser.parse_args().docs
    parts = [_OPENING]
    for rule, questions in {"lten": [], "pot": [_LEARNED, _ATTENTION, _ROUTE]}.items():
        study = g2p.analyze("bundled:default", rule)
        _figure(study, "routes", docs / f"routes-{rule}.png")
        if rule == "lten":
            _first_screen(study, docs / "report.png")
        parts += [
            f"## {study.rule.label}\n\n{introduction(study.runs[0])}\n",
            f"{_answers(study, questions)}\n\n![Each route's share](routes-{rule}.png)\n",
        ]
    closed = g2p.analyze("bundled:cross-only", "lten", discovery=False)
    parts.append(_CROSS_ONLY.format(answers=_answers(closed, [_LEARNED, _ATTENTION, _ROUTE])))
    parts.append(_classic(docs))
    (docs / "findings.md").write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
