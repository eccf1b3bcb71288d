"""How a column's cells are cut into segments. That is decided once, from the whole column."""

import re
from collections.abc import Sequence
from typing import Literal

from g2p.errors import NunchiError
from g2p.io.cells import is_number
from g2p.io.tables import most
from g2p.phonology import ipa
from g2p.phonology.korean import notations
from g2p.phonology.korean.hangul import to_segments
from g2p.phonology.korean.notations import Notation
from g2p.phonology.language import Script, check_length
from g2p.phonology.segments import BOUNDARY, Form

Cut = Literal["hangul", "spaced", "dotted", "ipa", "tied-ipa", "cldf"]
DESCRIPTIONS: dict[str, str] = {
    "hangul": "Korean, as IPA segments",
    "letters": "letter by letter",
    "segments": "cut at spaces",
    "spaced": "cut at spaces",
    "dotted": "cut at full stops",
    "ipa": "cut as IPA",
    "tied-ipa": "cut as IPA, with tied affricates",
    "cldf": "cut at spaces, as CLDF's segments",
}
HANGUL = re.compile("[가-힣]")
_WRAPPED = re.compile(r"/([^/]+)/|\[([^\]]+)\]")
_TILDES = re.compile(r"\S\S+( ~ \S\S+)+")
_SAMPLE = 20_000  # Forms. More would not change the average length of their parts.


def unwrap(cell: str) -> str:
    """Without the slashes or brackets around it."""
    found = _WRAPPED.fullmatch(cell)
    return (found[1] or found[2]).strip() if found else cell


def _has_bare_text(cell: str) -> bool:
    """Whether anything but separators stands outside slashes and brackets."""
    return bool(_WRAPPED.sub("", cell).strip(" ,;~/"))


def variants(cell: str) -> list[str]:
    """The forms in one cell, which a slash or a comma parts. Each may be in slashes or brackets."""
    if not _has_bare_text(cell):
        parts = [part for a, b in _WRAPPED.findall(cell) for part in (a or b).split("/")]
    else:  # X-SAMPA has _/ for a tone, and among spaced symbols a comma may be one.
        parts = re.split(r"(?<!_)/|(?<=\S)[,;]", cell)
    # Among spaced symbols, a tilde may be one too.
    parts = [
        form
        for part in parts
        for form in (part.split(" ~ ") if _TILDES.fullmatch(part) else [part])
    ]
    return list(filter(None, (part.strip("[] ") for part in parts)))


def _is_parted(forms: Sequence[str], mark: str) -> bool:
    """Whether `mark` stands between single symbols, and not between syllables or words."""
    longer = [form for form in forms if len(ipa.segments(form)) > 1]
    parts = [part for form in longer for part in form.split(mark) if part]
    is_short = most(len(ipa.segments(part)) == 1 or part.isupper() for part in parts)
    return most(mark in form for form in longer) and is_short


def _as_ipa(forms: Sequence[str]) -> Literal["ipa", "tied-ipa"]:
    return "tied-ipa" if any(map(ipa.has_ties, forms)) else "ipa"


def pronunciation_cut(cells: Sequence[str], given: str = "auto") -> Cut:
    forms = [form for cell in cells for form in variants(cell)]
    if given != "auto":
        return "spaced" if given == "spaced" else "dotted" if given == "dotted" else _as_ipa(forms)
    if most(map(HANGUL.search, forms)):
        return "hangul"
    spaced = [form for form in forms if " " in form]
    # Spaces in IPA may part words or syllables, and not phones.
    parts = [part for form in spaced[:_SAMPLE] for part in form.split()]
    is_ipa = most(not form.isascii() for form in spaced)
    are_words = is_ipa and sum(len(ipa.segments(part)) for part in parts) > 2 * len(parts)
    if spaced and not are_words and (4 * len(spaced) >= len(forms) or _is_parted(forms, " ")):
        return "spaced"
    return "dotted" if _is_parted(forms, ".") else _as_ipa(forms)


def word_script(
    words: Sequence[str], lengths: Sequence[int], is_ur: bool, given: str = "auto"
) -> Script:
    """`lengths` are the pronunciations', in segments. `is_ur` says that the file calls them URs."""
    if given != "auto":
        return (
            "segments" if given == "spaced" else "letters" if given == "letters" else _as_ipa(words)
        )
    # A spelling of several words has far fewer parts than its pronunciation has segments.
    parts = sum(word.count(" ") + 1 for word in words)
    if most(" " in word for word in words if word[1:]) and 3 * parts > 2 * sum(lengths):
        return "segments"
    has_marks = any(re.search(f"[{ipa.TIES}ːʰʷʲˤ\u0348]", word) for word in words)
    is_ipa = (is_ur or has_marks) and not most(" " in w or HANGUL.search(w) for w in words)
    return _as_ipa(words) if is_ipa else "letters"


def cut_form(text: str, cut: Cut, notation: Notation = "hangul") -> Form:
    if cut == "hangul":  # It drops its length marks.
        spoken = notations.read(re.sub("[ː:]", "", text), notation)
        return check_length(to_segments(re.sub(r"[\s-]", "", spoken)))
    if HANGUL.search(text):
        raise NunchiError(f"'{text[:40]}' is Hangul, where phones are expected")
    if cut in ("ipa", "tied-ipa"):
        return check_length(ipa.segments(text, cut == "tied-ipa"))
    return check_length(tuple((text.replace(".", " ") if cut == "dotted" else text).split()))


def read_pronunciations(cell: str, cut: Cut, notation: Notation = "hangul") -> list[Form]:
    if cut == "cldf":  # It writes grapheme/sound, and marks morphemes with + and words with _.
        sounds = (token.rpartition("/")[2] for token in cell.split())
        cell = " ".join(sound for sound in sounds if sound not in (BOUNDARY, "_"))
    if _WRAPPED.match(cell) and _has_bare_text(cell):
        raise NunchiError(f"'{cell[:40]}' has text outside its slashes or brackets")
    forms = [cut_form(variant, cut, notation) for variant in variants(cell)]
    if not forms:
        raise NunchiError(f"'{cell[:40]}' holds no pronunciation")
    return forms


def is_pronunciation(cells: Sequence[tuple[str, str]]) -> bool:
    """From each word with its cell in some column: whether that column can be nothing else."""
    forms = [(word, (variants(cell) or [""])[0]) for word, cell in cells if not is_number(cell)]
    if most(HANGUL.search(form) for _, form in forms):
        return most(len(HANGUL.findall(word)) == len(HANGUL.findall(form)) for word, form in forms)
    texts = [form for _, form in forms]
    return (
        _is_parted(texts, " ")
        or _is_parted(texts, ".")
        or most(_WRAPPED.match(c) for _, c in cells)
    )
