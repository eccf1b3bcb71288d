"""What do the training words do, by stratum and boundary?"""

from collections.abc import Iterator, Sequence
from math import isnan

from g2p.analysis.measures.counts import Count, Counts
from g2p.analysis.results import RunResults
from g2p.analysis.verdicts import is_reliable
from g2p.report import wording
from g2p.report.numbers import interval, limit, percent, point_interval, points
from g2p.report.section import Block, Section, Table
from g2p.report.sections.materials import exclusions, lengths
from g2p.report.wording import listed

# For each label: its name, its sites, and the others.
_LABELS = {
    "stratum": ("stratum", "if Sino-Korean (wholly or in part)", "if not"),
    "boundary": ("a morpheme boundary", "at a marked morpheme boundary", "elsewhere"),
}


def _label(row: Count) -> str:
    _, marked, others = _LABELS[row.name]
    rates = (
        f"{percent(row.level_rate.value)} {marked} and {percent(row.against_rate.value)} {others}"
    )
    return rates if is_reliable(row.verdict) else f"{rates} ({row.verdict})"


def _answer(run: RunResults, labels: Sequence[Count]) -> list[str]:
    judged = [row for row in labels if row.verdict]
    if not judged:
        return ["Too few to say."]
    if all(row.verdict == "negligible" for row in judged):
        names = listed((_LABELS[row.name][0] for row in judged), " or")
        return [
            "No. In training words like the frames, the rate moves by less than "
            f"{limit(run.settings.min_rate)} with {names}."
        ]
    lead = "Yes. " * any(row.verdict == "decides" for row in labels)
    lines = [f"{lead}In training words like the frames, the rate is {_label(judged[0])}."]
    if judged[1:]:  # A boundary may matter in one stratum alone.
        sino, other = (
            row
            for row in run[Counts].lexicon_labels
            if (row.name, row.scope) == ("boundary", "like the frames") and row.group != "all"
        )
        if sino.verdict and other.verdict:
            others = f"{percent(other.level_rate.value)} and {percent(other.against_rate.value)}"
            lines.append(f"In Sino-Korean words it is {_label(sino)}; in the rest, {others}.")
        else:
            lines.append(f"It is {_label(judged[1])}.")
    factors = map(run[Counts].factor, run.rule.factors)
    return lines + [_held(run, row) for row in factors if row.explained]


def _held(run: RunResults, row: Count) -> str:
    held = listed(dict.fromkeys(label.name for label in run[Counts].lexicon_labels))
    return (
        f"The corpus's effect of {wording.levels(run, row.name).title} is "
        f"{points(row.rate_effect.value)} points, but averages {points(row.held_effect.value)} "
        f"with {held} held."
    )


def _within(run: RunResults) -> Iterator[str]:
    """Where stratum and boundary change what a factor seems to do."""
    for row in map(run[Counts].factor, run.rule.factors):
        if not (row.explained or row.shifted):
            continue
        text = _held(run, row)
        if row.held_least < row.held_most:
            text += (
                f" From group to group, it runs from {points(row.held_least)} to "
                f"{points(row.held_most)}."
            )
        yield text


def _table(run: RunResults, caption: str, rows: Sequence[Count], grouped: bool = False) -> Table:
    least = run.settings.min_rate

    def cells(row: Count) -> list[str]:
        name = (
            _LABELS[row.name][0]
            if row in run[Counts].lexicon_labels
            else wording.levels(run, row.name).title
        )
        return [
            wording.capital(name),
            *([row.scope, row.group] if grouped else []),
            f"{percent(row.level_rate.value)} of {row.level_sites:,}"
            if row.level_sites
            else "none",
            f"{percent(row.against_rate.value)} of {row.against_sites:,}"
            if row.against_sites
            else "none",
            point_interval(row.rate_effect, least) if row.verdict else "",
            wording.verdict(row.verdict) if row.verdict else "too few to say",
            point_interval(row.held_effect, least)
            if row.verdict and not isnan(row.held_effect.value)
            else "",
        ]

    heads = ["factor", *(["scope", "words"] if grouped else []), "with it", "against"]
    held = "stratum and boundary held" * bool(run[Counts].lexicon_labels)
    return Table(caption, [*heads, "difference (points)", "verdict", held], list(map(cells, rows)))


def _scope(run: RunResults) -> str:
    text = f"Words like the frames have {lengths(run)}"
    if left_out := exclusions(run):
        text += f", and do not have {listed(left_out, ', or')}"
    text += "."
    if alike := run[Counts].segment("targets"):
        text += f" The rule applies at {percent(alike.rate.value)} of their {alike.sites:,} sites."
    return text


def tell(run: RunResults) -> Iterator[Section]:
    found = run[Counts]
    if not (everywhere := found.segment("targets", "all sites")):
        return
    overall = (
        f"The rule applies at {percent(everywhere.rate.value)} of the {everywhere.sites:,} sites "
        "in all training words."
    )
    shown: list[Block] = [_scope(run)]
    folded: list[Block] = []
    labels = [
        row for row in found.lexicon_labels if (row.scope, row.group) == ("like the frames", "all")
    ]
    if factors := list(map(found.factor, run.rule.factors)):
        caption = (
            "The factors, counted at sites in training words like the frames. For each factor, the "
            "word's length and the site's place are those of its own frames. Nothing else is held, "
            "so a difference may be a confound."
        )
        others = [row for row in found.lexicon_factors if row not in factors]
        folded += [
            _table(run, caption, factors),
            _table(run, "The same in other sets of words.", others, True),
        ]
    if not labels:
        yield Section("What do the training words do?", [overall], shown, folded, is_finding=False)
        return
    rows = [
        [row.stratum or "", row.boundary or "", f"{row.sites:,}", interval(row.rate, percent)]
        for row in found.lexicon_groups
        if row.scope == "like the frames"
    ]
    shown.append(
        Table(
            "Sites in training words like the frames. The shipped lexicon calls a word "
            "Sino-Korean if any part of it is, and marks only its outermost boundary, and none "
            "inside a two-syllable Sino-Korean word.",
            ["stratum", "boundary", "sites", "rate"],
            rows,
        )
    )
    shown += _within(run)
    folded[:0] = [
        overall,
        _table(run, "Stratum and boundary, each with the other held.", found.lexicon_labels, True),
    ]
    yield Section(
        "Do stratum and boundary matter in the corpus?", _answer(run, labels), shown, folded
    )
