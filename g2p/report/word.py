"""The sections of the page that explains one word."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from statistics import fmean

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from g2p.analysis.word import Choice, Replacement, WordResults
from g2p.figures.style import BLUE, GREY, KIND_NAMES, ORANGE, drawable, new_figure
from g2p.figures.word_attention import WordAttention
from g2p.report.numbers import interval, number, percent, percent_range
from g2p.report.section import Block, Picture, Section, Table
from g2p.report.wording import counted

_CROWDED = 0.05  # Labels are drawn at multiples of this probability, side by side.
_NOTABLE = 0.1
_OUTCOMES = {"changed": "has the change", "unchanged": "lacks it", "other": "does something else"}


def _candidates(found: WordResults, seeds: int) -> Section:
    best, choice = found.candidates[0], found.choice
    answer = [f"The likeliest is [{best.sr}], at {percent(best.probability)}."]
    if choice:
        source = f"the site of {choice.rule}" if choice.rule else "the two likeliest outputs"
        answer.append(
            f"The choice at /{choice.target}/, segment {choice.place}, is between "
            f"[{choice.changed}] and [{choice.unchanged}] ({source}). Between these two, "
            f"the first gets {interval(choice.probability, percent)}."
        )
        answer += ["The model was trained on this word."] * choice.in_training
    table = Table(
        "Whole pronunciations" + f", as the {seeds} seeds weigh them together" * (seeds > 1) + ".",
        ["pronunciation", "", "probability", "in single seeds"],
        [
            [
                f"[{row.sr}]",
                row.role or "",
                percent(row.probability),
                percent_range((row.least, row.most)),
            ]
            for row in found.candidates
        ],
    )
    return Section("How does the model say it?", answer, [table])


def _heatmaps(attention: WordAttention, rows: Mapping[str, int], seed: int) -> Section:
    pictures: list[Block] = [
        Picture(
            kind,
            f"{KIND_NAMES[kind]} in seed {seed}." + " The deciding row is boxed." * (kind in rows),
            partial(attention.figure, kind, rows.get(kind)),
        )
        for kind in attention
    ]
    note = "One word's attention shows where the model looked, and not what it relied on."
    return Section("Where does it look?", [note], pictures[:1], pictures[1:], is_finding=False)


def _draw(found: WordResults, choice: Choice) -> Figure:
    figure = new_figure(3.8, max(6.8, 0.7 * len(found.segments)))
    axes, rows = figure.subplots(), defaultdict(list)
    for row in found.replacements:
        rows[row.place, round(row.probability.value / _CROWDED)].append(row)
    for (place, height), alike in rows.items():
        for n, row in enumerate(alike):
            x = place + (n - (len(alike) - 1) / 2) * min(0.2, 0.85 / len(alike))
            colour = BLUE if row.shift > 0 else ORANGE
            if len(alike) > 5:  # Too many to name.
                axes.plot(x, row.probability.value, ".", color=colour, markersize=3)
            else:
                text = drawable(row.replacement)
                axes.text(
                    x, height * _CROWDED, text, color=colour, ha="center", va="center", size=8
                )
    axes.axhline(choice.probability.value, color=GREY, linewidth=0.7, zorder=0)
    places = range(1, len(found.segments) + 1)
    axes.set_xticks(places, list(map(drawable, found.segments)), size=11)
    axes.vlines([n + 0.5 for n in places[:-1]], -0.05, 1.05, "#e6e6e6", linewidth=0.6, zorder=0)
    axes.set(xlim=(0.5, len(places) + 0.5), ylim=(-0.05, 1.05))
    axes.set(xlabel="The segment that is replaced", ylabel="Probability of the change")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _replacements(found: WordResults, choice: Choice) -> Section:
    places: dict[int, list[Replacement]] = defaultdict(list)
    for row in sorted(found.replacements, key=lambda row: row.probability.value):
        places[row.place].append(row)
    means = {
        n: sum(row.probability.value for row in rows) / len(rows) for n, rows in places.items()
    }
    moves = {n: fmean(abs(row.shift) for row in rows) for n, rows in places.items()}
    top = max(moves, key=moves.__getitem__)
    answer = (
        f"Most on segment {top}, /{found.segments[top - 1]}/. With another in its place, the "
        f"probability of the change moves by {number(100 * moves[top], 0)} points on average."
    )
    if moves[top] < _NOTABLE:
        answer = (
            "On no one segment: replacing any moves the probability by under 10 points on average."
        )
    table = Table(
        "Each segment's replacements.",
        ["place", "segment", "replacements", "mean", "lowest", "highest"],
        [
            [
                *(place, f"/{rows[0].segment}/", len(rows), percent(means[place])),
                *(f"{row.word}: {percent(row.probability.value)}" for row in (rows[0], rows[-1])),
            ]
            for place, rows in sorted(places.items())
        ],
    )
    caption = (
        "Each vowel is replaced by every other vowel, and each consonant by every other that can "
        "be written there, unless another shipped rule would then change the target. The line is "
        "the word itself. Labels stand at the nearest 5%, and dots stand for labels that would "
        "not fit."
    )
    picture = Picture("replacements", caption, lambda: _draw(found, choice))
    return Section("Which segments does the choice depend on?", [answer], [picture, table])


def _neighbours(found: WordResults) -> Section:
    question, rows = "What do the training words most like it do?", found.neighbours
    if not rows:
        return Section(question, ["No training word has the segments of this site."])
    counts = Counter(row.outcome for row in rows)
    answer = (
        f"The change is found in {counts['changed']} of the nearest "
        f"{counted(len(rows), 'training word')}."
    )
    table = Table(
        "The training words that share the longest run of segments around the site.",
        ["word", "pronunciation", "shared", ""],
        [[row.word, f"[{row.sr}]", f"/{row.shared}/", _OUTCOMES[row.outcome]] for row in rows],
    )
    return Section(question, [answer], [table])


def tell(
    found: WordResults, attention: WordAttention, rows: Mapping[str, int], seeds: list[int]
) -> Iterator[Section]:
    """`attention` is the first seed's, and `rows` has the deciding row of each kind."""
    yield _candidates(found, len(seeds))
    if found.choice and found.replacements:
        yield _replacements(found, found.choice)
    if found.choice:
        yield _neighbours(found)
    if attention:
        yield _heatmaps(attention, rows, seeds[0])
