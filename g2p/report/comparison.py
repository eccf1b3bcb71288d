"""Several runs side by side."""

from collections.abc import Sequence
from math import nan

from g2p.analysis.measures.attention import Attention
from g2p.analysis.measures.behaviour import Behaviour
from g2p.analysis.measures.materials import Materials
from g2p.analysis.results import RunResults
from g2p.report.numbers import number, percent
from g2p.report.section import Section, Table
from g2p.report.sections import behaviour, materials, routes


def _row(run: RunResults) -> list[str]:
    about, rates = run[Materials].about, [run[Behaviour].chosen, *run[Behaviour].further_rules]
    levels = (row.trigger for row in run[Attention].on_trigger("level") if row.kind == "cross")
    return [
        run.name,
        *(
            f"{percent(r.trigger_free_rate.value)} / {percent(r.control_free_rate.value)}"
            for r in rates
        ),
        percent(next(levels, nan)),
        number(about.test_wer) + "%",
        number(about.parameters, 0),
        number(about.words_per_second, 0),
    ]


def side_by_side(runs: Sequence[RunResults]) -> Section:
    rules = [runs[0].title, *(row.title for row in runs[0][Behaviour].further_rules)]
    table = Table(
        "Each rule's rate in words with the trigger, and in their controls. Every run was given "
        "the same words.",
        [
            "run",
            *rules,
            "most cross-attention on the trigger",
            "test word error",
            "parameters",
            "training words/s",
        ],
        list(map(_row, runs)),
    )
    pictures = (behaviour.picture(runs), routes.picture(runs), materials.picture(runs))
    return Section("The runs side by side", [], [table, *filter(None, pictures)], is_finding=False)
