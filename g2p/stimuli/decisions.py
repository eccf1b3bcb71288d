"""A word's two candidates under a rule, and the decision step at which they part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from g2p.decoding.transducer import Transducer
from g2p.phonology import segments
from g2p.phonology.alignment import realisations, stretch
from g2p.phonology.features import Features
from g2p.phonology.language import Language
from g2p.phonology.rules import Rule
from g2p.phonology.segments import Form
from g2p.stimuli.stimulus import Candidates, Contrast, Stimulus


def target_of(sounds: Form, candidates: Candidates, features: Features) -> int:
    """The first sound that either candidate realises from the decision step on."""
    links = (realisations(sounds, sr, features) for sr in candidates)
    later = (i for found in links for i, j in found.items() if j >= candidates.step)
    return min(later, default=len(sounds) - 1)


@dataclass
class Decisions:
    """Away from the target, a rule's candidates have the regular pronunciation.

    Where the language knows none, they have what the model's seeds say together.
    """

    rule: Rule | None
    language: Language
    transducer: Transducer

    def _with_prefix(self, stimulus: Stimulus, sr: Form, step: int) -> Stimulus:
        links = realisations(stimulus.sounds, sr, self.language.features)
        origin = {j: i for i, j in links.items()}
        return replace(
            stimulus, prefix=sr[:step], origins=tuple(origin.get(j, -1) for j in range(step))
        )

    def _given(self, stimulus: Stimulus, candidates: Candidates) -> Stimulus:
        stimulus = replace(stimulus, candidates=candidates)
        return self._with_prefix(stimulus, candidates.unchanged, candidates.step)

    def _by_rule(self, stimulus: Stimulus, sr: Form) -> Stimulus:
        sounds, target, features = stimulus.sounds, stimulus.site.target, self.language.features
        if not (self.rule and stimulus.target in self.rule.outcomes):
            place = stretch(sounds, target, (stimulus.target,), sr, features)
            return self._with_prefix(stimulus, sr, place.start)
        changed, unchanged = self.rule.forms(stimulus.target)
        place = stretch(sounds, target, changed, sr, features)
        if not changed and stimulus.target not in self.rule.unchanged:
            unchanged = (
                sr[place] or unchanged
            )  # If it stays, another rule may alter it: 값이 [갑씨].
        links = realisations(sounds, sr, features)
        merged = [n for n in (target - 1, target + 1) if links.get(n, -1) == links.get(target)]
        if merged and not changed:  # The segment that it coalesced with stays.
            changed = (sounds[merged[0]],)
        elif merged == [target + 1] and sr[place] == changed:
            unchanged += (sounds[target + 1],)
        if not self.transducer.target.knows(changed + unchanged):
            return self._with_prefix(stimulus, sr, place.start)
        forms = [sr[: place.start] + form + sr[place.stop :] for form in (changed, unchanged)]
        # What is inserted may feed a regular rule: the [n] of 떡잎 [떵닙] nasalises the /k/.
        if changed[1:] and (fed := self.language.regular_with(stimulus.word, target, changed)):
            forms[0] = fed if fed != forms[1] and self.transducer.target.knows(fed) else forms[0]
        return self._given(stimulus, Candidates(*forms))

    def _own_outputs(self, words: list[str]) -> list[Form]:
        """A segment that the model never heard stays itself, though the model may mishear it."""
        urs, unheard = list(map(self.language.underlying, words)), self.transducer.source.unheard
        srs = self.transducer.predict(urs)
        for n, ur in enumerate(map(segments.sounds, urs if unheard else ())):
            if not set(ur).isdisjoint(unheard):
                links = realisations(ur, srs[n], self.language.features)
                kept = {j: ur[i] for i, j in links.items() if ur[i] in unheard}
                srs[n] = tuple(kept.get(j, segment) for j, segment in enumerate(srs[n]))
        return srs

    def __call__(self, stimuli: Sequence[Stimulus]) -> list[Stimulus]:
        words = [s.word for s in stimuli if not s.candidates]
        srs = [self.language.regular(word) or () for word in words]
        if not all(srs):
            srs = self._own_outputs(words)
        spoken = dict(zip(words, srs, strict=True))
        return [
            self._given(s, s.candidates) if s.candidates else self._by_rule(s, spoken[s.word])
            for s in stimuli
        ]

    def contrast(self, contrast: Contrast) -> Contrast:
        return contrast._replace(trigger=self(contrast.trigger), control=self(contrast.control))
