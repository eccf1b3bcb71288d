"""What else does the model look at where the rule could apply?"""

from collections.abc import Iterator, Sequence

from g2p.analysis.heads import Head, SeedHead
from g2p.analysis.measures.behaviour import Behaviour
from g2p.analysis.measures.grid import Grid
from g2p.analysis.results import RunResults
from g2p.report import wording
from g2p.report.histograms import histograms
from g2p.report.numbers import percent, point_interval
from g2p.report.section import Block, Picture, Section, Table
from g2p.report.sections.attention import (
    TOO_FEW,
    draw_regions,
    head_table,
    lead,
    opening,
    seed_table,
    training,
)

_GRIDS = {"trigger": "Grid 1: with the environment", "control": "Grid 2: without it"}
_OUTCOMES = {"applied": "the rule applied", "not_applied": "it did not"}


def _words(run: RunResults) -> str:
    first, second = run[Grid].words
    if run[Behaviour].chosen.baseline == "own":
        return (
            f"Grid 1 is your {first:,} words with the trigger, and Grid 2 their {second:,} "
            "controls."
        )
    return (
        f"Grid 1 is the {first:,} nonce words with the trigger. Grid 2 is {second:,} other nonce "
        "words of the same syllable shapes, without the rule's environment."
    )


def _seeds(run: RunResults, region: str) -> list[SeedHead]:
    return [row for row in run[Grid].grid_heads_by_seed if row.region == region]


def _figures(head: Head) -> str:
    return (
        f"The best head gives it {percent(head.trigger)} of its weight in words with the rule's "
        f"environment, and {percent(head.control)} in words without."
    )


def _seed_by_seed(rows: Sequence[SeedHead]) -> str:
    sizes = {
        "Yes": "a large and reliable gap",
        "Slightly": "a small but reliable gap",
        "No, less": "a gap the other way",
    }
    groups: dict[str, list[str]] = {}
    for row in rows:
        size = sizes.get(lead(row)) or (
            "a negligible gap" if row.verdict == "negligible" else "no sure result"
        )
        figures = f"{row.seed} ({percent(row.trigger)} against {percent(row.control)})"
        groups.setdefault(size, []).append(figures)
    return " ".join(
        f"Seeds {wording.listed(seeds)} have {size}."
        if seeds[1:]
        else f"Seed {seeds[0]} has {size}."
        for size, seeds in groups.items()
    )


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
    if any(row.words for row in grids):
        best = [(row.seed, row.layer, row.head) for row in _seeds(run, region)]
        caption = (
            f"Attention on {where} at the decision step, in every head. {_words(run)} Each seed's "
            "best head is shaded."
        )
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
                        percent(row.applied),
                        percent(row.not_applied),
                        point_interval(row.difference, run.settings.min_attention),
                        wording.verdict(row.verdict),
                    ]
                    for row in heads
                ],
            )
        )
    return first, second


def _region(run: RunResults, region: str) -> Section:
    name, seeds = wording.region(region), _seeds(run, region)
    grids, outcomes = _pictures(run, region)
    section = Section(f"Does {name} draw cross-attention?", [TOO_FEW], grids, outcomes)
    if head := next((row for row in run[Grid].grid_heads if row.region == region), None):
        section.answer = [f"{opening(run, head, seeds)}. {_figures(head)}"]
        section.shown[:0] = [_seed_by_seed(seeds)] * (len(seeds) > 1) + training(head, f"on {name}")
        names = ["region", "Grid 1", "Grid 2"]
        section.folded[:0] = [
            head_table(run, "Over all seeds.", names, {name: head}),
            seed_table(run, "Seed by seed.", names[1:], seeds),
        ]
    return section


def tell(run: RunResults) -> Iterator[Section]:
    found = run[Grid]
    if not found.item_attention:
        return
    for region in found.asked:
        yield _region(run, region)
    grids, outcomes = _pictures(run, "trigger")
    section = Section("What stands out, besides the trigger?", [TOO_FEW], [], grids + outcomes)
    if head := next((row for row in found.grid_heads if row.strongest), None):
        size = "" if head.verdict == "decides" else f", and is {wording.verdict(head.verdict)}"
        name, seeds = wording.region(head.region), _seeds(run, head.region)
        section.answer = [f"The strongest contrast is on {name}{size}. {_figures(head)}"]
        section.shown += [_seed_by_seed(seeds)] * (len(seeds) > 1) + training(head, f"on {name}")
        section.shown.append(
            Picture(
                "grid_regions",
                f"The best head's gain on each region. {_words(run)} Lines are 95% intervals. The "
                "strongest region is chosen on the other half of the words, among those that never "
                "hold the trigger. The two grids differ in their segments, too, and attention may "
                "follow those.",
                lambda: draw_regions(run, found.grid_heads, "Grid 1 minus Grid 2 (points)"),
            )
        )
        rows: dict[str, Head] = {wording.region(row.region): row for row in found.grid_heads}
        section.folded.insert(
            0, head_table(run, "Every region.", ["region", "Grid 1", "Grid 2"], rows)
        )
    yield section
