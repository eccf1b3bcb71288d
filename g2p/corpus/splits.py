"""Splitting by word family, so that relatives never lie on both sides."""

import hashlib
import re
from collections.abc import Iterable, Sequence

from g2p.phonology.korean.hangul import spelling

SPLITS = ("train", "dev", "test")
_SUFFIX = re.compile("(.+?)(?:하다|되다|시키다|스럽다|거리다|대다|롭다)|(..+?)(?:이다|히|적)")


def families(words: Iterable[str]) -> list[str]:
    """For each word, the root that it shares with its relatives: 갈등 for 갈등-하다.

    A word's root is its longest element, predicates such as 하다 aside. That element may be a
    word with a boundary of its own.
    """
    marked = [word.removeprefix("*") for word in words]
    elements = {word.replace("-", ""): word.split("-") for word in marked if "-" in word}

    def root(word: str) -> str:
        if word in elements:
            first, *rest = elements[word]
            longest = max([first, *(part for part in rest if not part.endswith("다"))], key=len)
            if longest and longest != word:
                return root(longest)
        suffixed = _SUFFIX.fullmatch(word)
        return root(suffixed[1] or suffixed[2]) if suffixed else word

    return [root(spelling(word)) for word in marked]


def position(key: str) -> float:
    """A number in [0, 1) that depends on the key alone."""
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=6).digest()) / (1 << 48)


def assign(words: Sequence[str], held_out: Sequence[str] = ("dev", "test")) -> list[str]:
    """The split of each word: 2% of families for each held-out split.

    A small corpus gives up to 10%, or its dev set could not tell one model from another.
    """
    share = min(0.1, max(0.02, 200 / len(words)))
    slots = (int(position(family) / share) for family in families(words))
    return [held_out[slot] if slot < len(held_out) else "train" for slot in slots]
