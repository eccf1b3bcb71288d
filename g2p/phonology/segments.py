"""What a form is made of: segments, the coda mark, and the marks that are not sounds."""

from collections.abc import Sequence
from functools import cache

Form = tuple[str, ...]
Syllable = tuple[Form, Form, Form]  # Onset, nucleus (with its glide) and coda.

CODA = "."  # A suffix: the token "k." is /k/ in a coda, which is not the token "k".
BOUNDARY = "+"
SINO_KOREAN = "ᴴ"
EDGE = "#"  # The edge of a word, in rule files and figures.
NOTHING = "∅"  # In rule files and reports.
MARKS = (BOUNDARY, SINO_KOREAN)


def is_coda(token: str) -> bool:
    return len(token) > 1 and token.endswith(CODA)


@cache
def plain(token: str) -> str:
    """The token as plain IPA."""
    return token[:-1] if is_coda(token) else token


def sounds(form: Form) -> Form:
    """The form as plain IPA, without boundaries and stratum marks."""
    return tuple([plain(token) for token in form if token not in MARKS])


def flatten(syllables: Sequence[Syllable]) -> Form:
    return tuple([segment for syllable in syllables for part in syllable for segment in part])


def without_length(form: Form) -> Form:
    return tuple(token.replace("ː", "") for token in form)


def sound_positions(form: Form) -> list[int]:
    return [position for position, token in enumerate(form) if token not in MARKS]
