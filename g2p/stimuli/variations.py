"""Frames in which one thing is varied, and everything else is held."""

from functools import partial
from typing import NamedTuple

from g2p.phonology.features import Features
from g2p.phonology.rules import PARTS, Factor, Part, Site
from g2p.phonology.segments import NOTHING, Form, Syllable
from g2p.stimuli.frames import Frame, Frames
from g2p.stimuli.slots import locate, places, substitute, with_part
from g2p.stimuli.stimulus import Stimulus, Syllables

_VALUES = 6  # The most segments tried on each side of a factor, in one frame.
_STRUCTURAL = {"syllable_count": ("3 syllables", "2 syllables"), "site_position": ("late", "early")}


class Variant(NamedTuple):
    stimulus: Stimulus
    value: str
    at_level: bool


def _slot(syllable: str, position: Part, syllables: Syllables, site: Site) -> tuple[int, int, int]:
    """The syllable, part and place that a factor varies. In a part, the last but the target."""
    number, part = places(syllables, site)[syllable], PARTS.index(position)
    last = max(len(syllables[number][part]) - 1, 0)
    is_target = last > 0 and locate(syllables, site.target) == (number, part, last)
    return number, part, last - is_target


def segment_in(syllable: str, position: Part, syllables: Syllables, site: Site) -> str:
    """What a word has in the slot that a factor names."""
    number, part, place = _slot(syllable, position, syllables, site)
    return (syllables[number][part] or (NOTHING,))[place]


def side(factor: Factor, segment: str, features: Features) -> bool | None:
    """True at the factor's level, False against it, and None for neither."""
    if features.belongs(segment, factor.level):
        return True
    return False if features.belongs(segment, factor.against) else None


def slot_variants(
    frames: Frames, factor: Factor, stimulus: Stimulus, values: int = _VALUES
) -> list[Variant] | None:
    """The word with up to so many segments from each side of the factor, if both have any."""
    syllables = stimulus.syllables
    number, part, place = _slot(factor.syllable, factor.position, syllables, stimulus.site)
    for name, members in factor.hold.items():
        held = [
            s
            for s in frames.inventory.segments(PARTS.index(name))
            if frames.features.belongs(s, members)
        ]
        if not held:
            return None
        syllables = with_part(syllables, number, PARTS.index(name), (frames.random.choice(held),))
    segments = frames.inventory.segments(part, place < len(syllables[number][part]) - 1)
    segments = segments + [NOTHING] * (NOTHING in factor.level + factor.against)
    sides: dict[bool, list[Variant]] = {True: [], False: []}
    for segment in frames.random.sample(segments, len(segments)):
        at_level = side(factor, segment, frames.features)
        if at_level is None or len(sides[at_level]) == values:
            continue
        old = syllables[number][part]
        new = () if segment == NOTHING else (*old[:place], segment, *old[place + 1 :])
        changed = with_part(syllables, number, part, new)
        variant = frames.trigger(changed, factor.ordinary)
        if variant and (variant.target, variant.site.syllable) == (
            stimulus.target,
            stimulus.site.syllable,
        ):
            sides[at_level].append(Variant(variant, segment, at_level))
    return sides[True] + sides[False] if all(sides.values()) else None


def _has_nucleus(syllable: Syllable, nucleus: Form) -> bool:
    return syllable[1] == nucleus


def _structural_variants(
    frames: Frames, name: str, short: Stimulus, at_start: bool
) -> list[Variant] | None:
    # The added syllable has the first one's vowel, so that the word's first vowel is held.
    added = frames.syllable(1, 3, _has_nucleus, short.syllables[0][1])
    if added is None:
        return None
    early, late = (
        frames.trigger((*short.syllables, added)),
        frames.trigger((added, *short.syllables)),
    )
    early = early if early and early.site == short.site else None
    late = late if late and late.site.syllable == short.site.syllable + 1 else None
    if name == "site_position":
        level, against = late, early
    else:
        level, against = late if at_start else early, short
    if not (level and against):
        return None
    return [
        Variant(level, _STRUCTURAL[name][0], True),
        Variant(against, _STRUCTURAL[name][1], False),
    ]


def factor_frames(frames: Frames, factor: Factor | str, count: int) -> list[list[Variant]]:
    """For each frame, its variants on both sides of the factor."""
    frames.restart("factor")
    if isinstance(factor, str):
        needed = {2, 3} if factor == "syllable_count" else {3}
        shapes = frames.shapes_of(2) if needed.issubset(frames.lengths) else []
        # A rule that is tied to the end of the word leaves room only at its start.
        for at_start in (False, True)[: len(needed)]:
            make = partial(_structural_variants, frames, factor, at_start=at_start)
            if found := frames.sample(count, make, shapes):
                return found
        return []
    return frames.sample(count, lambda s: slot_variants(frames, factor, s), frames.latest())


def _holds(syllable: Syllable, frames: Frames, segment: str, reach: int) -> bool:
    return frames.shaper.fits(syllable, 0, segment, reach)


def with_target(
    frames: Frames, stimulus: Stimulus, segment: str, ordinary: bool = True
) -> Stimulus | None:
    """With this segment as the target. If it is in a cluster, that may have to be another."""
    syllables, site, part = stimulus.syllables, stimulus.site, frames.shaper.part
    found = frames.trigger(substitute(syllables, site.target, segment), ordinary)
    if not found and syllables[site.syllable][part][1:]:
        place = (site.syllable, len(syllables), _holds, frames, segment, frames.shaper.nearest)
        if host := frames.syllable(*place):
            found = frames.trigger(with_part(syllables, site.syllable, part, host[part]), ordinary)
    return found if found and found.site == site else None


def fitting_segments(frames: Frames, segments: list[str]) -> list[str]:
    """Those that the language allows in the target's place, in a fair share of frames."""
    frames.restart("segments")
    words = frames.sample(60, lambda stimulus: stimulus)
    return [
        segment
        for segment in segments
        if 10 * sum(bool(with_target(frames, s, segment, False)) for s in words) >= len(words)
    ]


def class_frames(frames: Frames, segments: list[str], count: int) -> list[list[Frame]]:
    """For each frame, every one of these segments in the target's slot, each with its control."""

    def make(stimulus: Stimulus) -> list[Frame] | None:
        control, found = frames.random.choice(frames.controls), []
        for segment in segments:
            trigger = with_target(frames, stimulus, segment, ordinary=False)
            partner = trigger and frames.control(trigger, control, ordinary=False)
            if not (trigger and partner):
                return None
            found.append(Frame(trigger, partner))
        if (key := found[0].trigger.word) in used:  # Two words may differ in their target alone.
            return None
        used.add(key)
        return found

    used: set[str] = set()
    frames.restart("class")
    return frames.sample(count, make)
