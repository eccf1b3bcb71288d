"""The rule, the words and the model that a report is about."""

import re
from collections.abc import Iterator, Sequence

from matplotlib.figure import Figure

from g2p.analysis.measures.behaviour import Behaviour
from g2p.analysis.measures.materials import About, Materials
from g2p.analysis.results import RunResults
from g2p.figures.style import new_figure
from g2p.phonology.segments import NOTHING
from g2p.report import plots, wording
from g2p.report.numbers import number
from g2p.report.section import Block, Picture, Section
from g2p.report.wording import counted, listed


def _environment(run: RunResults) -> str:
    rule = run.rule
    if rule.trigger.position == "edge":
        where = f"at the {'end' if rule.step > 0 else 'start'} of a word"
    else:
        trigger = wording.segment_class(run, rule.trigger.segments)
        where = f"{'before' if rule.step > 0 else 'after'} {trigger}"
    if rule.left or rule.between or rule.right:
        first, last = [rule.trigger.segments, ("__",)][:: -rule.step]
        site = [first, *rule.between, *[("…",)] * bool(rule.trigger.tier), last]
        classes = (wording.segment_class(run, c) for c in (*rule.left, *site, *rule.right))
        where = f"in the context {' '.join(classes)}"
        where = re.sub("/(#|__|…)/", r"\1", where)
    if rule.trigger.tier:
        where += f" on the tier {wording.segment_class(run, rule.trigger.tier)}"
    return where


def _change(run: RunResults) -> str:
    rule, change = run.rule, run.rule.change
    slot = {"onset": "Onset ", "coda": "Coda "}.get(rule.target.position, "")
    targets, is_one = slot + wording.phonemes(run, change), len(change) == 1
    outcomes = [rule.forms(target)[0] for target in change]
    outcomes = outcomes[:1] if len(set(outcomes)) == 1 else outcomes
    if outcomes == [()]:
        return f"{targets} {'is' if is_one else 'are'} deleted"
    written = [wording.symbols(run, outcome or [NOTHING]) for outcome in outcomes]
    joined = (", " if rule.inserts else " ").join(written)
    return f"{targets} become{'s' * is_one} [{joined}]"


def _candidates(run: RunResults) -> str:
    item = run[Behaviour].items[0]
    changed, unchanged = (wording.spoken(run, sr or "") for sr in (item.changed, item.unchanged))
    return (
        f"Each of your words has two candidates, as {item.word} has {changed} with the change and "
        f"{unchanged} without it. “The rule” is whatever gives the first."
    )


def introduction(run: RunResults) -> str:
    """The rule, with training words that show it."""
    if not run.studied:
        return _candidates(run)
    text = f"{_change(run)} {_environment(run)}"
    for applied, opening in ((True, "as in"), (False, "but not in")):
        words = [row for row in run[Materials].real_words if row.applied == applied]
        if words:
            text += f", {opening} {listed(f'{w.word} {wording.spoken(run, w.sr)}' for w in words)}"
    return text + "."


def _leak(about: About) -> str:
    if not (about.dev_words_in_training or about.test_words_in_training):
        return "No dev or test word is also a training word."
    return (
        f"{about.dev_words_in_training:,} of the {about.dev_words:,} dev words and "
        f"{about.test_words_in_training:,} of the {about.test_words:,} test words are also "
        "training words, so held-out accuracy is overstated."
    )


def scope(run: RunResults) -> str:
    count = len(run[Materials].about.seeds)
    frame = "The model chooses between the candidates at the first segment in which they differ."
    if run.studied:
        trigger, control = run[Materials].pair
        frame = (
            f"A frame is a nonce word ({trigger}) with a control that lacks the trigger "
            f"({control})."
        )
    if run.studied and run[Behaviour].chosen.baseline == "own":
        frame = f"Your words give the first rates and the attention, and frames the rest. {frame}"
    if (about := run[Materials].about).dev_words_in_training or about.test_words_in_training:
        frame = f"{_leak(about)} {frame}"
    if count == 1:
        return f"{frame} With one seed, the findings speak of this model, and not of the learner."
    return f"{frame} Numbers are means over {count} seeds, each a model with its own random start."


def picture(runs: Sequence[RunResults]) -> Picture:
    def draw() -> Figure:
        figure = new_figure(2.6)
        axes = figure.subplots()
        lengths = sorted({row.syllables for run in runs for row in run[Materials].error_by_length})
        for series, run in enumerate(runs):
            rows = run[Materials].error_by_length
            x = [
                lengths.index(row.syllables) + plots.offset(series, len(runs), 0.4) for row in rows
            ]
            plots.curve(axes, x, [row.wer for row in rows], series, run.name)
        axes.set_xticks(range(len(lengths)), lengths)
        axes.set(xlabel="Syllables", ylabel="Test word error (%)", ylim=(0, None))
        plots.legend(figure, axes)
        return figure

    return Picture(
        "errors",
        "Error by word length, when a run's seeds predict together. Lines are 95% intervals.",
        draw,
    )


def lengths(run: RunResults) -> str:
    *shorter, longest = run[Materials].lengths
    return listed([*map(str, shorter), counted(longest, "syllable")], " or")


def exclusions(run: RunResults) -> list[str]:
    """What no frame has, as phrases."""
    avoided = run.rule.frames
    found = []
    if avoided.avoid_endings:
        found.append(f"the ending {listed(avoided.avoid_endings, ' or')}")
    if avoided.avoid_triggers:
        found.append(f"the trigger {wording.phonemes(run, avoided.avoid_triggers)}")
    if run[Materials].suffixes_only:
        found.append("anything but suffixes after the coda (밭이 would pass, and 밭일 would not)")
    if run[Materials].left_out:
        found.append(
            "a syllable at the site that often goes with the change even without the trigger "
            "(see tables/left_out.csv)"
        )
    return found


def _nonce_words(run: RunResults) -> str:
    found = run[Materials]
    words = (
        f"The nonce words have {lengths(run)}, drawn by their frequency in the training words. "
        "None is a word of the corpus, or holds one of two or more syllables that spans the site."
    )
    if left_out := exclusions(run):
        words += f" None has {listed(left_out, ', or')}."
    if found.has_phonotactics:
        words += (
            " Each begins and ends as training words do, and has only their clusters and their "
            "sequences of vowels."
        )
    if found.absent_targets:
        words += f" No frame could be made with {wording.phonemes(run, found.absent_targets)}."
    if found.scarce:
        words += (
            f" Few real syllables have {wording.phonemes(run, found.scarce)} in the target's "
            "place, so those syllables are made up."
        )
    if found.absent_controls:
        words += (
            f" The corpus has too few words with {wording.phonemes(run, found.absent_controls)} "
            "to use as a control."
        )
    return words


def tell(run: RunResults) -> Iterator[Section]:
    about = run[Materials].about
    shown: list[Block] = [_leak(about), *([_nonce_words(run)] if run.studied else [])]
    if about.derived_pairs:
        shown.append(
            f"Training also used {about.derived_pairs:,} words that are not headwords, "
            "pronounced by the standard rules. None has /l/ before a lax onset in its UR. The "
            "corpus's counts and its grammar leave them out."
        )
    subject = "a seed gets, on average," if about.seeds[1:] else "the model gets"
    yield Section(
        "What was studied?",
        [
            f"Trained on {counted(about.training_words, 'word')}, {subject} "
            f"{number(about.test_wer, 1)}% of {counted(about.test_words, 'test word')} wrong."
        ],
        shown,
        [picture([run])],
        is_finding=False,
    )
