"""Write docs/findings.md, and its figures, from the bundled models."""

import argparse
from pathlib import Path

import g2p
from g2p.figures.style import render
from g2p.report.sections.materials import introduction

_OPENING = """# Findings

What the bundled models show, in the report's own answers. Each number is a mean over five seeds.
`python -m scripts.build_findings` writes this page, and [the method](method.md) defines each term.
`bundled:default` is an ordinary transformer. In `bundled:cross-only`, the decoder cannot see its
own output and nothing has self-attention, so cross-attention is the only way to the trigger.
"""
# For each rule: a figure's name in the report, its file here, and what it shows.
_FIGURES = {
    "lten": [
        ("routes", "routes-lten.png", "The routes of L-tensification"),
        ("grid-vowel_1-bundled-default", "grid-lten.png", "Attention on the first vowel"),
    ],
    "pot": [("routes", "routes-pot.png", "The routes of post-obstruent tensification")],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--docs", type=Path, default=Path("docs"))
    args = parser.parse_args()
    models = [g2p.load(f"bundled:{name}") for name in ("default", "cross-only")]
    parts = [_OPENING]
    for rule, figures in _FIGURES.items():
        study = g2p.analyze(models, rule)
        parts.append(f"## {study.rule.label}\n\n{introduction(study.runs[0])}\n")
        rows = [["", *(f"`{model.name}`" for model in models)], ["---"] * (1 + len(models))]
        for question in study.report.findings[0]:
            answers = ["<br>".join(each[question].answer) for each in study.report.findings]
            rows.append(
                [
                    question,
                    answers[0],
                    *(a if a != answers[0] else "The same." for a in answers[1:]),
                ]
            )
        parts.append("".join(f"| {' | '.join(row)} |\n" for row in rows))
        for name, file, title in figures:
            (args.docs / file).write_bytes(render(study.figures[name], "png", dpi=130))
            parts.append(f"![{title}]({file})\n")
    (args.docs / "findings.md").write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
