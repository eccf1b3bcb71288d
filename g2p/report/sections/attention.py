"""Does the trigger draw the model's attention?"""

from collections.abc import Iterator, Sequence
from math import isnan, nan

from matplotlib.figure import Figure

from g2p.analysis.heads import Head, SeedHead
from g2p.analysis.measures.attention import Attention, ContrastCell
from g2p.analysis.measures.behaviour import Behaviour
from g2p.analysis.measures.distance import Distance
from g2p.analysis.measures.grid import OutcomeHead
from g2p.analysis.measures.materials import Materials
from g2p.analysis.results import RunResults
from g2p.analysis.statistics import ALPHA
from g2p.figures.style import KIND_NAMES, new_figure
from g2p.report import plots, wording
from g2p.report.numbers import limit, percent, point_interval, points
from g2p.report.section import Picture, Section, Table

BEST_HEAD = (
    "A seed's best head is the one that gains most over the controls. It is chosen on half of the "
    "words, and measured on the other half."
)
TOO_FEW = (
    "Too few to say: choosing and confirming a head needs ten words in each condition that have "
    "this place."
)
_AGAINST = {
    "vowel": "where a vowel replaces the target",
    "nontarget": "beside a non-target",
    "grid": "in Grid 2",
}


def lead(head: Head | SeedHead) -> str:
    return wording.lead(head.verdict, head.difference.value < 0, "No, less")


def opening(run: RunResults, head: Head, seeds: Sequence[SeedHead]) -> str:
    """The verdict, and what the single seeds or the untrained networks add to it."""
    if head.verdict == "inconclusive" and seeds[1:]:
        clear = sum(lead(seed) == "Yes" for seed in seeds)
        if not clear:
            return f"Unclear, and no seed has a reliable gap of {limit(run.settings.min_attention)}"
        which = f"{clear} of {len(seeds)} seeds" if clear < len(seeds) else "each seed"
        return f"Unclear overall, but yes in {which}"
    if lead(head) in ("Yes", "Slightly") and head.training_effect.value <= 0:
        return f"{lead(head)}, but no more than before training"
    if lead(head) in ("Yes", "Slightly") and not head.training_effect.low > 0:
        return f"{lead(head)}, but not reliably more than before training"
    return lead(head)


def training(head: Head, where: str) -> list[str]:
    """Whether a reliable gap came from training."""
    if lead(head) not in ("Yes", "Slightly") or head.training_effect.value <= 0:
        return []
    gaps = f"from {points(head.untrained_difference)} points to {points(head.difference.value)}"
    if head.training_effect.low > 0:
        return [f"Training widened the gap {where}, {gaps}."]
    return [
        f"Whether training widened the gap {where} is unclear: it went {gaps}, but not reliably."
    ]


def _is_within_words(run: RunResults) -> bool:
    """With no controls, the trigger is set against another segment of its own word."""
    return all(row.condition == "trigger" for row in run[Behaviour].behaviour_by_seed)


def _answer(run: RunResults, head: Head) -> str:
    seeds = [row for row in run[Attention].heads_by_seed if row.kind == head.kind]
    against = _AGAINST.get(run[Behaviour].chosen.baseline, "in the controls")
    against = "to another segment" if _is_within_words(run) else against
    verdict = opening(run, head, seeds)
    return (
        f"{KIND_NAMES[head.kind]}: {verdict[0].lower()}{verdict[1:]}. The best head gives it "
        f"{percent(head.trigger)} of its weight, against {percent(head.control)} {against}."
    )


def gap_cells(
    run: RunResults, row: Head | SeedHead | OutcomeHead, first: float, second: float
) -> list[str]:
    """A head's weight in two sets of words, the gap between them, and its verdict."""
    gap = point_interval(row.difference, run.settings.min_attention)
    return [percent(first), percent(second), gap, wording.verdict(row.verdict)]


def head_table(run: RunResults, caption: str, names: Sequence[str], rows: dict[str, Head]) -> Table:
    """`names` head the first three columns."""
    least = run.settings.min_attention
    return Table(
        f"{caption} {BEST_HEAD} Gaps are in points.",
        [*names, "gap", "verdict", "gap before training", "added by training"],
        [
            [
                name,
                *gap_cells(run, row, row.trigger, row.control),
                points(row.untrained_difference),
                point_interval(row.training_effect, least),
            ]
            for name, row in rows.items()
        ],
    )


def seed_table(
    run: RunResults, caption: str, names: Sequence[str], rows: Sequence[SeedHead]
) -> Table:
    return Table(
        f"{caption} These intervals are over words alone.",
        ["seed", "best head", *names, "gap", "verdict"],
        [
            [
                row.seed,
                f"{row.kind}, layer {row.layer}, head {row.head}",
                *gap_cells(run, row, row.trigger, row.control),
            ]
            for row in rows
        ],
    )


