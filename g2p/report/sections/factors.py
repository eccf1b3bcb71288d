"""What else decides whether the rule applies?"""

from collections.abc import Iterator, Sequence

from matplotlib.figure import Figure

from g2p.analysis.measures.factors import Effect, Factors
from g2p.analysis.results import RunResults
from g2p.analysis.statistics import ALPHA
from g2p.analysis.verdicts import is_reliable
from g2p.figures.style import new_figure
from g2p.report import plots, wording
from g2p.report.numbers import interval, limit, p_value, percent, point_interval, signed
from g2p.report.section import Block, Picture, Section, Table
from g2p.report.wording import capital, counted, listed


def titles(run: RunResults, rows: Sequence[Effect]) -> str:
    return listed((wording.levels(run, row.name).title for row in rows), ", and")


def row_names(run: RunResults, rows: Sequence[Effect]) -> list[str]:
    return [
        "{}\nvs. {}".format(*(side.partition(" ")[2] for side in wording.levels(run, row.name)[1:]))
        for row in rows
    ]


def _sentence(run: RunResults, row: Effect, tests: int) -> str:
    levels = wording.levels(run, row.name)
    how = "slightly " * (row.verdict == "small") + ("more" if row.rate_effect.value > 0 else "less")
    place = f", with the target in syllable {row.site} of {row.syllables}" if row.site else ""
    text = (
        f"In the model, words {levels.level} {run.rule.verb} {how} often than words "
        f"{levels.against}: {percent(row.level_rate.value)} against "
        f"{percent(row.against_rate.value)}{place}."
    )
    if others := [
        r.target for r in run[Factors].factor_targets if r.name == row.name and r.is_exception
    ]:
        text += f" This does not hold for {wording.phonemes(run, others)}."
    return text + f" The difference does not survive correction for {tests} comparisons." * bool(
        row.p_adjusted > ALPHA
    )


def _answer(run: RunResults, rows: Sequence[Effect]) -> list[str]:
    judged, least = [row for row in rows if row.verdict], limit(run.settings.min_rate)
    if not judged:
        reason = (
            "the rule was not shown to be learned"
            if any(r.frames for r in rows)
            else "no frames could be made"
        )
        return [f"No verdict, for {reason}."]
    if len(rows) > 1 and all(row.verdict == "negligible" for row in rows):
        return [f"No factor that was tested moves the rate by as much as {least}."]
    reliable = sorted(
        (r for r in judged if is_reliable(r.verdict)), key=lambda r: -abs(r.rate_effect.value)
    )
    lines = [_sentence(run, row, len(judged)) for row in reliable]
    for verdict, opening in (
        ("negligible", f"Negligible (under {least})"),
        ("inconclusive", "Inconclusive"),
    ):
        if found := [row for row in judged if row.verdict == verdict]:
            lines.append(f"{opening}: {titles(run, found)}.")
    if untested := [row for row in rows if not row.frames]:
        lines.append(f"Not tested, for lack of frames: {titles(run, untested)}.")
    return lines


def _draw(run: RunResults, rows: Sequence[Effect]) -> Figure:
    figure = new_figure(1.1 + 0.36 * len(rows))
    rates, effects = figure.subplots(1, 2, sharey=True)
    plots.dots(rates, [row.level_rate for row in rows], -0.12, label="the first kind named")
    plots.dots(rates, [row.against_rate for row in rows], 0.12, 1, label="the second")
    plots.name_rows(rates, row_names(run, rows), "Rate")
    plots.as_rates(rates)
    plots.dots(effects, [row.rate_effect for row in rows], color="black", marker="D")
    plots.name_rows(effects, row_names(run, rows), "Difference (points)")
    plots.as_points(effects, run.settings.min_rate)
    plots.legend(figure, rates)
    return figure


def _tables(run: RunResults, rows: Sequence[Effect]) -> list[Block]:
    found = run[Factors]
    by_target = Table(
        "Each factor's effect on each target, in points.",
        ["factor", "target", "frames", "difference", "less the other targets'"],
        [
            [
                capital(wording.levels(run, row.name).title),
                wording.phonemes(run, [row.target]),
                row.frames,
                *(
                    point_interval(e, run.settings.min_rate)
                    for e in (row.rate_effect, row.against_others)
                ),
            ]
            for row in found.factor_targets
        ],
    )
    return [
        Table(
            "Each factor. The interval, p and the verdict are all of the difference in rate, in "
            "points. The corrected p is Holm's, over the factors.",
            [
                "factor",
                "example",
                "frames",
                "rates",
                "difference",
                "verdict",
                "p",
                "corrected",
                "log-odds",
            ],
            [
                [
                    capital(wording.levels(run, row.name).title),
                    f"{row.level_word} / {row.against_word}",
                    row.frames,
                    f"{percent(row.level_rate.value)} / {percent(row.against_rate.value)}",
                    point_interval(row.rate_effect, run.settings.min_rate),
                    wording.verdict(row.verdict),
                    p_value(row.p),
                    p_value(row.p_adjusted),
                    interval(row.effect, signed),
                ]
                for row in rows
            ],
        ),
        *[by_target] * bool(by_target.rows),
        Table(
            "Each value that was tried. Not every value fits every frame, so compare the last "
            "column.",
            ["factor", "value", "frames", "rate", "log-odds from the frame's mean"],
            [
                [
                    capital(wording.levels(run, row.name).title),
                    wording.symbols(run, [row.value]),
                    row.frames,
                    interval(row.rate, percent),
                    interval(row.log_odds_from_frame_mean, signed),
                ]
                for row in found.factor_values
            ],
        ),
    ]


def _by_slot(run: RunResults) -> Table:
    return Table(
        "The rate in the first section's words with the trigger, by the segment in each slot, "
        "where ten words or more have it. Nothing is held here: it suggests suspects, and tests "
        "none.",
        ["syllable", "position", "segment", "words", "rate"],
        [
            [
                row.syllable,
                row.position,
                wording.symbols(run, row.segment.split()),
                row.words,
                percent(row.rate),
            ]
            for row in run[Factors].applied_by_slot
            if row.words >= 10
        ],
    )


def tell(run: RunResults) -> Iterator[Section]:
    if not run.studied:
        return
    rows = run[Factors].factors
    section = Section("What else decides it?", ["Not tested: the rule file lists no factors."])
    if rows:
        section.answer = _answer(run, rows)
    if tested := [row for row in rows if row.frames]:
        caption = (
            "Forced choices in up to "
            f"{counted(max(row.frames for row in tested), 'further nonce frame')} for each "
            "factor. One thing is changed in a frame, and the rest is held. Lines are 95% "
            "intervals, and one within the shaded band is negligible."
        )
        if slot := next((row for row in tested if row.site), None):
            section.shown.append(
                "Vowels and consonants were varied only in words of "
                f"{counted(slot.syllables or 0, 'syllable')} with the target in syllable "
                f"{slot.site}. Their effects may differ in words of other shapes."
            )
        section.shown.append(Picture("factors", caption, lambda: _draw(run, tested)))
        section.folded += _tables(run, tested)
    section.folded.append(_by_slot(run))
    section.is_finding = bool(rows)
    yield section
