"""Which surface segment realises which underlying one."""

from functools import cache, lru_cache

from g2p.phonology.features import IPA, Features
from g2p.phonology.korean.hangul import VOWELS
from g2p.phonology.segments import Form, plain, sound_positions

Link = tuple[int | None, int | None]  # A UR position and an SR position; None is a gap.

_GAP = 1.0


@cache
def _substitution(underlying: str, surface: str, features: Features) -> float:
    if underlying == surface:
        return 0.0
    a, b = features.of(underlying), features.of(surface)
    if a is None or b is None:
        return 1.2
    differing = [name for name in a if name in b and a[name] != b[name]]
    return 2.5 if "syllabic" in differing else 0.3 + 0.12 * len(differing)


@cache
def _merges(first: str, second: str, surface: str) -> bool:
    """Whether /h/ and an obstruent, in either order, can have coalesced into this segment."""
    other = second if first == "h" else first
    return (
        "h" in (first, second)
        and IPA.has(other, {"sonorant": False})
        and (surface.endswith("ʰ") or (first, second, surface) == ("h", "s", "s͈"))
        and surface != other
    )


@lru_cache(maxsize=1 << 16)
def _cheapest(ur: Form, sr: Form, features: Features) -> tuple[float, tuple[Link, ...]]:
    best: dict[tuple[int, int], tuple[float, tuple[Link, ...]]] = {(0, 0): (0.0, ())}
    for i in range(len(ur) + 1):
        for j in range(i == 0, len(sr) + 1):
            # On a tie the first move wins, so of two like consonants the coda is the one deleted.
            moves: list[tuple[int, int, float, tuple[Link, ...]]] = []
            if i and j:
                moves.append(
                    (1, 1, _substitution(ur[i - 1], sr[j - 1], features), ((i - 1, j - 1),))
                )
            if i > 1 and j and _merges(ur[i - 2], ur[i - 1], sr[j - 1]):
                moves.append((2, 1, 0.9, ((i - 2, j - 1), (i - 1, j - 1))))
            if i:
                moves.append((1, 0, _GAP, ((i - 1, None),)))
            if j:
                moves.append((0, 1, _GAP, ((None, j - 1),)))
            di, dj, cost, links = min(moves, key=lambda m: best[i - m[0], j - m[1]][0] + m[2])
            so_far, path = best[i - di, j - dj]
            best[i, j] = (round(so_far + cost, 6), path + links)
    return best[len(ur), len(sr)]


def _align(ur: Form, sr: Form, features: Features) -> tuple[float, list[Link]]:
    where = sound_positions(ur)
    source = tuple(plain(ur[i]) for i in where)
    # Most of a word surfaces unchanged, so only the part that differs is searched, with one
    # segment to spare at either end for /h/ to coalesce with.
    shortest = min(len(source), len(sr))
    tail = next((n for n in range(shortest) if source[-1 - n] != sr[-1 - n]), shortest)
    head = next((n for n in range(shortest - tail) if source[n] != sr[n]), shortest - tail)
    head -= head > 0 and source[head - 1] not in VOWELS
    tail -= tail > 0 and source[-tail] not in VOWELS
    cost, middle = _cheapest(source[head : len(source) - tail], sr[head : len(sr) - tail], features)
    return cost, [
        *((where[n], n) for n in range(head)),
        *(
            (None if i is None else where[head + i], None if j is None else head + j)
            for i, j in middle
        ),
        *((where[-n], len(sr) - n) for n in range(tail, 0, -1)),
    ]


def align(ur: Form, sr: Form, features: Features) -> list[Link]:
    """The alignment of least feature distance, in order.

    A deleted segment is `(i, None)`, an inserted one `(None, j)`, and two that coalesce share
    their `j`. Boundaries and stratum marks are left out.
    """
    return _align(ur, sr, features)[1]


def realisations(ur: Form, sr: Form, features: Features) -> dict[int, int]:
    """The SR position of every UR position that surfaces."""
    return {i: j for i, j in align(ur, sr, features) if i is not None and j is not None}


def after(links: dict[int, int], position: int) -> int:
    """The place in the SR just after all that precedes this UR position."""
    return max((j + 1 for i, j in links.items() if i < position), default=0)


def stretch(sounds: Form, target: int, expected: Form, sr: Form, features: Features) -> slice:
    """The part of the SR that one of a word's sounds comes out as. A deletion leaves it empty.

    Of two like segments, either may be the one that was deleted or inserted. So if the sound may
    have become the `expected` form, which is of another length, it is taken to have.
    """
    cost, links = _align(sounds, sr, features)
    end, gaps = target + 1, abs(len(expected) - 1)
    if gaps:
        guess = (*sounds[:target], *expected, *sounds[target + 1 :])
        guess_cost, guess_links = _align(guess, sr, features)
        if cost - guess_cost > _GAP * gaps - 1e-6:
            links, end = guess_links, target + len(expected)
    found = {i: j for i, j in links if i is not None and j is not None}
    if own := [found[i] for i in range(target, end) if i in found]:
        return slice(own[0], own[-1] + 1)
    return slice(after(found, target), after(found, target))
