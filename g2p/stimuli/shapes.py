"""Where a rule's site can lie in a word, and which syllables can stand around it."""

from itertools import product
from typing import NamedTuple

from g2p.phonology.features import Features
from g2p.phonology.rules import PARTS, Rule
from g2p.phonology.segments import Form, Syllable


class Shape(NamedTuple):
    length: int  # In syllables.
    syllable: int  # The target's.
    target: str
    reach: int  # How many slots, at three to a syllable, lie from the target's to the trigger's.


class Shapes:
    """It only narrows the draws. `Rule.sites` has the last word on what is a site."""

    def __init__(self, rule: Rule, features: Features) -> None:
        self.rule, self.features = rule, features
        self.part, self.at_edge = PARTS.index(rule.target.position), rule.trigger.position == "edge"
        self.nearest = 0
        if rule.trigger.position != "edge":
            slots = (PARTS.index(rule.trigger.position) - self.part) * rule.step % 3
            self.nearest = slots * rule.step

    def of(self, length: int) -> list[Shape]:
        rule = self.rule
        is_far = (rule.trigger.tier or rule.between) and not self.at_edge
        reaches = [self.nearest + 3 * rule.step * n for n in range(length if is_far else 1)]
        return [
            Shape(length, syllable, target, reach)
            for reach, syllable, target in product(reaches, range(length), rule.change)
            if 0 <= 3 * syllable + self.part + reach < 3 * length
            and (not self.at_edge or syllable == (length - 1 if rule.step > 0 else 0))
        ]

    def may_intervene(self, segments: Form) -> bool:
        """Whether these could all stand between the trigger and the target."""
        return all(
            not self.rule.is_on_tier(s, self.features)
            or any(self.features.belongs(s, members) for members in self.rule.between)
            for s in segments
        )

    def _holds_trigger(self, segments: Form) -> bool:
        """A trigger has its part to itself, or a control would leave half a cluster."""
        on_tier = [s for s in segments if self.rule.is_on_tier(s, self.features)]
        return len(on_tier) == 1 and self.features.belongs(on_tier[0], self.rule.trigger.segments)

    def _holds_target(self, syllable: Syllable, place: int, reach: int) -> bool:
        """Whether the target at this place in its part has the context, as far as that shows."""
        rule, belongs, own = self.rule, self.features.belongs, syllable[self.part]
        before = (*sum(syllable[: self.part], ()), *own[:place])[::-1]
        behind = (*own[place + 1 :], *sum(syllable[self.part + 1 :], ()))
        towards, away, context = behind, before, rule.left[::-1]
        near = own[place + 1 :]
        if rule.step < 0:
            towards, away, context, near = before, behind, rule.right, own[:place]
        if not all(map(belongs, away, context)):
            return False
        if not all(map(belongs, towards, rule.between[:: rule.step])):
            return False
        if reach or self.at_edge:
            is_last = (self.part + rule.step) not in range(3) and abs(reach) == 1
            return self.may_intervene(near) and (not is_last or len(near) >= len(rule.between))
        return any(belongs(segment, rule.trigger.segments) for segment in near)

    def fits(self, syllable: Syllable, offset: int, target: str, reach: int) -> bool:
        """Whether the syllable can stand `offset` syllables from the target's."""
        for part, segments in enumerate(syllable):
            distance = 3 * offset + part - self.part
            if distance == 0:
                places = (n for n, segment in enumerate(segments) if segment == target)
                if not any(self._holds_target(syllable, place, reach) for place in places):
                    return False
            elif distance == reach:
                if not self._holds_trigger(segments):
                    return False
            elif 0 < distance * self.rule.step < abs(reach) and not self.may_intervene(segments):
                return False
        return True
