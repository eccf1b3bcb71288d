"""Frames for a trigger on a tier, in which more and more stands between it and the target."""

from collections.abc import Iterator

from g2p.phonology.rules import PARTS, Site
from g2p.phonology.segments import Syllable, flatten
from g2p.stimuli.frames import Frame, Frames
from g2p.stimuli.slots import locate, site_span, with_part
from g2p.stimuli.stimulus import Stimulus, Syllables
from g2p.stimuli.variations import Variant

NEAR = 1  # The most segments between a near trigger and its target.
_FARTHEST = 8
_TRIES = 40


def _is_off_tier(syllable: Syllable, frames: Frames, spared: int | None = None) -> bool:
    parts = (segments for part, segments in enumerate(syllable) if part != spared)
    return all(map(frames.shaper.may_intervene, parts))


def _has_length(syllable: Syllable, part: int, length: int) -> bool:
    return len(syllable[part]) == length


def _with_syllable(stimulus: Stimulus, added: Syllable) -> tuple[Syllables, Site]:
    """With one more syllable after the first of the site's."""
    first, _ = site_span(stimulus.syllables, stimulus.site)
    syllables = (*stimulus.syllables[: first + 1], added, *stimulus.syllables[first + 1 :])
    start, more = len(flatten(syllables[: first + 1])), len(flatten([added]))
    trigger, target = (place + more * (place >= start) for place in stimulus.site[:2])
    return syllables, Site(trigger, target, locate(syllables, target)[0])


def _altered(frames: Frames, stimulus: Stimulus) -> Iterator[Syllables]:
    """With another syllable, or a longer onset or coda, between the trigger and the target."""
    syllables, length = stimulus.syllables, len(stimulus.sounds)
    may_grow = not frames.settings.syllables and len(syllables) < frames.inventory.longest
    if may_grow and (added := frames.syllable(1, 3, _is_off_tier, frames)):
        yield _with_syllable(stimulus, added)[0]
    first, last = (
        locate(syllables, place)[:2] if 0 <= place < length else (place, 0)
        for place in sorted(stimulus.site[:2])
    )
    for number in range(len(syllables)):
        for part in (0, 2):
            longer = (_has_length, part, len(syllables[number][part]) + 1)
            if first < (number, part) < last and (
                other := frames.syllable(number, len(syllables), *longer)
            ):
                yield with_part(syllables, number, part, other[part])


def distance_frames(frames: Frames, count: int) -> list[list[Frame]]:
    """For each frame, a pair at each distance that it can be stretched to, the nearest first."""

    def make(short: Stimulus) -> list[Frame] | None:
        if short.site.distance > NEAR or not (nearest := frames.match(short)):
            return None
        control = nearest.control.sounds[nearest.control.site.trigger]
        found = {short.site.distance: nearest}
        for _ in range(_TRIES):
            start = frames.random.choice(list(found.values())).trigger
            for syllables in _altered(frames, start):
                word = frames.trigger(syllables)
                if not word or word.site.distance > _FARTHEST or word.site.distance in found:
                    continue
                if partner := frames.control(word, control):
                    found[word.site.distance] = Frame(word, partner)
        return [found[distance] for distance in sorted(found)] if max(found) > NEAR else None

    frames.restart("distance")
    return frames.sample(count, make, frames.nearest(frames.shapes))


def as_factor(stretched: list[list[Frame]]) -> list[list[Variant]]:
    """Far against near, in the words with the trigger."""
    return [
        [Variant(s, str(s.site.distance), s.site.distance > NEAR) for s, _ in frames]
        for frames in stretched
    ]


def intervener_frames(frames: Frames, count: int) -> dict[str, list[Frame]]:
    """The same frames with each segment between, in a syllable of its own.

    The segment has the part of the syllable that the trigger has. It may be on the tier.
    """
    position = frames.rule.trigger.position
    if position == "edge":
        return {}
    part, segments = PARTS.index(position), frames.inventory.segments(PARTS.index(position))

    def make(short: Stimulus) -> dict[str, Frame] | None:
        host, near = frames.syllable(1, 3, _is_off_tier, frames, part), frames.match(short)
        if not (host and near and len(set(site_span(short.syllables, short.site))) == 2):
            return None
        found = {}
        for segment in segments:
            (added,) = with_part((host,), 0, part, (segment,))
            trigger, control = (frames.stimulus(*_with_syllable(s, added), False) for s in near)
            if trigger and control:
                found[segment] = Frame(trigger, control)
        return found or None

    frames.restart("interveners")
    lengths = [n for n in frames.lengths if n < frames.inventory.longest] or frames.lengths
    if frames.settings.syllables:
        lengths = [frames.settings.syllables - 1]
    shapes = [shape for length in lengths for shape in frames.shapes_of(length)]
    made = frames.sample(count, make, frames.nearest(shapes))
    found = {segment: [each[segment] for each in made if segment in each] for segment in segments}
    return {segment: pairs for segment, pairs in found.items() if 2 * len(pairs) > len(made)}
