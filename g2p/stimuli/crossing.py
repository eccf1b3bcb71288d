"""Frames whose syllables are crossed, so that each one's effect can be told from the others'."""

from typing import NamedTuple

from g2p.stimuli.frames import Frames
from g2p.stimuli.slots import places
from g2p.stimuli.stimulus import Stimulus

_WORDS = 8  # For each frame that is asked for.
_FRAMES_A_SYLLABLE = 6


class Crossing(NamedTuple):
    """All of its words have one length, and their trigger and target in the same syllables."""

    words: list[Stimulus] = []
    names: tuple[
        str, ...
    ] = ()  # Of each syllable: `first`, `trigger`, `target`, `last` or a number.


def crossing(frames: Frames, count: int) -> Crossing:
    """A random sample of all the words that the syllables of `count` frames can make."""
    frames.restart("crossing")
    if not (drawn := frames.sample(count, lambda stimulus: stimulus, frames.latest())):
        return Crossing()
    numbers = places(drawn[0].syllables, drawn[0].site)
    named = {numbers[name]: name for name in ("last", "first", "trigger", "target")}
    pools = [
        list(dict.fromkeys(column))[: max(count // _FRAMES_A_SYLLABLE, 8)]
        for column in zip(*(s.syllables for s in drawn), strict=True)
    ]
    tried, words = set(), list[Stimulus]()
    for _ in range(4 * _WORDS * count):
        if len(words) == _WORDS * count:
            break
        if (syllables := tuple(map(frames.random.choice, pools))) not in tried:
            tried.add(syllables)
            word = frames.trigger(syllables)
            if (
                word
                and word.target in frames.rule.change
                and places(syllables, word.site) == numbers
            ):
                words.append(word)
    return Crossing(words, tuple(named.get(n, f"syllable_{n + 1}") for n in range(len(pools))))
