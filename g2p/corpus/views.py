"""A corpus seen another way: from SR to UR, or as forms alone."""

from collections.abc import Iterable, Sequence

from g2p.corpus.arrays import Pair, Pairs
from g2p.phonology.language import Language
from g2p.phonology.segments import Form


def reverse_pairs(pairs: Sequence[Pair], language: Language) -> Pairs:
    """From each SR to its UR. Homophones become one word, with any of their URs counted right."""
    urs: dict[Form, dict[Form, None]] = {}
    for pair in pairs:
        for sr in pair.accepted:
            urs.setdefault(sr, {})[pair.ur] = None
    return Pairs.of(
        Pair(language.spell_surface(sr), sr, first, tuple(others))
        for sr, (first, *others) in urs.items()
    )


def as_forms(forms: Iterable[Form]) -> Pairs:
    """Forms as a language model's examples. It ignores the UR, which only sorts them by length."""
    return Pairs.of(Pair(" ".join(form), form, form) for form in forms)
