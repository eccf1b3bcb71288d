"""Naming the changes between a UR and its SR."""

from functools import cache

from g2p.phonology.alignment import align
from g2p.phonology.features import Features
from g2p.phonology.segments import Form, plain

# A change is named by the first of these features that the segment gains.
_GAINS = {
    "nasal": "nasalisation",
    "lateral": "lateralisation",
    "delayed_release": "palatalisation",
    "spread_glottis": "aspiration",
    "constricted_glottis": "tensification",
    "voice": "voicing",
}


@cache
def _name(before: str, after: str, features: Features) -> str:
    values = features.of(before), features.of(after)
    if None in values:
        return "other"
    old, new = ({name for name, is_plus in (each or {}).items() if is_plus} for each in values)
    if "syllabic" in old:
        return "vowel change"
    if before == "h" and "spread_glottis" in new:
        return "aspiration"
    gained = next((name for feature, name in _GAINS.items() if feature in new - old), None)
    if gained or old <= new:
        return gained or "other"
    return "devoicing" if "voice" in old - new else "neutralisation"


def processes(ur: Form, sr: Form, features: Features) -> set[str]:
    found = set()
    for i, j in align(ur, sr, features):
        if i is None or j is None:
            found.add("insertion" if i is None else "deletion")
        elif plain(ur[i]) != sr[j]:
            found.add(_name(plain(ur[i]), sr[j], features))
    return found
