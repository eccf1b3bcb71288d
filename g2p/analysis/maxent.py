"""A MaxEnt grammar of a rule's sites: logistic regression with a Gaussian prior.

It stands for what the corpus teaches. Raw counts cannot: real words differ in many things at once,
and the grammar can be run on the very frames that the network sees.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from g2p.analysis.experiment import Experiment
from g2p.analysis.sites import is_at_boundary, target_sites
from g2p.analysis.statistics import Array
from g2p.phonology.language import Language
from g2p.phonology.rules import PARTS, Site
from g2p.phonology.segments import flatten
from g2p.stimuli.slots import places, site_span
from g2p.stimuli.stimulus import Stimulus, Syllables

_LONGEST = 5  # Longer words, and later sites, count as this.


def _features(syllables: Syllables, site: Site) -> dict[str, str]:
    first, last = site_span(syllables, site)
    length, position = min(len(syllables), _LONGEST), min(site.syllable, _LONGEST)
    found = {
        "target": flatten(syllables)[site.target],
        "length": str(length),
        "position": str(position),
        "length and position": f"{length} {position}",
    }
    if site.distance > 0:
        found["distance"] = str(min(site.distance, _LONGEST))
    for place, number in places(syllables, site).items():
        for part, segments in zip(PARTS, syllables[number], strict=True):
            found[f"{place} {part}"] = " ".join(segments)
    around = {"before": first - 1, "opening": first, "closing": last, "after": last + 1}
    for place, number in around.items():
        inside = 0 <= number < len(syllables)
        found[f"{place} syllable"] = " ".join(flatten([syllables[number]])) if inside else "#"
    return found


class Grammar:
    """It knows a word's stratum and boundaries just if the network does."""

    def __init__(
        self, words: Sequence[Stimulus], applied: Sequence[bool], language: Language
    ) -> None:
        self.language, self.columns, outcomes = language, DictVectorizer(), np.array(applied)
        self.base = logit((outcomes.sum() + 0.5) / (len(outcomes) + 1))
        self.regression = None
        if 0 < outcomes.sum() < len(outcomes):  # With no exception, there is nothing to weigh.
            table = self.columns.fit_transform(map(self.describe, words))
            # Its default prior has a variance of 1.
            self.regression = LogisticRegression(max_iter=2000, tol=1e-6)
            self.regression.fit(table, outcomes)

    def describe(self, word: Stimulus) -> dict[str, str]:
        found, language = _features(word.syllables, word.site), self.language
        if language.stratum:
            found["stratum"] = str(language.is_marked(word.word))
        if language.boundaries:
            found["boundary"] = str(is_at_boundary(language, word.word, word.syllables, word.site))
        return found

    def log_odds(self, words: Sequence[Stimulus]) -> Array:
        """[word]"""
        if self.regression is None or not words:
            return np.full(len(words), self.base)
        return self.regression.decision_function(self.columns.transform(map(self.describe, words)))


def corpus_grammar(experiment: Experiment) -> Grammar | None:
    """The grammar of the run's training words, if they have enough sites."""
    sites = experiment.need(target_sites)
    if len(sites) < experiment.settings.min_sites:
        return None
    return Grammar([s.stimulus for s in sites], [s.applied for s in sites], experiment.language)
