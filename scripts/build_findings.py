"""Write docs/findings.md, and its figures, from the bundled models."""

import argparse
from pathlib import Path

import g2p
from g2p.figures.style import render
from g2p.report.numbers import signed
from g2p.report.sections.materials import introduction

_OPENING = """# Findings

What the bundled models show, in the report's own answers. Each number is a mean over five seeds.
`python -m scripts.build_findings` writes this page, and [the method](method.md) defines each term.
`bundled:default` is a transformer with [relative positions](transformer.md#positions). In
`bundled:cross-only`, the decoder cannot see its own output and nothing has self-attention, so
cross-attention is the only way to the trigger. `bundled:classic` answers for
[a standard transformer](#the-first-vowel-in-a-standard-transformer).
"""
# For each rule: a figure's name in the report, its file here, and what it shows.
_FIGURES = {
    "lten": [
        ("routes", "routes-lten.png", "The routes of L-tensification"),
        ("grid-vowel_1-bundled-default", "grid-lten.png", "Attention on the first vowel"),
    ],
    "pot": [("routes", "routes-pot.png", "The routes of post-obstruent tensification")],
}
_CLASSIC = """## The first vowel, in a standard transformer

L-tensification was first studied in a transformer of 4 + 4 layers and 2 heads, with three-syllable
words in Park's notation. There, one head seemed to attend to the first vowel just in words with the
rule's environment, and that vowel's height was suspected. The two models above prefer near segments
by design, which could hide such an effect. `bundled:classic` has no such preference. This command
repeats that design on it, though with Nunchi's lexicon, recipe and nonce words:

    {command}

{answers}

![Attention on the first vowel, in every head of the classic model](grid-classic.png)
"""


def _classic(docs: Path) -> str:
    study = g2p.analyze("bundled:classic", "lten", baseline="grid", syllables=3, notation="park")
    (findings,), factors = study.report.findings, study.to_frame("factors").set_index("name")
    height = factors.loc["first_vowel_height"]
    answers = {
        question: findings[question].answer[0]
        for question in ("Was the rule learned?", "Does the first vowel draw cross-attention?")
    }
    answers["Does its height matter?"] = (
        f"The effect is {height.verdict}. The rate is {height.level_rate:.1%} with a high first "
        f"vowel and {height.against_rate:.1%} with a non-high one, in {height.frames} frames with "
        f"the target in syllable 3 of 3. The 95% interval of the difference is "
        f"{signed(100 * height.rate_effect_low)} to {signed(100 * height.rate_effect_high)} "
        "points."
    )
    (docs / "grid-classic.png").write_bytes(render(study.figures["grid-vowel_1"], "png", dpi=130))
    lines = (f"- **{question}** {answer}" for question, answer in answers.items())
    return _CLASSIC.format(command=study.summary["command"], answers="\n".join(lines))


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
    parts.append(_classic(args.docs))
    (args.docs / "findings.md").write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
