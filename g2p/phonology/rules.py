"""A phonological rule as data, and where in a word it could apply."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from g2p.errors import suggest
from g2p.io import shipped, yamlfile
from g2p.io.schema import Schema
from g2p.phonology import features
from g2p.phonology.alignment import realisations
from g2p.phonology.language import Language
from g2p.phonology.segments import EDGE, Form, Syllable, sound_positions, sounds

Part = Literal["onset", "nucleus", "coda"]
PARTS: tuple[Part, ...] = ("onset", "nucleus", "coda")


def _is_feature(item: str) -> bool:
    return len(item) > 1 and item[0] in "+-"


def _check_class(items: Form) -> Form:
    if len({_is_feature(item) for item in items}) != 1:
        raise ValueError("list segments, as in [t, s], or features, as in [+coronal, -sonorant]")
    for name in (item[1:] for item in items if _is_feature(item)):
        if name not in features.NAMES:
            raise ValueError(f"unknown feature '{name}'. {suggest(name, features.NAMES)}")
    return items


SegmentClass = Annotated[Form, AfterValidator(_check_class)]
Name = Annotated[str, Field(pattern=r"^\w[\w-]*$", max_length=60)]


def _check_region(name: str) -> str:
    if not re.fullmatch(r"trigger|target|first|last|end|(syllable|vowel)_[1-9]\d*", name):
        known = ("trigger", "target", "first", "last", "end", "syllable_1", "vowel_1")
        raise ValueError(f"there is no region '{name}'. {suggest(name, known)}")
    return name


Region = Annotated[str, AfterValidator(_check_region)]


@cache
def belongs(segment: str, members: Form) -> bool:
    """Whether the segment is in a class, which lists either segments or features."""
    if segment == EDGE or not _is_feature(members[0]):
        return segment in members
    return features.has(segment, {item[1:]: item[0] == "+" for item in members})


class Trigger(Schema):
    position: Part | Literal["edge"]
    segments: SegmentClass = (EDGE,)
    side: Literal["left", "right"] = "left"

    @model_validator(mode="after")
    def _edge_is_alone(self) -> Self:
        if (self.position == "edge") != (self.segments == (EDGE,)):
            raise ValueError("give 'segments', unless the position is 'edge', which takes none")
        return self


class Target(Schema):
    position: Part
    segments: SegmentClass


class Factor(Schema):
    """One slot of a frame that is filled from `level` or from `against`, the rest being held."""

    syllable: Literal["first", "trigger", "target", "last"]
    position: Part
    level: SegmentClass
    against: SegmentClass
    hold: dict[Part, SegmentClass] = {}
    ordinary: bool = True
    # For the report's sentences: what is varied, and what words have on either side of it.
    title: str = ""
    names: tuple[str, str] | None = None


class Frames(Schema):
    avoid_triggers: Form = ()
    avoid_endings: Form = ()


class Site(NamedTuple):
    """Positions among a word's sounds. The edges of the word are -1 and its length."""

    trigger: int
    target: int
    syllable: int  # The target's, from 0.

    def segment(self, ur: Form) -> str:
        return sounds(ur)[self.target]

    def surface(self, ur: Form, sr: Form) -> str | None:
        """What the target comes out as, or None if it is deleted."""
        position = realisations(ur, sr).get(sound_positions(ur)[self.target])
        return None if position is None else sr[position]


class Rule(Schema):
    name: Name
    title: str = ""
    verb: str = "undergo the rule"  # For the report: "Words of three syllables ... less often".
    trigger: Trigger
    target: Target
    change: dict[str, str] = Field(min_length=1)
    unchanged: dict[str, str] = {}  # Where a target is not written alike in UR and SR.
    left: tuple[SegmentClass, ...] = ()
    right: tuple[SegmentClass, ...] = ()
    controls: SegmentClass
    nontargets: dict[str, str] = {}
    frames: Frames = Frames()
    regions: tuple[Region, ...] = ()
    factors: dict[Name, Factor | Literal["syllable_count", "site_position"]] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for before, after in self.outcomes.items():
            if self.unchanged.get(before, before) == after:
                raise ValueError(f"change: '{before}' must change into something else")
            if belongs(before, self.target.segments) != (before in self.change):
                key, verb = ("change", "is not") if before in self.change else ("nontargets", "is")
                raise ValueError(f"{key}: '{before}' {verb} among target.segments")
        for segment in self.target.segments:
            if not _is_feature(segment) and segment not in self.change:
                raise ValueError(f"change: say what the target '{segment}' becomes")
        for segment in self.controls:
            if belongs(segment, self.trigger.segments) and not _is_feature(segment):
                raise ValueError(f"controls: '{segment}' is a trigger too")
        return self

    @property
    def label(self) -> str:
        return self.title or self.name

    @property
    def outcomes(self) -> dict[str, str]:
        """What each target becomes, and what each non-target would."""
        return self.nontargets | self.change

    @property
    def step(self) -> int:
        """From the target to the trigger."""
        return -1 if self.trigger.side == "left" else 1

    def sites(
        self, syllables: Sequence[Syllable], *, control: bool = False, nontargets: bool = False
    ) -> list[Site]:
        """Where a target stands beside a trigger, or with `control`, beside a control."""
        slots = [
            (segment, part, number)
            for number, syllable in enumerate(syllables)
            for part, segments in zip(PARTS, syllable, strict=True)
            for segment in segments
        ]
        targets = self.outcomes if nontargets else self.change
        neighbours = self.controls if control else self.trigger.segments

        def at(position: int) -> str:
            return slots[position][0] if 0 <= position < len(slots) else EDGE

        found = []
        for target, (segment, part, number) in enumerate(slots):
            trigger = target + self.step
            if segment not in targets or part != self.target.position:
                continue
            if not belongs(at(trigger), neighbours):
                continue
            if self.trigger.position not in ("edge", at(trigger) != EDGE and slots[trigger][1]):
                continue
            first, last = sorted((trigger, target))
            context = [
                *enumerate(self.left, first - len(self.left)),
                *enumerate(self.right, last + 1),
            ]
            if all(belongs(at(position), members) for position, members in context):
                found.append(Site(trigger, target, number))
        return found

    def applied(self, site: Site, ur: Form, sr: Form) -> bool:
        """Whether the site's target surfaces changed."""
        outcome = self.outcomes[site.segment(ur)]
        return outcome in sr and site.surface(ur, sr) == outcome  # To align the forms is slow.


def load_rule(given: str | Path) -> Rule:
    """A rule by path or shipped name."""
    path = shipped.find(given, shipped.RULES, "rule")
    return yamlfile.validate(Rule, yamlfile.read(path), given)


def shipped_rules(language: Language) -> list[Rule]:
    return list(map(load_rule, shipped.names(shipped.RULES))) if language.has_shipped_rules else []
