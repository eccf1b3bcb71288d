"""A phonological rule as data, and where in a word it could apply."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from g2p.errors import NunchiError, suggest
from g2p.io import shipped, yamlfile
from g2p.io.schema import Schema
from g2p.phonology.alignment import stretch
from g2p.phonology.features import Features, is_feature, standard_name
from g2p.phonology.language import Language
from g2p.phonology.segments import EDGE, NOTHING, Form, Syllable, sounds

Part = Literal["onset", "nucleus", "coda"]
PARTS: tuple[Part, ...] = ("onset", "nucleus", "coda")
SyllableName = Literal["first", "trigger", "target", "last"]
SYLLABLES: tuple[SyllableName, ...] = ("first", "trigger", "target", "last")


def _check_class(items: Form) -> Form:
    if len({is_feature(item) for item in items}) != 1:
        raise ValueError("list segments, as in [t, s], or features, as in [+coronal, -sonorant]")
    return items


SegmentClass = Annotated[Form, AfterValidator(_check_class)]
Result = Annotated[str, BeforeValidator(lambda given: NOTHING if given in (None, "") else given)]
Name = Annotated[str, Field(pattern=r"^\w[\w-]*$", max_length=60)]


def _check_region(name: str) -> str:
    if not re.fullmatch(r"trigger|target|first|last|end|(syllable|vowel)_[1-9]\d*", name):
        known = ("trigger", "target", "first", "last", "end", "syllable_1", "vowel_1")
        raise ValueError(f"there is no region '{name}'. {suggest(name, known)}")
    return name


Region = Annotated[str, AfterValidator(_check_region)]


class Trigger(Schema):
    position: Part | Literal["edge"]
    segments: SegmentClass = (EDGE,)
    side: Literal["left", "right"] = "left"
    tier: SegmentClass | None = None  # The trigger is the nearest segment of this class.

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

    syllable: SyllableName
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

    @property
    def distance(self) -> int:
        """The number of segments between the trigger and the target."""
        return abs(self.trigger - self.target) - 1

    def segment(self, ur: Form) -> str:
        return sounds(ur)[self.target]


class Rule(Schema):
    name: Name
    title: str = ""
    verb: str = "undergo the rule"  # For the report: "Words of three syllables ... less often".
    trigger: Trigger
    target: Target
    change: dict[str, Result] = Field(min_length=1)
    unchanged: dict[str, Result] = {}  # Where a target is not written alike in UR and SR.
    left: tuple[SegmentClass, ...] = ()
    between: tuple[SegmentClass, ...] = ()
    right: tuple[SegmentClass, ...] = ()
    controls: SegmentClass
    nontargets: dict[str, Result] = {}
    frames: Frames = Frames()
    regions: tuple[Region, ...] = ()
    factors: dict[Name, Factor | Literal["syllable_count", "site_position", "distance"]] = {}

    @model_validator(mode="before")
    @classmethod
    def _distance_is_a_factor(cls, given: Any) -> Any:
        trigger = given.get("trigger") if isinstance(given, dict) else None
        if isinstance(trigger, dict) and trigger.get("tier"):
            factors = given.get("factors", {})
            if isinstance(factors, dict) and "distance" not in factors.values():
                return given | {"factors": {"distance": "distance"} | factors}
        return given

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if NOTHING in (*self.outcomes, *self.target.segments):
            raise ValueError("change: state an insertion on the segment beside it, as in {j: n j}")
        for target in self.outcomes:
            if len(target.split()) != 1:
                raise ValueError(
                    f"change: '{target}' is not one segment. Give the rest of a cluster under "
                    "'left', 'between' or 'right'"
                )
            if len(set(self.forms(target))) == 1:
                raise ValueError(f"change: '{target}' must change into something else")
        for segment in self.target.segments:
            if not is_feature(segment) and segment not in self.change:
                raise ValueError(f"change: say what the target '{segment}' becomes")
        if self.trigger.tier and self.between:
            raise ValueError("between: a trigger on a tier has anything off that tier between")
        if NOTHING in self.controls and (self.trigger.tier or self.trigger.position == "edge"):
            raise ValueError("controls: ∅ cannot stand for an edge, or for a trigger on a tier")
        if "distance" in self.factors.values() and not self.trigger.tier:
            raise ValueError("factors: 'distance' needs a trigger on a tier")
        return self

    def _classes(self) -> Iterator[tuple[str, Form]]:
        """Every class, with the key that it stands under."""
        yield from (("trigger", self.trigger.segments), ("tier", self.trigger.tier or ()))
        yield from (("target", self.target.segments), ("controls", self.controls))
        for key in ("left", "between", "right"):
            yield from ((key, members) for members in getattr(self, key))
        for name, factor in self.factors.items():
            if isinstance(factor, Factor):
                for members in (factor.level, factor.against, *factor.hold.values()):
                    yield f"factors.{name}", members

    def _mistakes(self, features: Features) -> Iterator[str]:
        for key, members in self._classes():
            for name in (item[1:] for item in members if is_feature(item)):
                if standard_name(name) not in features.names:
                    yield f"{key}: unknown feature '{name}'. {suggest(name, features.names)}"
        for segment in self.outcomes:
            if features.belongs(segment, self.target.segments) != (segment in self.change):
                key, verb = ("change", "is not") if segment in self.change else ("nontargets", "is")
                yield f"{key}: '{segment}' {verb} among target.segments."
        for key, members in (("trigger", self.trigger.segments), ("controls", self.controls)):
            for segment in (s for s in members if not is_feature(s) and s not in (EDGE, NOTHING)):
                if key == "controls" and features.belongs(segment, self.trigger.segments):
                    yield f"controls: '{segment}' is a trigger too."
                if not self.is_on_tier(segment, features):
                    yield f"{key}: '{segment}' is not on the tier."

    def check(self, features: Features) -> None:
        """Raise for the mistakes that show only once the language's features are known."""
        if mistake := next(self._mistakes(features), None):
            raise NunchiError(f"The rule {self.name}, under {mistake}")

    @property
    def label(self) -> str:
        return self.title or self.name

    @cached_property
    def outcomes(self) -> dict[str, str]:
        """What each target becomes, and what each non-target would."""
        return self.nontargets | self.change

    def forms(self, target: str) -> tuple[Form, Form]:
        """What a target comes out as if the rule applies, and if it does not."""
        changed, unchanged = (
            tuple(segment for segment in text.split() if segment != NOTHING)
            for text in (self.outcomes[target], self.unchanged.get(target, target))
        )
        return changed, unchanged

    @property
    def inserts(self) -> bool:
        return any(self.forms(target)[0][1:] for target in self.change)

    @property
    def step(self) -> int:
        """From the target to the trigger."""
        return -1 if self.trigger.side == "left" else 1

    def is_on_tier(self, segment: str, features: Features) -> bool:
        """With no tier every segment is, so the trigger is the target's neighbour."""
        return self.trigger.tier is None or features.belongs(segment, self.trigger.tier)

    def trigger_place(self, word: Form, target: int, features: Features) -> int:
        """Where a trigger would stand for a target at this place among the word's sounds."""
        place = target + self.step * (1 + len(self.between))
        while 0 <= place < len(word) and not self.is_on_tier(word[place], features):
            place += self.step
        return place

    def sites(
        self,
        syllables: Sequence[Syllable],
        features: Features,
        *,
        control: bool = False,
        nontargets: bool = False,
    ) -> list[Site]:
        """Where a target has its trigger, or with `control`, a control in the trigger's place."""
        slots = [
            (segment, part, number)
            for number, syllable in enumerate(syllables)
            for part, segments in zip(PARTS, syllable, strict=True)
            for segment in segments
        ]
        word, found = tuple([slot[0] for slot in slots]), []
        targets = self.outcomes if nontargets else self.change

        def at(position: int) -> str:
            return word[position] if 0 <= position < len(word) else EDGE

        for target, (segment, part, number) in enumerate(slots):
            if segment not in targets:
                continue
            trigger = self.trigger_place(word, target, features)
            if not features.belongs(
                at(trigger), self.controls if control else self.trigger.segments
            ):
                continue
            is_inside = 0 <= trigger < len(word)
            trigger_part = slots[trigger][1] if is_inside else "edge"
            if control and features.belongs(at(trigger), self.trigger.segments):
                continue
            # A vowel in a consonant's place, or the reverse, divides the word into other syllables.
            if control and (trigger_part == "nucleus") != (self.trigger.position == "nucleus"):
                is_placed = (part == "nucleus") == (self.target.position == "nucleus")
            else:
                is_placed = part == self.target.position
                is_placed &= self.trigger.position in ("edge", trigger_part)
            first, last = sorted((trigger, target))
            context = [
                *enumerate(self.left, first - len(self.left)),
                *enumerate(self.between, first + 1),
                *enumerate(self.right, last + 1),
            ]
            if is_placed and all(features.belongs(at(n), members) for n, members in context):
                found.append(Site(trigger, target, number))
        return found

    def surface(self, site: Site, ur: Form, sr: Form, features: Features) -> Form:
        """What the site's target comes out as."""
        changed, _ = self.forms(site.segment(ur))
        return sr[stretch(sounds(ur), site.target, changed, sr, features)]

    def applied(self, site: Site, ur: Form, sr: Form, features: Features) -> bool:
        """Whether the site's target surfaces changed."""
        changed, _ = self.forms(site.segment(ur))
        is_possible = all(segment in sr for segment in changed)  # To align the forms is slow.
        return is_possible and self.surface(site, ur, sr, features) == changed


def load_rule(given: str | Path) -> Rule:
    """A rule by path or shipped name."""
    path = shipped.find(given, shipped.RULES, "rule")
    return yamlfile.validate(Rule, yamlfile.read(path), given)


def shipped_rules(language: Language) -> list[Rule]:
    return list(map(load_rule, shipped.names(shipped.RULES))) if language.has_shipped_rules else []
