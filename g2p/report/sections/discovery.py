"""Which syllable matters most, and what in it?"""

from collections.abc import Iterator, Sequence
from math import nan

from matplotlib.figure import Figure

from g2p.analysis.measures.discovery import Discovery, Find, Share, Spread, SyllableRate
from g2p.analysis.results import RunResults
from g2p.figures.style import new_figure
from g2p.phonology.features import is_feature
from g2p.phonology.segments import NOTHING
from g2p.report import plots, wording
from g2p.report.numbers import limit, p_value, percent, percent_range, point_interval, points
from g2p.report.section import Block, Code, Picture, Section, Table
from g2p.report.wording import capital, counted, listed

_ENDS = 8  # Syllables drawn from each end of a place's ranking.
_NAMED = 3
_MIN_SITES = 5  # For a syllable's rate in the corpus to be drawn.


def _places(found: Discovery) -> list[Share]:
    return sorted((row for row in found.variance if row.syllables), key=lambda row: -row.share)


def _ends(found: Discovery, place: str) -> list[SyllableRate]:
    rows = [row for row in found.syllables if row.syllable == place]
    return rows if len(rows) <= 2 * _ENDS else rows[:_ENDS] + rows[-_ENDS:]


def _draw(found: Discovery) -> Figure:
    shares = [row for row in found.variance if row.syllables][-4:]
    figure = new_figure(4.0)
    panels = figure.subplots(1, len(shares), squeeze=False)[0]
    for axes, share in zip(panels, shares, strict=True):
        rows = _ends(found, share.syllable)
        plots.dots(axes, [row.held_rate for row in rows], label="the model, in crossed frames")
        corpus = [row.corpus_rate if row.corpus_sites >= _MIN_SITES else nan for row in rows]
        plots.dots(axes, corpus, series=2, label="the training words", markerfacecolor="none")
        plots.name_rows(axes, [row.form for row in rows], "Rate")
        plots.as_rates(axes)
        axes.set_title(f"{capital(wording.place(share.syllable))}: {percent(share.share)}")
        if (share.syllables or 0) > len(rows):
            axes.axhline(_ENDS - 0.5, color="black", linewidth=0.5, linestyle=":")
    plots.legend(figure, panels[0])
    return figure


def _variance(run: RunResults) -> Section:
    found = run[Discovery]
    top, *others = _places(found)
    answer = (
        f"{capital(wording.place(top.syllable))} accounts for {percent(top.share)} of the "
        "variance in log-odds"
    )
    answer += "".join(f", {wording.place(r.syllable)} for {percent(r.share)}" for r in others) + "."
    if not found.varies:
        answer = f"Hardly any: the rate is near {percent(found.rate)}, whatever the syllables."
    shares = Table(
        f"The syllables of the longest frames were crossed at random, in {found.words:,} words. A "
        "share is of the variance in their log-odds, with the other syllables held.",
        ["syllable", "different syllables", "share", "in single seeds"],
        [
            [
                capital(wording.place(row.syllable)) if row.syllables else "Their interactions",
                row.syllables or "",
                percent(row.share),
                percent_range((row.least, row.most)),
            ]
            for row in found.variance
        ],
    )
    caption = (
        "The syllables that most favour and most block the rule in each place, with the others "
        "held, in forced choices, with the place's share of the variance. The training words' "
        f"rate is drawn where they have {_MIN_SITES} sites or more with that syllable there. "
        "tables/syllables.csv has every syllable."
    )
    picture = Picture("syllables", caption, lambda: _draw(found))
    shown: list[Block] = [shares, *[picture] * found.varies]
    return Section("Which syllable matters most?", [answer], shown, is_finding=found.varies)


def title(run: RunResults, row: Find) -> str:
    """As in "a [+high] vowel in the first syllable"."""
    part, place = {"nucleus": "vowel"}.get(row.position, row.position), wording.place(row.syllable)
    if row.level == [NOTHING]:
        return f"no {part} in {place}"
    members = wording.segment_class(run, tuple(row.level))
    return (
        f"a {members} {part} in {place}"
        if is_feature(row.level[0])
        else f"{part} {members} in {place}"
    )


def _others(run: RunResults, row: Find) -> str:
    is_second = row.name.endswith("_2")  # It is set against what the slot's first class leaves.
    return (
        wording.segment_class(run, tuple(row.against)) + " there"
        if is_second
        else "something else there"
    )


def _sentence(run: RunResults, row: Find) -> str:
    members = f" ({wording.phonemes(run, row.segments)})" * is_feature(row.level[0])
    how = "more" if row.rate_effect.value > 0 else "less"
    return (
        f"Words with {title(run, row)}{members} {run.rule.verb} {how} often than the same words "
        f"with {_others(run, row)}: {percent(row.level_rate)} against "
        f"{percent(row.against_rate)}. The clearest pair is {row.level_word} and "
        f"{row.against_word}."
    )


def _few(run: RunResults, row: Spread) -> str:
    found = run[Discovery]
    factor = (
        run.rule.factors[row.name]
        if row.is_listed
        else next(f for f in found.discovery if f.name == row.name)
    )
    name = title(run, factor) if isinstance(factor, Find) else wording.levels(run, row.name).title
    rates = {r.form: percent(r.rate) for r in found.syllables if r.syllable == row.syllable}
    showing, lacking = (
        listed(f"{rates[form]} for {form}" for form in forms)
        for forms in (row.showing, row.lacking)
    )
    return (
        f"The effect of {name} is really that of a few syllables. Among the {row.syllables} "
        f"syllables that were tried with it, the rate is {showing}, but {lacking}."
    )


def _table(run: RunResults, rows: Sequence[Find]) -> Table:
    return Table(
        "Every suspect. Each slot's best class was chosen on one half of the crossed words, and "
        "tested on the other by changing that slot alone. It is confirmed if its effect decides, "
        "goes the way that it was chosen for, and survives Holm's correction over the suspects.",
        ["suspect", "when chosen", "frames", "when tested", "verdict", "corrected p", "confirmed"],
        [
            [
                *(capital(title(run, row)), points(row.scan_effect), row.frames),
                point_interval(row.rate_effect, run.settings.min_rate),
                *(wording.verdict(row.verdict), p_value(row.p_adjusted)),
                "yes" if row.confirmed else "no",
            ]
            for row in rows
        ],
    )


def _finds(run: RunResults) -> Section:
    found, rows = run[Discovery], run[Discovery].confirmed
    answer = (
        "Nothing: no class of segments in any slot was confirmed to move the rate by "
        f"{limit(run.settings.min_rate)}."
    )
    shown: list[Block] = [_sentence(run, row) for row in rows]
    if rows:
        named = [f"{title(run, r)} ({points(r.rate_effect.value)} points)" for r in rows[:_NAMED]]
        answer = (
            capital(listed(named + [f"{len(rows) - _NAMED} more"] * (len(rows) > _NAMED))) + "."
        )
    shown += [_few(run, row) for row in found.factor_spread if row.rests_on_few]
    if rows:
        shown += [
            f"To test {'these' if rows[1:] else 'it'} in other runs, paste the "
            f"{counted(len(rows), 'line')} below under 'factors:' in your rule file.",
            Code([f"  {row.rule_line}" for row in rows]),
        ]
    folded: list[Block] = [_table(run, found.discovery)] if found.discovery else []
    return Section("What does a search of every slot find?", [answer], shown, folded)


def tell(run: RunResults) -> Iterator[Section]:
    if run[Discovery].variance:
        yield _variance(run)
        yield _finds(run)
