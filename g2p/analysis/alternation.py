"""The alternation that a word's two candidates show, and the training words that have it too."""

from collections.abc import Iterator
from typing import NamedTuple

from g2p.corpus.arrays import Forms, Pair, Pairs
from g2p.phonology.alignment import after, realisations
from g2p.phonology.features import Features
from g2p.phonology.language import Language
from g2p.phonology.rules import Site
from g2p.phonology.segments import Form, flatten
from g2p.stimuli.slots import locate
from g2p.stimuli.stimulus import Stimulus

Context = tuple[tuple[int, str], ...]  # Sounds, by their offset from the target.


class Alternation(NamedTuple):
    """The sounds in which the candidates differ, and what each candidate has for them."""

    run: Form
    changed: Form
    unchanged: Form


def spoken_part(sounds: Form, start: int, end: int, sr: Form, features: Features) -> slice:
    """Where these of a word's sounds come out, with anything that is inserted beside them."""
    links = realisations(sounds, sr, features)
    stop = min((j for i, j in links.items() if i >= end), default=len(sr))
    return slice(after(links, start), stop)


def alternation(word: Stimulus, features: Features) -> Alternation:
    assert word.candidates
    start = last = word.site.target
    for sr, difference in zip(word.candidates, word.candidates.differences, strict=True):
        links, stop = realisations(word.sounds, sr, features), len(word.prefix) + len(difference)
        last = max([last, *(i for i, j in links.items() if j < stop)])
    spoken = (sr[spoken_part(word.sounds, start, last + 1, sr, features)] for sr in word.candidates)
    return Alternation(word.sounds[start : last + 1], *spoken)


def trigger_of(word: Stimulus) -> Context:
    trigger, target, _ = word.site
    return ((trigger - target, word.sounds[trigger]),) if 0 <= trigger < len(word.sounds) else ()


def occurrences(
    pairs: Pairs, urs: Forms, language: Language, wanted: Context, most: int
) -> Iterator[tuple[Pair, Stimulus]]:
    """Each place with these sounds around it, in up to so many words. `urs` are their sounds."""
    sounds_at = dict(wanted)
    first, last = min(sounds_at), max(sounds_at)
    pattern = [
        {sounds_at[n]} if n in sounds_at else set(urs.symbols) for n in range(first, last + 1)
    ]
    pairs = pairs.take(urs.hold(pattern))
    for pair in pairs[:: 1 + len(pairs) // most]:
        syllables = tuple(language.syllables(pair.word))
        sounds = flatten(syllables)
        for start in range(-first, len(sounds) - last):
            if all(sounds[start + offset] == sound for offset, sound in wanted):
                site = Site(start, start, locate(syllables, start)[0])
                yield pair, Stimulus(pair.word, syllables, site)


def spoken(word: Stimulus, length: int, sr: Form, features: Features) -> Form:
    """What so many sounds, from the target on, come out as."""
    start = word.site.target
    return sr[spoken_part(word.sounds, start, start + length, sr, features)]