def _draw_regions(run: RunResults, rows: Sequence[Head]) -> Figure:
    kinds = list(dict.fromkeys(row.kind for row in rows))
    names = list(dict.fromkeys(row.region for row in rows))
    figure = new_figure(1.2 + 0.19 * len(names))
    panels = figure.subplots(1, len(kinds), sharex=True, sharey=True, squeeze=False)[0]
    for axes, kind in zip(panels, kinds, strict=True):
        own = [
            next((r for r in rows if (r.kind, r.region) == (kind, name)), None) for name in names
        ]
        plots.dots(axes, [row.difference if row else nan for row in own], label="trained")
        plots.dots(
            axes, [row.untrained_difference if row else nan for row in own], **plots.UNTRAINED
        )
        plots.name_rows(axes, list(map(wording.region, names)), "Gain (points)")
        plots.as_points(axes, run.settings.min_attention)
        axes.set_title(KIND_NAMES[kind])
    plots.legend(figure, panels[0])
    return figure


def _draw_heatmaps(rows: Sequence[ContrastCell]) -> Figure:
    cells = {(row.seed, row.kind, row.layer, row.head): row for row in rows}
    return plots.head_map(
        plots.HeadPanel(
            "Attention on the trigger (%)", {c: row.trigger for c, row in cells.items()}, False
        ),
        plots.HeadPanel(
            "Its gain over the controls (points)",
            {cell: row.difference for cell, row in cells.items()},
            signed=True,
            starred=frozenset(cell for cell, row in cells.items() if row.p_adjusted < ALPHA),
        ),
    )


def tell(run: RunResults) -> Iterator[Section]:
    found, words = run[Attention], wording.tested_words(run)
    section = Section("Does the trigger draw the model's attention?", [TOO_FEW])
    cells = [row for row in found.attention if row.region == "trigger" and not isnan(row.trigger)]
    if _is_within_words(run):
        words += ". Each word is its own control, with another segment for the trigger"
    if not found.top_segments:
        section.answer = ["This learner has no attention."]
    elif run.notes.has_candidates and not run[Materials].marked:
        section.answer = ["Not tested: no word has its trigger's place in a column 'trigger'."]
    elif not cells:
        section.answer = ["The start of a word has no symbol that the model could attend to."]
    if heads := found.on_trigger():
        # Cross-attention always answers, and another kind too if it shows more.
        answers = []
        cross, clearest = heads[0], max(heads, key=lambda row: lead(row) == "Yes")
        for row in (row for row in heads if row is cross or row is clearest):
            answers.append(_answer(run, row))
        if also := [r for r in heads if lead(r) == "Yes" and r is not cross and r is not clearest]:
            answers[-1] += f" Yes in {wording.listed(r.kind for r in also)} self-attention too."
        section.answer = answers
        if run[Distance].distance_attention:  # A head may read the tier, whatever stands on it.
            section.question = "Does a trigger draw more attention than a control in its place?"
        notes = (
            note for row in heads for note in training(row, f"in {KIND_NAMES[row.kind].lower()}")
        )
        section.shown += filter(None, [" ".join(notes)])
        names = ["kind", "trigger", "control"]
        rows = {KIND_NAMES[row.kind]: row for row in heads}
        section.shown.append(
            head_table(run, f"Attention on the trigger's slot, in {words}.", names, rows)
        )
        section.folded += [
            seed_table(run, "The same, seed by seed.", names[1:], found.heads_by_seed),
            Table(
                "The head that gives the trigger the most attention. One that always reads that "
                "slot can carry the rule, and show no gain over the controls.",
                names,
                [
                    [KIND_NAMES[r.kind], percent(r.trigger), percent(r.control)]
                    for r in found.on_trigger("level")
                ],
            ),
        ]
    if cells:
        section.shown.append(
            Picture(
                "heatmaps",
                f"Every head at the decision step, in {words}. Encoder attention is from the "
                "target's position. Values under 5 are not printed. * marks p < 0.05, corrected "
                "over all kinds, layers, heads and regions of a seed.",
                lambda: _draw_heatmaps(cells),
            )
        )
    gains = [row for row in found.heads if row.chosen_by == "contrast"]
    if gains and not _is_within_words(run):
        section.folded.append(
            Picture(
                "regions",
                f"The best head's gain on each region, in {words}. Lines are 95% intervals, and "
                "one within the shaded band is negligible.",
                lambda: _draw_regions(run, gains),
            )
        )
    if found.top_segments:
        section.folded.append(
            Table(
                "The most attended segments in the last layer of cross-attention, the target left "
                "out. Shares under 5% are not listed.",
                ["condition", "rank", "segment", "share of words"],
                [
                    [r.condition, r.rank, r.role, percent(r.share)]
                    for r in found.top_segments
                    if r.share >= 0.05
                ],
            )
        )
    yield section
