"""Finding and replacing the parts of a word's syllables."""

from g2p.phonology.rules import Site
from g2p.phonology.segments import Form, flatten
from g2p.stimuli.stimulus import Syllables


def with_part(syllables: Syllables, number: int, part: int, segments: Form) -> Syllables:
    parts = list(syllables[number])
    parts[part] = segments
    return (*syllables[:number], (parts[0], parts[1], parts[2]), *syllables[number + 1 :])


def locate(syllables: Syllables, position: int) -> tuple[int, int, int]:
    """The syllable, the part and the place within it of a sound."""
    for number, syllable in enumerate(syllables):
        for part, segments in enumerate(syllable):
            if position < len(segments):
                return number, part, position
            position -= len(segments)
    raise IndexError(position)


def substitute(syllables: Syllables, position: int, segment: str) -> Syllables:
    number, part, place = locate(syllables, position)
    old = syllables[number][part]
    return with_part(syllables, number, part, (*old[:place], segment, *old[place + 1 :]))


def trigger_syllable(syllables: Syllables, site: Site) -> int:
    """At the word's edge, it is the target's."""
    inside = 0 <= site.trigger < len(flatten(syllables))
    return locate(syllables, site.trigger)[0] if inside else site.syllable


def places(syllables: Syllables, site: Site) -> dict[str, int]:
    """The number of each syllable that a rule file can name."""
    return {
        "first": 0,
        "trigger": trigger_syllable(syllables, site),
        "target": site.syllable,
        "last": len(syllables) - 1,
    }


def site_span(syllables: Syllables, site: Site) -> tuple[int, int]:
    """The first and the last syllable of the site."""
    first, last = sorted((site.syllable, trigger_syllable(syllables, site)))
    return first, last
