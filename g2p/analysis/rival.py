"""A grammar of the corpus as the model's rival, on a researcher's own words."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from g2p.analysis.experiment import Experiment
from g2p.analysis.maxent import Grammar, corpus_grammar
from g2p.analysis.statistics import Array
from g2p.corpus.arrays import Forms
from g2p.phonology.alignment import after, realisations
from g2p.phonology.features import Features
from g2p.phonology.rules import Site
from g2p.phonology.segments import Form, flatten
from g2p.stimuli.slots import locate
from g2p.stimuli.stimulus import Stimulus

_WORDS = 4000  # The most that a grammar of one alternation is fitted on.
Context = tuple[tuple[int, str], ...]  # Sounds, by their offset from the target.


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


def _spoken(sounds: Form, start: int, end: int, sr: Form, features: Features) -> Form:
    """What these of a word's sounds come out as, with anything inserted beside them."""
    links = realisations(sounds, sr, features)
    return sr[after(links, start) : min((j for i, j in links.items() if i >= end), default=len(sr))]


def _alternation(word: Stimulus, features: Features) -> tuple[Form, Form, Form]:
    """The sounds in which the candidates differ, and what each candidate has for them."""
    assert word.candidates
    start = end = word.site.target
    for sr, difference in zip(word.candidates, word.candidates.differences, strict=True):
        links, stop = realisations(word.sounds, sr, features), len(word.prefix) + len(difference)
        end = max([end, *(i for i, j in links.items() if j < stop)])
    changed, unchanged = (
        _spoken(word.sounds, start, end + 1, sr, features) for sr in word.candidates
    )
    return word.sounds[start : end + 1], changed, unchanged


def _occurrences(
    experiment: Experiment, urs: Forms, run: Form, trigger: Context
) -> list[tuple[Stimulus, Form]]:
    """Training words with this run of sounds and any trigger, and what the run comes out as."""
    language, wanted = experiment.language, dict((*enumerate(run), *trigger))
    pattern = [
        {wanted[offset]} if offset in wanted else set(urs.symbols)
        for offset in range(min(wanted), max(wanted) + 1)
    ]
    pairs, found = experiment.model.corpus.train.take(urs.hold(pattern)), []
    for pair in pairs[:: 1 + len(pairs) // _WORDS]:
        syllables = tuple(language.syllables(pair.word))
        sounds = flatten(syllables)
        for start in range(-min(wanted), len(sounds) - max(wanted)):
            if all(sounds[start + offset] == sound for offset, sound in wanted.items()):
                site = Site(start, start, locate(syllables, start)[0])
                spoken = _spoken(sounds, start, start + len(run), pair.sr, language.features)
                found.append((Stimulus(pair.word, syllables, site), spoken))
    return found


def _trigger(word: Stimulus) -> Context:
    trigger, target, _ = word.site
    return ((trigger - target, word.sounds[trigger]),) if 0 <= trigger < len(word.sounds) else ()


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
    urs = experiment.model.corpus.train.urs.sounds()
    occurrences = cache(partial(_occurrences, experiment, urs))

    @cache
    def grammar_of(run: Form, changed: Form, unchanged: Form, trigger: Context) -> Grammar | None:
        cases = [case for case in occurrences(run, trigger) if case[1] in (changed, unchanged)]
        if len(cases) < experiment.settings.min_sites or changed == unchanged:
            return grammar_of(run, changed, unchanged, ()) if trigger else None
        applied = [spoken == changed for _, spoken in cases]
        return _Unguided([word for word, _ in cases], applied, experiment.language)

    shared = defaultdict(list)
    for number, word in enumerate(words):
        shared[grammar_of(*_alternation(word, features), _trigger(word))].append(number)
    for grammar, rows in shared.items():
        if grammar:
            found[rows] = grammar.log_odds([words[n] for n in rows])
    return found
