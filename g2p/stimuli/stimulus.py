"""A stimulus, and a set of them in two conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from g2p.decoding.transducer import Transducer
from g2p.phonology.alignment import realisations
from g2p.phonology.language import Language
from g2p.phonology.rules import Rule, Site
from g2p.phonology.segments import Form, Syllable, flatten

Syllables = tuple[Syllable, ...]
Outcome = Literal["changed", "unchanged", "other"]


class Candidates(NamedTuple):
    """What the target is at the decision step, if the rule applies and if it does not."""

    changed: str
    unchanged: str


@dataclass(frozen=True)
class Stimulus:
    word: str
    syllables: Syllables
    site: Site
    pair: str = ""
    human: float | None = None
    # The output that is forced before the decision step, and for each of its segments the sound
    # that it realises, or -1.
    prefix: Form = ()
    origins: tuple[int, ...] = ()
    candidates: Candidates | None = None  # None if the rule says nothing of the target.

    @cached_property
    def sounds(self) -> Form:
        return flatten(self.syllables)

    @property
    def target(self) -> str:
        return self.sounds[self.site.target]

    def outcome(self, sr: Form) -> Outcome:
        """What became of the target in this output."""
        step: int | None = len(self.prefix)
        if sr[:step] != self.prefix:
            step = realisations(self.sounds, sr).get(self.site.target)
        if self.candidates is None or step is None or step >= len(sr):
            return "other"
        if sr[step] == self.candidates.changed:
            return "changed"
        return "unchanged" if sr[step] == self.candidates.unchanged else "other"


class Contrast(NamedTuple):
    """If paired, the two lists are partners in order."""

    name: str
    trigger: list[Stimulus]
    control: list[Stimulus]
    paired: bool
    made_controls: bool = False  # The researcher gave trigger words alone.

    @property
    def words(self) -> list[Stimulus]:
        return self.trigger + self.control


@dataclass
class Decisions:
    """Gives stimuli their decision step: the forced prefix, and the two candidates after it.

    The prefix is the regular pronunciation. Where the language knows none, it is what the model's
    seeds say together.
    """

    rule: Rule
    language: Language
    transducer: Transducer

    def _prepare(self, stimulus: Stimulus, sr: Form) -> Stimulus:
        links, target = realisations(stimulus.sounds, sr), stimulus.site.target
        after_previous = max((j + 1 for i, j in links.items() if i < target), default=0)
        step = links.get(target, after_previous)
        origin = {j: i for i, j in links.items()}
        segment, candidates = stimulus.target, None
        if changed := self.rule.outcomes.get(segment):
            candidates = Candidates(changed, self.rule.unchanged.get(segment, segment))
        return replace(
            stimulus,
            prefix=sr[:step],
            origins=tuple(origin.get(j, -1) for j in range(step)),
            candidates=candidates
            if candidates and self.transducer.target.knows(candidates)
            else None,
        )

    def __call__(self, stimuli: Sequence[Stimulus]) -> list[Stimulus]:
        srs = [self.language.regular(s.word) or () for s in stimuli]
        if not all(srs):
            srs = self.transducer.predict([self.language.underlying(s.word) for s in stimuli])
        return list(map(self._prepare, stimuli, srs))

    def contrast(self, contrast: Contrast) -> Contrast:
        return contrast._replace(trigger=self(contrast.trigger), control=self(contrast.control))
