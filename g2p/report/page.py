"""report.html: one file that needs no network."""

import base64
import io
import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from g2p.analysis.measures.examples import Examples
from g2p.analysis.measures.materials import Materials
from g2p.figures.style import FONTS, KIND_NAMES
from g2p.report import numbers
from g2p.report.report import Report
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
    text = "".join(set(body) | set(json.dumps(examples, ensure_ascii=False)))
    fonts = {path.stem: _font(path, text) for path in FONTS}
    title = report.runs[0].title
    return _environment().get_template("page.html").render(title=title, body=body, fonts=fonts)
