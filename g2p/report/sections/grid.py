"""What else does the model look at where the rule could apply?"""

from collections.abc import Iterator, Sequence

from matplotlib.figure import Figure

from g2p.analysis.heads import Head, SeedHead
from g2p.analysis.measures.behaviour import Behaviour
from g2p.analysis.measures.grid import Grid
from g2p.analysis.results import RunResults
from g2p.analysis.verdicts import is_reliable
from g2p.figures.style import new_figure
from g2p.report import plots, wording
from g2p.report.histograms import histograms
from g2p.report.numbers import percent
from g2p.report.section import Block, Picture, Section, Table
from g2p.report.sections.attention import (
    TOO_FEW,
    gap_cells,
    head_table,
    opening,
    seed_table,
    training,
)

_WAYS = {"contrast": "gains most", "loss": "loses most"}
_GRIDS = {"trigger": "Grid 1: with the environment", "control": "Grid 2: without it"}
_OUTCOMES = {"applied": "the rule applied", "not_applied": "it did not"}


def _words(run: RunResults) -> str:
    first, second = run[Grid].words
    if run[Behaviour].chosen.baseline == "own":
        return (
            f"Grid 1 is your {wording.counted(first, 'word')} with the trigger, and Grid 2 the "
            f"{wording.counted(second, 'control')}."
        )
    return (
        f"Grid 1 is the {first:,} nonce words with the trigger. Grid 2 is {second:,} other nonce "
        "words of the same syllable shapes, without the rule's environment."
    )


def _figures(head: Head) -> str:
    return (
        f"gives it {percent(head.trigger)} of its weight in words with the rule's environment, and "
        f"{percent(head.control)} in others"
    )


def _opposite(run: RunResults, head: Head) -> str:
    """Heads divide their work, so where one gains, another often loses."""
    other = run[Grid].head(head.region, "loss" if head.chosen_by == "contrast" else "contrast")
    if (
        not other
        or other.verdict != "decides"
        or (other.difference.value < 0) != (other.chosen_by == "loss")
    ):
        return ""
    return f" Another goes the other way: {percent(other.trigger)} and {percent(other.control)}."


def _seed_by_seed(rows: Sequence[SeedHead]) -> list[str]:
    groups: dict[str, list[str]] = {}
    for row in rows:
        way = "rise" if row.difference.value > 0 else "drop"
        size = {
            "decides": f"a large and reliable {way}",
            "small": f"a small but reliable {way}",
            "negligible": "a negligible gap",
        }
        figures = f"{row.seed} ({percent(row.trigger)} against {percent(row.control)})"
        groups.setdefault(size.get(row.verdict or "", "no sure result"), []).append(figures)
    sentences = (
        f"Seeds {wording.listed(seeds)} have {size}."
        if seeds[1:]
        else f"Seed {seeds[0]} has {size}."
        for size, seeds in groups.items()
    )
    return [" ".join(sentences)] * (len(rows) > 1)


def _pictures(run: RunResults, region: str) -> tuple[list[Block], list[Block]]:
    """Grid 1 against Grid 2, and then within Grid 1, applied against not applied."""
    found, name = run[Grid], wording.region(region)
    where = "the trigger's slot" if region == "trigger" else name
    suffix, xlabel = f"-{region}" * (region != "trigger"), f"Cross-attention on {where}"
    grids, outcomes = (
        [row for row in bins if row.region == region] for bins in (found.grid, found.outcome_grid)
    )
    first: list[Block] = []
    second: list[Block] = []
    if {row.condition for row in grids if row.words} == set(_GRIDS):
        best = [(row.seed, row.layer, row.head) for row in found.seeds(region)]
        caption = f"Attention on {where} at the decision step, in every head. {_words(run)}"
        caption += " Each seed's best head is shaded." * bool(best)
        first.append(
            Picture(f"grid{suffix}", caption, lambda: histograms(grids, _GRIDS, xlabel, best))
        )
    if any(row.words for row in outcomes):
        caption = (
            f"Attention on {where} within Grid 1, by whether that seed applied the rule. A seed "
            "with under five words of either kind is left out."
        )
        second.append(
            Picture(
                f"applied{suffix}", caption, lambda: histograms(outcomes, _OUTCOMES, xlabel, ())
            )
        )
    if heads := [row for row in found.outcome_heads if row.region == region]:
        second.append(
            Table(
                f"The head of each seed that looks most at {where} where the rule applied, against "
                "where it did not. It is chosen on half of Grid 1, and measured on the other half.",
                ["seed", "head", "applied", "not applied", "gap (points)", "verdict"],
                [
                    [
                        row.seed,
                        f"layer {row.layer}, head {row.head}",
                        *gap_cells(run, row, row.applied, row.not_applied),
                    ]
                    for row in heads
                ],
            )
        )
    return first, second


