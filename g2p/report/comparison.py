"""Several runs side by side, and the tests of their differences."""

from collections.abc import Sequence
from math import nan

from g2p.analysis.differences import Difference, Differences
from g2p.analysis.measures.attention import Attention
from g2p.analysis.measures.behaviour import Behaviour
from g2p.analysis.measures.materials import Materials
from g2p.analysis.results import RunResults
from g2p.report import wording
from g2p.report.numbers import limit, number, p_value, percent, point_interval, points
from g2p.report.section import Block, Section, Table
from g2p.report.sections import behaviour, materials, routes

_NAMED = 3  # Differences, in an answer.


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


def _subject(run: RunResults, row: Difference) -> str:
    if row.measure in ("target", "withheld"):
        return f"the rate for {wording.phonemes(run, row.subject.split())}"
    if row.measure == "factor":
        return f"the effect of {wording.levels(run, row.subject).title}"
    if row.measure == "route":
        return f"the share of {routes.NAMES[row.subject]}"
    names = {"trigger": "the rate with the trigger", "control": "the rate in controls"}
    return names.get(row.measure, f"the rate of “{row.subject}”")


def _values(row: Difference) -> list[str]:
    write = points if row.measure == "factor" else percent
    return [write(row.value), write(row.against_value)]


def _answer(run: RunResults, rows: Sequence[Difference]) -> str:
    """For one run against the first."""
    start = f"{run.name} against {rows[0].against}"
    found = sorted((r for r in rows if r.differs), key=lambda row: -abs(row.difference.value))
    if not found:
        if {row.verdict for row in rows} == {"negligible"}:
            return f"{start}: no. Every difference is under {limit(run.settings.min_rate)}."
        return f"{start}: unclear. None of {len(rows)} differences is reliable."
    named = [
        f"{_subject(run, row)} ({' against '.join(_values(row))}"
        f"{' points' * (row.measure == 'factor')})"
        for row in found[:_NAMED]
    ]
    more = [f"{len(found) - _NAMED} more"] * (len(found) > _NAMED)
    return f"{start}: yes, in {wording.listed(named + more)}."


def _tests(run: RunResults, rows: Sequence[Difference]) -> Table:
    settings = f" Their settings differ in {rows[0].settings}." * bool(rows[0].settings)
    return Table(
        f"{run.name} against {rows[0].against}.{settings} An interval allows for other words, and "
        "for other seeds of each run that has several. The corrected p is Holm's, over these rows.",
        [
            "measure",
            "frames",
            run.name,
            rows[0].against,
            "difference (points)",
            "verdict",
            "corrected p",
        ],
        [
            [
                wording.capital(_subject(run, row)),
                *(row.frames, *_values(row)),
                point_interval(row.difference, run.settings.min_rate),
                wording.verdict(row.verdict),
                p_value(row.p_adjusted),
            ]
            for row in rows
        ],
    )


def side_by_side(runs: Sequence[RunResults], differences: Differences) -> Section:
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
    compared = [
        (run, rows)
        for run in runs
        if (rows := [row for row in differences.run_differences if row.run == run.name])
    ]
    answer = [_answer(*each) for each in compared]
    if single := [run.name for run in runs if not run[Materials].about.seeds[1:]]:
        answer.append(
            f"With one seed in {wording.listed(single)}, a difference may be that seed's, and not "
            "the learner's."
        )
    shown: list[Block] = [table, *(_tests(*each) for each in compared), *filter(None, pictures)]
    return Section("Do the runs differ?", answer, shown, is_finding=False)
