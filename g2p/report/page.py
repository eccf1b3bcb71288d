"""A page: one file that needs no network."""

import base64
import html
import io
import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from matplotlib.figure import Figure

from g2p.analysis.measures.examples import Examples
from g2p.analysis.measures.materials import Materials
from g2p.figures.style import FONTS, KIND_NAMES
from g2p.report import numbers
from g2p.report.report import Report
from g2p.report.section import Section
from g2p.report.sections.materials import introduction, scope


def _encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _font(path: Path, text: str) -> str:
    """Just the glyphs that the page uses."""
    font, content = TTFont(path, recalcTimestamp=False), io.BytesIO()
    subsetter = subset.Subsetter()
    subsetter.populate(text=text)
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(content)
    return _encoded(content.getvalue())


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"limit": numbers.limit, "base64": _encoded}
    return environment


def _whole(title: str, body: str, more_text: str = "") -> str:
    """With the fonts that the body needs, and any text that its script shows."""
    text = "".join(set(body) | set(more_text))
    fonts = {path.stem: _font(path, text) for path in FONTS}
    return _environment().get_template("page.html").render(title=title, body=body, fonts=fonts)


def render_page(report: Report, images: Mapping[str, bytes]) -> str:
    """`images` holds each figure's PNG, by name."""
    examples = [
        {"name": run.name, "seeds": run[Materials].about.seeds, "pairs": run[Examples].pairs}
        for run in report.runs
        if run[Examples].pairs
    ]
    anchors: dict[str, str] = {}
    for run, sections in enumerate(report.sections, 1):
        for number, section in enumerate(sections, 1):
            anchors.setdefault(section.question, f"run-{run}-{number}")
    body = (
        _environment()
        .get_template("body.html")
        .render(
            report=report,
            figures=report.figures,
            folder="figures/",
            images=images,
            questions=dict.fromkeys(question for each in report.findings for question in each),
            anchors=anchors,
            introduction=introduction,
            scope=scope,
            abouts={run.name: run[Materials].about for run in report.runs},
            examples=examples,
            kinds=KIND_NAMES,
        )
    )
    return _whole(report.runs[0].title, body, json.dumps(examples, ensure_ascii=False))


def render_word(
    word: str,
    run: str,
    sections: Sequence[Section],
    figures: Mapping[str, Figure],
    images: Mapping[str, bytes],
) -> str:
    body = (
        _environment()
        .get_template("word.html")
        .render(word=word, run=run, sections=sections, figures=figures, images=images, folder="")
    )
    return _whole(word, body)


def in_frame(page: str) -> str:
    """For a notebook, whose own styles must not reach the page."""
    return (
        f'<iframe title="Report" srcdoc="{html.escape(page)}" '
        'style="width: 100%; height: 44rem; border: 0"></iframe>'
    )
