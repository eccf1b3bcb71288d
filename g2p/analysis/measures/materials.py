"""What was studied: the run, its accuracy, and real words that show the rule."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from g2p.analysis.experiment import Experiment
from g2p.analysis.results import NO_TABLE, Cells, Row, Tables
from g2p.analysis.sites import RealSite, target_sites
from g2p.analysis.statistics import Estimate
from g2p.decoding import evaluation
from g2p.io.files import read_json
from g2p.runs import folders
from g2p.stimuli.stimulus import UNMARKED

_SHOWN = 3


@dataclass
class About(Row):
    seeds: list[int]
    corpus: str
    corpus_checksum: str
    training_words: int
    derived_pairs: int
    dev_words: int
    test_words: int
    dev_words_in_training: int
    test_words_in_training: int
    test_wer: float
    words_per_second: float
    parameters: int
    config: Cells


@dataclass
class Errors(Row):
    syllables: str
    words: int
    wer: Estimate


@dataclass
class RealWord(Row):
    word: str
    sr: str
    target: str
    applied: bool


@dataclass
class LeftOut(Row):
    """A syllable beside which the training words have the change even after a control."""

    syllable: str
    offset: int  # From the target's syllable.


@dataclass
class Materials(Tables):
    error_by_length: list[Errors]
    real_words: list[RealWord]
    left_out: list[LeftOut]
    about: About = field(metadata=NO_TABLE)
    has_notations: bool = field(metadata=NO_TABLE)
    pair: tuple[str, ...] = field(metadata=NO_TABLE)  # A matched frame's two words.
    made_controls: bool = field(metadata=NO_TABLE)
    is_paired: bool = field(metadata=NO_TABLE)
    marked: int = field(metadata=NO_TABLE)  # Of the chosen words, those whose trigger has a symbol.
    lengths: list[int] = field(metadata=NO_TABLE)  # Of the matched frames, in syllables.
    # What follows is of generated frames alone.
    suffixes_only: bool = field(default=False, metadata=NO_TABLE)  # After the site's coda.
    absent_controls: Sequence[str] = field(default=(), metadata=NO_TABLE)
    absent_targets: Sequence[str] = field(default=(), metadata=NO_TABLE)
    scarce: Sequence[str] = field(default=(), metadata=NO_TABLE)  # They got made-up syllables.
    has_phonotactics: bool = field(default=False, metadata=NO_TABLE)

    def summary(self) -> Cells:
        return {
            "seeds": len(self.about.seeds),
            "about": self.about.cells(),
            "error_by_length": [row.cells() for row in self.error_by_length],
        }


def _about(experiment: Experiment) -> About:
    model = experiment.model
    metrics = [read_json(seed.folder / folders.METRICS) for seed in model.seeds]
    leaked = model.corpus.leaked()
    return About(
        seeds=experiment.seeds,
        corpus=Path(model.config.data.train).name,
        corpus_checksum=model.seeds[0].corpus_checksum,
        training_words=len(model.corpus.train),
        derived_pairs=len(model.corpus.derived),
        dev_words=len(model.corpus.dev),
        test_words=len(model.corpus.test),
        dev_words_in_training=leaked["dev"],
        test_words_in_training=leaked["test"],
        test_wer=fmean(found["test"]["wer"] for found in metrics),
        words_per_second=fmean(found["train"]["words_per_second"] for found in metrics),
        parameters=metrics[0]["train"]["parameters"],
        config=model.config.model_dump(
            mode="json", exclude={"data": {"train", "dev", "test", "features"}}
        ),
    )


def _errors(experiment: Experiment) -> list[Errors]:
    """Word error on the test words, of the seeds together."""
    model, test = experiment.model, experiment.model.corpus.test
    outputs = model.transducer.predict([pair.ur for pair in test])
    return [
        Errors(length, row["words"], Estimate(row["wer"], *row["wer_interval"]))
        for length, row in evaluation.by_length(test, outputs, experiment.language).items()
    ]


def _real_words(experiment: Experiment) -> list[RealWord]:
    """A few training words with the change, and one without it if there are many such.

    The lexicon has no frequencies. A short word that is an element of many others is familiar.
    """
    sites, language = experiment.need(target_sites), experiment.language
    family = Counter(
        (element, s.applied) for s in sites for element in language.morphemes(s.pair.word)
    )

    def rank(found: RealSite) -> tuple[bool, bool, int, int]:
        word = "".join(language.morphemes(found.pair.word))
        # The lexicon has one of each homograph. If its relatives disagree, it is the rare one.
        is_rare = family[word, not found.applied] > 0
        return not found.like_frames, is_rare, len(found.syllables), -family[word, found.applied]

    ranked = sorted(sites, key=rank)
    changed: dict[str, RealSite] = {}
    for found in ranked:
        if found.applied and len(changed) < _SHOWN:
            changed.setdefault(found.target, found)
    exceptions = [found for found in ranked if not found.applied]
    is_variable = len(exceptions) >= experiment.settings.min_rate * len(sites)
    return [
        RealWord(
            "".join(language.morphemes(found.pair.word)),
            language.write(found.pair.sr, experiment.settings.notation),
            found.target,
            found.applied,
        )
        for found in (*changed.values(), *exceptions[:is_variable])
    ]


def measure(experiment: Experiment) -> Materials:
    design, matched = experiment.design, experiment.design.matched
    found = Materials(
        error_by_length=_errors(experiment),
        real_words=_real_words(experiment),
        left_out=[],
        about=_about(experiment),
        has_notations=experiment.language.has_notations,
        pair=tuple(s.word for s in matched.trigger[:1] + matched.control[:1]),
        made_controls=design.chosen.made_controls,
        is_paired=matched.paired,
        marked=sum(s.site.trigger != UNMARKED for s in design.chosen.trigger),
        lengths=sorted({len(s.syllables) for s in matched.trigger}),
    )
    if frames := design.frames:
        found.left_out = [
            LeftOut(experiment.language.spell([syllable]) or "", offset)
            for offset, syllable in sorted(frames.exclusions.confounds)
        ]
        targets = {s.target for s in matched.trigger}
        found.suffixes_only, found.absent_controls = (
            frames.exclusions.is_link,
            frames.absent_controls,
        )
        found.absent_targets = [target for target in frames.rule.change if target not in targets]
        found.scarce = [target for target in frames.scarce if target in targets]
        found.has_phonotactics = frames.inventory.phonotactics is not None
    return found
