"""A stimulus is a UR with marked places and two candidate SRs. A contrast has two conditions."""

from dataclasses import dataclass, replace
from functools import cached_property
from os.path import commonprefix
from random import Random
from typing import Literal, NamedTuple

from g2p.phonology.alignment import after, realisations
from g2p.phonology.features import Features
from g2p.phonology.rules import Site
from g2p.phonology.segments import Form, Syllable, flatten

Syllables = tuple[Syllable, ...]
Outcome = Literal["changed", "unchanged", "other"]
ENDED = ""  # What follows a form's last segment.
UNMARKED = -1  # The trigger's place where none is marked. As at a word's start, it has no symbol.


class Candidates(NamedTuple):
    """The SR if the change happens, and if it does not."""

    changed: Form
    unchanged: Form

    @property
    def step(self) -> int:
        """The decision step: where the two first differ."""
        return len(commonprefix(self))

    @property
    def differences(self) -> tuple[Form, Form]:
        """What each has between the start and the end that they share. One may have nothing."""
        first, second = (form[self.step :] for form in self)
        shared = len(commonprefix([first[::-1], second[::-1]]))
        return first[: len(first) - shared], second[: len(second) - shared]

    @property
    def choices(self) -> tuple[str, str]:
        """The symbol that each has at the decision step."""
        first, second = ((*form, ENDED)[self.step] for form in self)
        return first, second


@dataclass(frozen=True)
class Stimulus:
    word: str
    syllables: Syllables
    site: Site
    pair: str = ""
    candidates: Candidates | None = None  # None if the rule says nothing of the target.
    line: int = 0  # In the researcher's file. A control that was made has its partner's.
    # The output that is forced before the decision step, and for each of its segments the sound
    # that it realises, or -1.
    prefix: Form = ()
    origins: tuple[int, ...] = ()

    @cached_property
    def sounds(self) -> Form:
        return flatten(self.syllables)

    @property
    def target(self) -> str:
        return self.sounds[self.site.target]

    @cached_property
    def _signs(self) -> list[tuple[Outcome, Form, Form]]:
        """Each candidate, with what it has from the decision step on that the other lacks."""
        if self.candidates is None:
            return []
        names: tuple[Outcome, ...] = ("changed", "unchanged")
        pairs = zip(self.candidates.differences, self.candidates.choices, strict=True)
        signs = [difference or (choice,) for difference, choice in pairs]
        return list(zip(names, self.candidates, signs, strict=True))

    def outcome(self, sr: Form, features: Features) -> Outcome:
        """Which candidate this output sides with. It may depart from both elsewhere."""
        for name, candidate, sign in self._signs:
            step = len(self.prefix)
            if sr[:step] != self.prefix:
                step = after(realisations(candidate, sr, features), step)
            if (*sr, ENDED)[step : step + len(sign)] == sign:
                return name
        return "other"

    def marking(self, sound: int) -> "Stimulus":
        """With this sound marked as if it were the trigger."""
        return replace(self, site=self.site._replace(trigger=sound))

    def other_sound(self) -> int:
        """A sound on the trigger's side of the target if possible, where the same kinds see it."""
        trigger, target, _ = self.site
        others = [sound for sound in range(len(self.sounds)) if sound not in (trigger, target)]
        alike = [sound for sound in others if (sound < target) == (trigger < target)]
        return Random(self.word).choice(alike or others or [len(self.sounds)])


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
