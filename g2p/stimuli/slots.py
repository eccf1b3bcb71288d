"""Finding and replacing the parts of a word's syllables."""

from collections.abc import Iterator

from g2p.phonology.features import Features
from g2p.phonology.rules import Site
from g2p.phonology.segments import NOTHING, Form, flatten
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


def _remove(syllables: Syllables, position: int) -> Syllables:
    number, part, place = locate(syllables, position)
    old = syllables[number][part]
    return with_part(syllables, number, part, old[:place] + old[place + 1 :])


def _as_syllable(syllables: Syllables, position: int, vowel: str) -> Syllables:
    """With a vowel for this consonant or glide, which makes one more syllable."""
    number, part, place = locate(syllables, position)
    onset, nucleus, coda = old = syllables[number]
    before, behind = old[part][:place], old[part][place + 1 :]
    split: Syllables = (
        ((before, (vowel,), ()), (behind, nucleus, coda)),
        ((onset, (*before, vowel), ()), ((), behind, coda)),
        ((onset, nucleus, before), ((), (vowel,), behind)),
    )[part]
    return (*syllables[:number], *split, *syllables[number + 1 :])


def replacements(
    syllables: Syllables, position: int, segment: str, away: int, features: Features
) -> Iterator[Syllables]:
    """The word with this segment in place of a sound, in each way, the least change first.

    `away` is the direction, 1 or -1, from the rest of the site. Nothing changes on its other side.
    """
    sounds, is_vowel = flatten(syllables), features.is_vowel(segment)
    if not 0 <= position < len(sounds):
        added: Syllables = (((), (segment,), ()),)
        yield syllables + added if away > 0 else added + syllables
    elif segment == NOTHING:
        yield _remove(syllables, position)
    elif is_vowel == features.is_vowel(sounds[position]):
        yield substitute(syllables, position, segment)
    elif is_vowel:
        yield _as_syllable(syllables, position, segment)
        beyond = position + away  # For a language that has no two vowels in a row.
        if 0 <= beyond < len(sounds) and features.is_vowel(sounds[beyond]):
            yield _remove(substitute(syllables, beyond, segment), position)
    else:  # A syllable cannot do without its vowel, so the consonant comes between.
        number = locate(syllables, position)[0]
        onset, _, coda = syllables[number]
        part, segments = (0, (*onset, segment)) if away > 0 else (2, (segment, *coda))
        yield with_part(syllables, number, part, segments)


def moved(site: Site, old: Syllables, new: Syllables, away: int) -> Site:
    """The site's places after such a replacement."""
    shift = (len(flatten(new)) - len(flatten(old))) * (away < 0)
    return Site(site.trigger + shift, site.target + shift, locate(new, site.target + shift)[0])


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
