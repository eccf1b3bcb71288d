"""Was the rule learned?"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from statistics import fmean

from matplotlib.figure import Figure

from g2p.analysis.measures.behaviour import Behaviour, Item, Rates
from g2p.analysis.measures.materials import Materials
from g2p.analysis.results import RunResults
from g2p.figures.style import SERIES, new_figure
from g2p.report import plots, wording
from g2p.report.numbers import interval, percent, point_interval, points, signed
from g2p.report.section import Block, Picture, Section, Table
from g2p.report.wording import counted

_EXAMPLES, _OWN = 6, 200  # Words with the trigger that the table lists.
_NOTABLE = 0.05  # The share of other outputs from which the answer mentions them.


def _lead(run: RunResults, row: Rates) -> str:
    seeds = len(run[Materials].about.seeds)
    if row.learned and row.verdict != "decides":
        return f"Yes in each of these {seeds} seeds, but they are too few to speak for others."
    if row.learned:
        return (
            "Yes."
            if row.seeds_learned == seeds
            else f"Yes, in {row.seeds_learned} of {seeds} seeds."
        )
    if row.verdict == "inconclusive":
        return (
            f"Unclear: {row.seeds_learned} of {seeds} seeds did."
            if row.seeds_learned
            else "Unclear."
        )
    is_weak = row.verdict != "negligible" and row.free_rate_difference.value > 0
    return "Only weakly." if is_weak else "No, it was not learned."


def _rates(row: Rates, words: str, controls: str) -> str:
    text = (
        f"The model applies the rule in {percent(row.trigger_free_rate.value)} of {words} with the "
        f"trigger, and in {percent(row.control_free_rate.value)} of {controls}."
    )
    if row.trigger_free_other >= _NOTABLE:
        text += (
            f" In {percent(row.trigger_free_other)} of the former, the target comes out as "
            "something else."
        )
    return text


def _generated(run: RunResults, row: Rates) -> str:
    return f"{_lead(run, row)} {_rates(row, counted(row.frames, 'nonce word'), 'their controls')}"


def _some(words: set[str]) -> str:
    return wording.listed(sorted(words)[:8] + [f"{len(words) - 8} more"] * (len(words) > 8))


def _own(run: RunResults, row: Rates) -> tuple[list[str], list[Block]]:
    made = run[Materials].made_controls
    items = run[Behaviour].items
    given = sum(item.condition == "control" for item in items) // len(run[Materials].about.seeds)
    controls = "the controls made for them" if made else f"your {counted(given, 'control')}"
    if row.controls < given:
        controls = f"the {row.controls:,} of {controls} whose segment could undergo it"
    words = f"your {counted(row.frames, 'word')}"
    text = _rates(row, words, controls)
    if not given:
        text = f"The model applies the rule in {percent(row.trigger_free_rate.value)} of {words}."
        if row.trigger_free_other >= _NOTABLE:
            text += (
                f" In {percent(row.trigger_free_other)} it gives neither candidate. Made to "
                f"choose, it applies the rule in {percent(row.trigger_rate.value)}."
            )
    elif not row.controls:
        text = (
            f"The model applies the rule in {percent(row.trigger_free_rate.value)} of {words} with "
            "the trigger. No control has a segment that the rule could change."
        )
    elif row.verdict == "inconclusive":
        text += " The words or seeds are too few to be sure of that difference."
    seen = {item.word for item in items if item.in_training}
    answer = [text, f"It was trained on {_some(seen)}."] if seen else [text]
    new = [i for i in items if i.condition == "trigger" and not i.in_training]
    if new and any(item.in_training and item.condition == "trigger" for item in items):
        rate = fmean(item.free_output == "changed" for item in new)
        answer[-1] += f" Without those, it applies the rule in {percent(rate)}."
    if impure := {item.word for item in items if item.condition == "control" and item.has_site}:
        answer.append(f"Not every control lacks the rule's environment: see {_some(impure)}.")
    notes: list[Block] = [] if seen else ["None of these words is a training word."]
    if made:
        notes.append(
            "A control is the word with a control segment in the trigger's place. Where that would "
            "be a real word, another word's control, or a form that may undergo the change for "
            "another reason, one vowel differs too."
        )
    return answer, notes


def _examples(run: RunResults) -> Table:
    """Each word with what most seeds say."""
    words: dict[tuple[str, str, str], list[Item]] = defaultdict(list)
    for item in run[Behaviour].items:
        words[item.condition, item.pair, item.word].append(item)
    limit = _OWN if run[Behaviour].chosen.baseline == "own" else _EXAMPLES

    def cells(items: list[Item] | None) -> list[str]:
        if not items:
            return ["", ""]
        ((sr, _),) = Counter(item.sr for item in items).most_common(1)
        changed = sum(item.free_output == "changed" for item in items)
        return [f"{items[0].word} {wording.spoken(run, sr)}", f"{changed} of {len(items)}"]

    triggers, controls = (
        [v for k, v in words.items() if k[0] == side] for side in ("trigger", "control")
    )
    rows = [[*cells(a), *cells(b)] for a, b in zip_longest(triggers[:limit], controls[:limit])]
    which = (
        f"The first {len(rows)} words" if max(len(triggers), len(controls)) > limit else "The words"
    )
    if not controls:
        listed = zip(rows, triggers, strict=False)
        return Table(
            f"{which}, as the model most often pronounces them.",
            ["word", "seeds that apply the rule", "changed", "unchanged", "log-odds"],
            [
                [
                    *row[:2],
                    *(
                        wording.spoken(run, sr or "")
                        for sr in (items[0].changed, items[0].unchanged)
                    ),
                    signed(fmean(item.log_odds for item in items)),
                ]
                for row, items in listed
            ],
        )
    return Table(
        f"{which} of each condition, as the model most often pronounces them.",
        ["with the trigger", "seeds that apply the rule", "control", "seeds that apply the rule"],
        rows,
    )


def picture(runs: Sequence[RunResults]) -> Picture:
    def draw() -> Figure:
        figure = new_figure(1.1 + 0.4 * len(runs))
        axes, rows = figure.subplots(), [run[Behaviour].chosen for run in runs]
        label = "with the trigger" if rows[0].controls else "all seeds"
        plots.dots(axes, [row.trigger_free_rate for row in rows], -0.15, label=label)
        if rows[0].controls:
            plots.dots(axes, [row.control_free_rate for row in rows], 0.15, 1, label="controls")
        for y, run in enumerate(runs):
            for seed in run[Behaviour].behaviour_by_seed:
                side = int(seed.condition == "control")
                axes.plot(
                    seed.free_rate, y - 0.15 + 0.3 * side, "|", color=SERIES[side], markersize=9
                )
        plots.name_rows(
            axes, [run.name for run in runs], "Words in which the model applies the rule"
        )
        plots.as_rates(axes)
        plots.legend(figure, axes)
        return figure

    return Picture(
        "behaviour",
        f"The model's own output for {wording.tested_words(runs[0])}. Lines are 95% intervals, "
        "and ticks are single seeds.",
        draw,
    )


def _detail(run: RunResults, row: Rates) -> Table:
    least = run.settings.min_rate
    words = (
        "your words" if row.baseline == "own" else f"the nonce words of the {row.baseline} baseline"
    )
    table = Table(
        f"Three measures on {words}. In the forced choice, the model is given the output up to "
        "where the candidates part, and the likelier of the two counts. Differences of rates are "
        "in points.",
        ["measure", "with the trigger", "controls", "difference", "verdict", "before training"],
        [
            [
                "the model's own output",
                interval(row.trigger_free_rate, percent),
                interval(row.control_free_rate, percent),
                point_interval(row.free_rate_difference, least),
                wording.verdict(row.verdict),
                "",
            ],
            [
                "neither candidate",
                percent(row.trigger_free_other),
                percent(row.control_free_other),
                "",
                "",
                "",
            ],
            [
                "forced choice",
                interval(row.trigger_rate, percent),
                interval(row.control_rate, percent),
                point_interval(row.rate_difference, least),
                "",
                points(row.untrained_rate_difference),
            ],
            [
                "its log-odds",
                *(
                    interval(e, signed)
                    for e in (row.trigger_log_odds, row.control_log_odds, row.log_odds_difference)
                ),
                "",
                signed(row.untrained_log_odds_difference),
            ],
        ],
    )
    if not (run.studied or row.controls):
        table.heads, table.rows = ["measure", "all words"], [cells[:2] for cells in table.rows]
    return table


def _other_baseline(row: Rates) -> str:
    if not row.controls:
        return (
            f"The {row.baseline} baseline's controls have no rate, for the target changed too. "
            "Its attention contrast is not the trigger's alone."
        )
    return (
        f"In the {row.baseline} baseline, it applies the rule in "
        f"{percent(row.trigger_free_rate.value)} of the words with the trigger, and in "
        f"{percent(row.control_free_rate.value)} of the {counted(row.controls, 'control')} whose "
        "segment could undergo it."
    )


def tell(run: RunResults) -> Iterator[Section]:
    found = run[Behaviour]
    chosen, matched = found.chosen, found.matched
    detail: list[Block] = [_detail(run, row) for row in found.behaviour]
    question = "Was the rule learned?"
    if chosen.baseline == "own":
        own, notes = _own(run, chosen)
        shown = [*notes, picture([run]), _examples(run)]
        yield Section("Does the model apply the rule in your words?", own, shown, detail[:1])
        if run.studied:
            yield Section(question, [_generated(run, matched)], [], detail[1:])
    else:
        answer = [_generated(run, matched)]
        answer += [_other_baseline(chosen)] if chosen is not matched else []
        yield Section(question, answer, [picture([run]), _examples(run)], detail)
    for row in found.further_rules:
        question = f"Was the further rule “{row.title}” learned?"
        yield Section(question, [_generated(run, row)], [], [_detail(run, row)])