def _region(run: RunResults, region: str) -> Section:
    name, seeds = wording.region(region), run[Grid].seeds(region)
    grids, outcomes = _pictures(run, region)
    section = Section(f"Does {name} draw cross-attention?", [TOO_FEW], grids, outcomes)
    if head := run[Grid].head(region):
        section.answer = [
            f"{opening(run, head, seeds)}. The best head {_figures(head)}.{_opposite(run, head)}"
        ]
        section.shown[:0] = _seed_by_seed(seeds) + training(head, f"on {name}")
        names = ["region", "Grid 1", "Grid 2"]
        section.folded[:0] = [
            head_table(run, "Over all seeds.", names, {name: head}),
            seed_table(run, "Seed by seed.", names[1:], seeds),
        ]
    return section


def _draw_regions(run: RunResults) -> Figure:
    names = list(dict.fromkeys(row.region for row in run[Grid].grid_heads))
    figure = new_figure(1.2 + 0.24 * len(names))
    axes = figure.subplots()
    for series, (by, label) in enumerate(_WAYS.items()):
        rows = [row.difference for row in run[Grid].grid_heads if row.chosen_by == by]
        plots.dots(axes, rows, plots.offset(series, 2, 0.5), series, label=f"the head that {label}")
    plots.name_rows(axes, list(map(wording.region, names)), "Grid 1 minus Grid 2 (points)")
    plots.as_points(axes, run.settings.min_attention)
    plots.legend(figure, axes)
    return figure


def _strongest(run: RunResults) -> Section:
    found, (grids, outcomes) = run[Grid], _pictures(run, "trigger")
    section = Section("What stands out, besides the trigger?", [TOO_FEW], [], grids + outcomes)
    if not (head := next((row for row in found.grid_heads if row.strongest), None)):
        return section
    name = wording.region(head.region) + "'s slot" * (head.region == "target")
    start = f"Nothing clearly. The likeliest is {name}"
    if is_reliable(head.verdict) and (head.difference.value < 0) == (head.chosen_by == "loss"):
        start = f"The strongest contrast{', a small one,' * (head.verdict == 'small')} is on {name}"
    each = " in each seed" * (len(found.seeds(head.region, head.chosen_by)) > 1)
    section.answer = [f"{start}: one head{each} {_figures(head)}.{_opposite(run, head)}"]
    caption = (
        f"Cross-attention on each region. {_words(run)} Lines are 95% intervals. The strongest "
        "contrast is chosen on the other half of the words, among regions that never hold the "
        "trigger."
    )
    section.shown = [
        "The numbers are means over those heads. The grids differ in their segments as well as "
        "in the environment: in Grid 2, the target's slot may hold any segment. Attention may "
        "follow that.",
        *_seed_by_seed(found.seeds(head.region, head.chosen_by)),
        Picture("grid_regions", caption, lambda: _draw_regions(run)),
    ]
    rows: dict[str, Head] = {
        f"{wording.region(row.region)}: {_WAYS[row.chosen_by]}": row for row in found.grid_heads
    }
    caption = "Every region, in the best head and in the one that loses most."
    section.folded.insert(0, head_table(run, caption, ["region", "Grid 1", "Grid 2"], rows))
    return section


def tell(run: RunResults) -> Iterator[Section]:
    if run[Grid].item_attention and (run.studied or run[Grid].words[1]):
        yield from (_region(run, region) for region in run[Grid].asked)
        yield _strongest(run)
