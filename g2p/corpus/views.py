"""A corpus seen another way: from SR to UR, or as forms alone."""

from collections.abc import Sequence

from g2p.corpus.pairs import Pair
from g2p.phonology.korean.hangul import to_hangul
from g2p.phonology.scheme import Scheme
from g2p.phonology.segments import Form


def spell_surface(sr: Form, scheme: Scheme) -> str:
    return to_hangul(sr) if scheme.script == "hangul" else " ".join(sr)


def reverse_scheme(scheme: Scheme) -> Scheme:
    """How a model from SR to UR reads its input."""
    return Scheme("hangul" if scheme.script == "hangul" else "segments", codas=False)


def reverse_pairs(pairs: Sequence[Pair], scheme: Scheme) -> list[Pair]:
    """From each SR to its UR. Homophones become one word, with any of their URs counted right."""
    urs: dict[Form, dict[Form, None]] = {}
    for pair in pairs:
        for sr in pair.accepted:
            urs.setdefault(sr, {})[pair.ur] = None
    return [
        Pair(spell_surface(sr, scheme), sr, first, tuple(others))
        for sr, (first, *others) in urs.items()
    ]


def as_language(forms: Sequence[Form]) -> list[Pair]:
    """Forms as a language model's examples. It ignores the UR, which only sorts them by length."""
    return [Pair(" ".join(form), form, form) for form in forms]
