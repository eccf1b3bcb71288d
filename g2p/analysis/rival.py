"""A grammar of the corpus as the model's rival, on a researcher's own words."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from g2p.analysis.alternation import Context, alternation, occurrences, spoken, trigger_of
from g2p.analysis.experiment import Experiment
from g2p.analysis.maxent import Grammar, corpus_grammar
from g2p.analysis.statistics import Array
from g2p.phonology.segments import Form
from g2p.stimuli.stimulus import Stimulus

_WORDS = 4000  # The most that a grammar of one alternation is fitted on.


class _Unguided(Grammar):
    """With no rule to say where the trigger is, it weighs the target's neighbours too."""

    def describe(self, word: Stimulus) -> dict[str, str]:
        target, number = word.site[1:]
        found = super().describe(word.marking(target))
        for offset in (-2, -1, 1, 2, 3):
            found[f"sound {offset}"] = "".join(
                word.sounds[max(target + offset, 0) : max(target + offset + 1, 0)]
            )
        for offset in (-1, 1):
            inside = 0 <= number + offset < len(word.syllables)
            found[f"nucleus {offset}"] = (
                " ".join(word.syllables[number + offset][1]) if inside else ""
            )
        return found


def rival_log_odds(experiment: Experiment, words: Sequence[Stimulus]) -> Array:
    """[word]: what a grammar of the corpus says of a researcher's words, or NaN if it has no say.

    Words that come with their candidates get a grammar for each alternation among them. It is
    fitted on the sites that have a word's marked trigger in the same place, if there are enough.
    """
    found, features = np.full(len(words), np.nan), experiment.features
    if not experiment.design.notes.has_candidates:
        sites = [experiment.rule.sites(s.syllables, features) for s in words]
        rows = [n for n, s in enumerate(words) if s.site in sites[n]]
        if grammar := experiment.need(corpus_grammar):
            found[rows] = grammar.log_odds([words[n] for n in rows])
        return found
    pairs = experiment.model.corpus.train
    urs = pairs.urs.sounds()

    @cache
    def outcomes(run: Form, trigger: Context) -> list[tuple[Stimulus, Form]]:
        alike = occurrences(pairs, urs, experiment.language, (*enumerate(run), *trigger), _WORDS)
        return [(word, spoken(word, len(run), pair.sr, features)) for pair, word in alike]

    @cache
    def grammar_of(run: Form, changed: Form, unchanged: Form, trigger: Context) -> Grammar | None:
        cases = [case for case in outcomes(run, trigger) if case[1] in (changed, unchanged)]
        if len(cases) < experiment.settings.min_sites or changed == unchanged:
            return grammar_of(run, changed, unchanged, ()) if trigger else None
        applied = [said == changed for _, said in cases]
        return _Unguided([word for word, _ in cases], applied, experiment.language)

    shared = defaultdict(list)
    for number, word in enumerate(words):
        shared[grammar_of(*alternation(word, features), trigger_of(word))].append(number)
    for grammar, rows in shared.items():
        if grammar:
            found[rows] = grammar.log_odds([words[n] for n in rows])
    return found
