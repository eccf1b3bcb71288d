"""Explaining one word: its candidates, what each segment does for them, and words like it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from math import exp

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.special import expit

from g2p.analysis.alternation import alternation, occurrences, spoken, spoken_part, trigger_of
from g2p.analysis.results import NO_TABLE, Row, Tables
from g2p.analysis.statistics import Estimate, of_seeds
from g2p.analysis.subjects import Subjects
from g2p.phonology.alignment import after, realisations
from g2p.phonology.korean.notations import Notation, label
from g2p.phonology.rules import Rule, Site, shipped_rules
from g2p.phonology.segments import BOUNDARY, Form, sounds
from g2p.runs.trained import TrainedRun
from g2p.stimuli.decisions import Decisions, target_of
from g2p.stimuli.slots import locate, substitute
from g2p.stimuli.stimulus import UNMARKED, Candidates, Stimulus

_CANDIDATES, _NEIGHBOURS, _SEARCHED = 5, 12, 20_000


@dataclass
class Candidate(Row):
    """The probability of a whole pronunciation: of the seeds together, and in single seeds."""

    sr: str
    role: str | None  # `changed` or `unchanged`.
    probability: float
    least: float
    most: float


@dataclass
class Choice(Row):
    """The choice between the two candidates, at the decision step."""

    word: str
    rule: str | None
    changed: str
    unchanged: str
    place: int  # The target's, among the UR's segments from 1.
    target: str
    probability: Estimate  # Of the change.
    in_training: bool


@dataclass
class Replacement(Row):
    place: int
    segment: str
    replacement: str
    word: str
    probability: Estimate
    shift: float


@dataclass
class Neighbour(Row):
    word: str
    sr: str
    shared: str  # The sounds around the target that it has in common with the word.
    outcome: str  # In the dictionary: `changed`, `unchanged` or `other`.


@dataclass
class WordResults(Tables):
    candidates: list[Candidate]
    choice: Choice | None = None
    replacements: list[Replacement] = field(default_factory=list)
    neighbours: list[Neighbour] = field(default_factory=list)
    segments: Form = field(default=(), metadata=NO_TABLE)
    stimulus: Stimulus | None = field(default=None, metadata=NO_TABLE)


def _shared(a: Form, b: Form) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, a, b)))


class Explainer:
    def __init__(self, model: TrainedRun, word: str, notation: Notation) -> None:
        self.model, self.word, self.notation = model, word, notation
        self.language = language = model.corpus.language
        self.subjects, self.features = Subjects(model.transducer, language), language.features
        self.known_rules = shipped_rules(language)
        self.ur, self.syllables = language.underlying(word), tuple(language.syllables(word))

    def _write(self, sr: Form) -> str:
        return self.language.write(sr, self.notation)

    def _decide(self, rule: Rule | None, words: Sequence[Stimulus]) -> list[Stimulus]:
        decided = Decisions(rule, self.language, self.model.transducer)(words)
        knows = self.model.transducer.target.knows
        return [s for s in decided if s.candidates and knows(s.prefix)]

    def _by_rule(self, rules: Sequence[Rule]) -> tuple[Rule, Stimulus] | None:
        """Of the word's sites, the one that the model is least sure of."""
        found = [
            (rule, stimulus)
            for rule in rules
            for site in rule.sites(self.syllables, self.features)
            for stimulus in self._decide(rule, [Stimulus(self.word, self.syllables, site)])
        ]
        if not found:
            return None
        log_odds = self.subjects.log_odds([stimulus for _, stimulus in found])
        return found[int(np.abs(log_odds.mean(0)).argmin())]

    def _by_output(self, first: Form, second: Form) -> Stimulus:
        """Of the two likeliest outputs, the one that is farther from the UR is the changed one."""
        word = sounds(self.ur)
        candidates = Candidates(
            *sorted((first, second), key=lambda sr: -Levenshtein.distance(word, sr))
        )
        target = target_of(word, candidates, self.features)
        site = Site(UNMARKED, target, locate(self.syllables, target)[0])
        return self._decide(None, [Stimulus(self.word, self.syllables, site, "", candidates)])[0]

    def _candidates(self, srs: list[Form], stimulus: Stimulus | None) -> list[Candidate]:
        transducer = self.model.transducer
        roles = dict(zip(stimulus and stimulus.candidates or (), Candidates._fields, strict=False))
        srs = [sr for sr in dict.fromkeys((*srs, *roles)) if transducer.target.knows(sr)]
        urs, members = [self.ur] * len(srs), map(transducer.member, range(len(transducer.networks)))
        each = np.exp([member.score(urs, srs) for member in members]).T
        rows = [
            Candidate(self._write(sr), roles.get(sr), exp(logprob), seeds.min(), seeds.max())
            for sr, logprob, seeds in zip(srs, transducer.score(urs, srs), each, strict=True)
        ]
        return sorted(rows, key=lambda row: -row.probability)

    def _variants(self, stimulus: Stimulus) -> Iterator[Stimulus]:
        """Each vowel or consonant is replaced by every other. `pair` holds its place."""
        language, source = self.language, self.model.transducer.source
        boundaries = [len(sounds(self.ur[:n])) for n, s in enumerate(self.ur) if s == BOUNDARY]
        for place, old in enumerate(stimulus.sounds):
            for new in sorted(set(sounds(tuple(source.symbols))) - {old}):
                syllables = substitute(self.syllables, place, new)
                is_alike = self.features.is_vowel(new) == self.features.is_vowel(old)
                if is_alike and (word := language.spell(syllables, boundaries)):
                    word = language.mark_like(word, self.word)
                    if source.knows(language.underlying(word)):
                        yield Stimulus(word, syllables, stimulus.site, str(place))

    def _rules_at_target(self, stimulus: Stimulus) -> set[str]:
        return {
            rule.name
            for rule in self.known_rules
            for site in rule.sites(stimulus.syllables, self.features)
            if site.target == stimulus.site.target
        }

    def _with_same_choice(self, stimulus: Stimulus, variants: list[Stimulus]) -> Iterator[Stimulus]:
        """With no rule, the word's two outcomes are put into each variant's own pronunciation."""
        (run, *outcomes), start = alternation(stimulus, self.features), stimulus.site.target
        variants = [s for s in variants if s.sounds[start : start + len(run)] == run]
        srs = self.model.transducer.predict([self.language.underlying(s.word) for s in variants])
        for variant, sr in zip(variants, srs, strict=True):
            part = spoken_part(variant.sounds, start, start + len(run), sr, self.features)
            forms = [sr[: part.start] + outcome + sr[part.stop :] for outcome in outcomes]
            if part.start <= part.stop and forms[0] != forms[1]:
                yield replace(variant, candidates=Candidates(*forms))

    def _replacements(
        self, rule: Rule | None, stimulus: Stimulus, usual: float
    ) -> list[Replacement]:
        # After /k/, 장 is tense by another rule, which says nothing of the /l/ that /k/ replaced.
        usual_rules = self._rules_at_target(stimulus)
        variants = [s for s in self._variants(stimulus) if self._rules_at_target(s) <= usual_rules]
        variants = self._decide(
            rule, variants if rule else list(self._with_same_choice(stimulus, variants))
        )
        if not variants:
            return []
        rows = []
        for variant, seeds in zip(variants, expit(self.subjects.log_odds(variants)).T, strict=True):
            place, found = int(variant.pair), of_seeds(seeds.astype(float))
            old, new = (label(s.sounds[place], self.notation) for s in (stimulus, variant))
            rows.append(Replacement(place + 1, old, new, variant.word, found, found.value - usual))
        return rows

    def _neighbours(self, stimulus: Stimulus) -> list[Neighbour]:
        """Those that share most sounds around the target, and then are nearest in length."""
        (run, *outcomes), pairs = alternation(stimulus, self.features), self.model.corpus.train
        wanted, own, start = (
            (*enumerate(run), *trigger_of(stimulus)),
            stimulus.sounds,
            stimulus.site.target,
        )
        ranked = []
        for pair, other in occurrences(pairs, pairs.urs.sounds(), self.language, wanted, _SEARCHED):
            at = other.site.target
            left, right = (
                _shared(own[:start][::-1], other.sounds[:at][::-1]),
                _shared(own[start:], other.sounds[at:]),
            )
            rank = (
                -left - right,
                abs(len(other.syllables) - len(self.syllables)),
                abs(left - right),
            )
            ranked.append((rank, pair, other, own[start - left : start + right]))
        rows = []
        for _, pair, other, shared in sorted(ranked, key=lambda each: each[0])[:_NEIGHBOURS]:
            said = spoken(other, len(run), pair.sr, self.features)
            outcome = dict(zip(outcomes, Candidates._fields, strict=True)).get(said, "other")
            common = " ".join(label(sound, self.notation) for sound in shared)
            rows.append(
                Neighbour(self.language.bare(pair.word), self._write(pair.sr), common, outcome)
            )
        return rows

    def explain(self, rules: Sequence[Rule]) -> WordResults:
        """With no site of these rules, the choice is between the two likeliest outputs."""
        (found,) = self.model.transducer.decode([self.ur], _CANDIDATES, _CANDIDATES)
        srs = [hypothesis.sr for hypothesis in found]
        if self.model.config.data.reverse or not srs[1:]:
            return WordResults(self._candidates(srs, None))
        rule, stimulus = self._by_rule(rules) or (None, self._by_output(*srs[:2]))
        assert stimulus.candidates
        probability = of_seeds(expit(self.subjects.log_odds([stimulus])[:, 0].astype(float)))
        segments = tuple(label(sound, self.notation) for sound in stimulus.sounds)
        choice = Choice(
            word=self.word,
            rule=rule.label if rule else None,
            changed=self._write(stimulus.candidates.changed),
            unchanged=self._write(stimulus.candidates.unchanged),
            place=stimulus.site.target + 1,
            target=segments[stimulus.site.target],
            probability=probability,
            in_training=self.model.corpus.trained_on([self.ur])[0],
        )
        return WordResults(
            candidates=self._candidates(srs, stimulus),
            choice=choice,
            replacements=self._replacements(rule, stimulus, probability.value),
            neighbours=self._neighbours(stimulus),
            segments=segments,
            stimulus=stimulus,
        )

    def deciding_rows(self, stimulus: Stimulus, sr: Form) -> dict[str, int]:
        """For each kind of attention, the row of the decision, as the word comes out as this SR."""
        step = len(stimulus.prefix)
        if sr[:step] != stimulus.prefix:
            step = after(realisations(stimulus.sounds, sr, self.features), stimulus.site.target)
        positions = [n for n, symbol in enumerate(self.ur) if sounds((symbol,))]
        return {"cross": step, "decoder": step, "encoder": positions[stimulus.site.target]}
