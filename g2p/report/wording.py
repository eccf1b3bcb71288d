"""A linguist's words for what the tables call by keys."""

from collections.abc import Iterable
from typing import NamedTuple

from g2p.analysis.measures.behaviour import Behaviour
from g2p.analysis.measures.materials import Materials
from g2p.analysis.results import RunResults
from g2p.analysis.verdicts import Verdict, is_reliable
from g2p.phonology.features import is_feature
from g2p.phonology.korean import notations
from g2p.phonology.rules import Factor
from g2p.phonology.segments import Form
from g2p.stimuli.distances import NEAR

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_REGIONS = {
    "trigger": "the trigger",
    "target": "the target",
    "first": "the first segment",
    "last": "the last segment",
    "end": "the end of the word",
}
_SYLLABLES = {
    "first": "the first syllable",
    "last": "the last syllable",
    "trigger": "the trigger's syllable",
    "target": "the target's syllable",
}
_VERDICTS = {None: "no verdict", "small": "small but reliable"}


def listed(items: Iterable[str], word: str = " and") -> str:
    *first, last = items
    return f"{', '.join(first)}{word} {last}" if first else last


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def verdict(key: str | None) -> str:
    return _VERDICTS.get(key, key or "")


def lead(found: Verdict | None, is_opposite: bool, no: str = "No") -> str:
    """A verdict as the answer to a question. `is_opposite`: the effect goes the other way."""
    if found == "negligible":
        return "Negligibly, if at all"
    if not is_reliable(found):
        return "Unclear"
    if is_opposite:
        return no
    return "Yes" if found == "decides" else "Slightly"


def region(name: str) -> str:
    if name in _REGIONS:
        return _REGIONS[name]
    kind, number = name.split("_")
    if int(number) > len(_ORDINALS):
        return f"{kind} {number}"
    return f"the {_ORDINALS[int(number) - 1]} {kind}"


def place(name: str) -> str:
    """A syllable of a frame."""
    return _SYLLABLES.get(name) or region(name)


def symbols(run: RunResults, segments: Iterable[str]) -> str:
    return " ".join(notations.label(segment, run.settings.notation) for segment in segments)


def phonemes(run: RunResults, segments: Iterable[str]) -> str:
    return f"/{symbols(run, segments)}/"


def segment_class(run: RunResults, members: Form) -> str:
    """Segments between slashes, or features in brackets."""
    if is_feature(members[0]):
        return f"[{', '.join(members).replace('-', '−').replace('_', ' ')}]"
    return phonemes(run, members)


def spoken(run: RunResults, sr: str) -> str:
    """Korean IPA reads best unspaced. Other symbols may need their spaces."""
    is_ipa = run[Materials].has_notations and run.settings.notation in ("ipa", "narrow")
    return f"[{sr.replace(' ', '') if is_ipa else sr}]"


class Levels(NamedTuple):
    title: str  # "The height of the first vowel makes no difference."
    level: str  # "Words with a high first vowel"
    against: str


def levels(run: RunResults, name: str) -> Levels:
    factor = run.rule.factors[name]
    if isinstance(factor, Factor):
        slot = f"the {factor.position} of {_SYLLABLES[factor.syllable]}"
        level, against = (segment_class(run, side) for side in (factor.level, factor.against))
        held = "".join(f" and {segment_class(run, c)} in its {p}" for p, c in factor.hold.items())
        names = factor.names or (f"{level} in {slot}{held}", f"{against} there")
        return Levels(factor.title or f"{level} in {slot}{held}", *(f"with {n}" for n in names))
    if factor == "distance":
        far = f"with {NEAR + 1} or more segments between trigger and target"
        return Levels("the trigger's distance", far, "with fewer")
    if factor == "syllable_count":
        return Levels("the number of syllables", "of three syllables", "of two")
    return Levels("the site's place in the word", "with a late site", "with an early one")


def tested_words(run: RunResults) -> str:
    """The words that behaviour and attention were measured on."""
    row = run[Behaviour].chosen
    if not run.studied and not row.controls:
        return f"your {counted(row.frames, 'word')}"
    words = f"{row.frames:,} nonce words with the trigger"
    return {
        "matched": f"{words} and their matched controls",
        "vowel": f"{words} and their controls, which have a vowel in the target's place",
        "nontarget": f"{words} and their controls, which have a non-target in the target's place",
        "grid": f"{words} (Grid 1) and others of the same shapes without it (Grid 2)",
        "own": f"your {counted(row.frames, 'word')} with the trigger and their controls",
    }[row.baseline]
