"""A rule's sites in real words, with what the dictionary does at each."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from g2p.analysis.experiment import Experiment
from g2p.corpus.arrays import Pair, Pairs
from g2p.corpus.sites import find_sites
from g2p.phonology.language import Language
from g2p.phonology.rules import Site
from g2p.stimuli.slots import site_span
from g2p.stimuli.stimulus import Stimulus, Syllables


class RealSite(NamedTuple):
    pair: Pair
    syllables: Syllables
    site: Site
    target: str
    applied: bool
    sino_korean: bool
    at_boundary: bool
    like_frames: bool  # It has a frame's length, and nothing that would keep a frame out.

    @property
    def stimulus(self) -> Stimulus:
        return Stimulus(self.pair.word, self.syllables, self.site)


def is_at_boundary(language: Language, word: str, syllables: Syllables, site: Site) -> bool:
    first, last = site_span(syllables, site)
    return first < last and last in accumulate(map(len, language.morphemes(word)[:-1]))


def real_sites(experiment: Experiment, pairs: Pairs, nontargets: bool = False) -> list[RealSite]:
    rule, language, frames = experiment.rule, experiment.language, experiment.frames
    found = []
    for pair, site in find_sites(pairs, language, rule, nontargets=nontargets):
        syllables, bare = tuple(language.syllables(pair.word)), language.bare(pair.word)
        found.append(
            RealSite(
                pair,
                syllables,
                site,
                target=site.segment(pair.ur),
                applied=rule.applied(site, pair.ur, pair.sr, language.features),
                sino_korean=language.is_marked(pair.word),
                at_boundary=is_at_boundary(language, pair.word, syllables, site),
                like_frames=len(syllables) in frames.lengths
                and frames.inventory.is_well_formed(syllables)
                and not frames.exclusions.is_confounded(bare, syllables, site)
                and not frames.exclusions.may_begin_word(bare, syllables, site),
            )
        )
    return found


def model_applies(experiment: Experiment, sites: Sequence[RealSite]) -> np.ndarray:
    """[seed, site]: whether the rule applies in each seed's own output."""
    rule, outputs = experiment.rule, experiment.trained.predict([s.pair.ur for s in sites])
    return np.array(
        [
            [
                rule.applied(s.site, s.pair.ur, sr, experiment.features)
                for s, sr in zip(sites, srs, strict=True)
            ]
            for srs in outputs
        ]
    )


def training_sites(experiment: Experiment) -> list[RealSite]:
    """Every site in the real training words, those of non-targets included."""
    if not experiment.design.rule:
        return []
    return real_sites(experiment, experiment.model.corpus.train, nontargets=True)


def target_sites(experiment: Experiment) -> list[RealSite]:
    return [s for s in experiment.need(training_sites) if s.target in experiment.rule.change]
