"""Error rates of predictions against a dictionary. Rates are in percent."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from rapidfuzz.distance import Levenshtein

from g2p.corpus.arrays import Pair, Pairs
from g2p.corpus.corpus import Corpus
from g2p.corpus.sites import find_sites
from g2p.phonology.language import Language
from g2p.phonology.processes import processes
from g2p.phonology.rules import Rule, shipped_rules
from g2p.phonology.segments import Form, sounds, without_length

LONG = 7  # Words of this many syllables or more are counted together.


def wilson(hits: float, count: int) -> tuple[float, float]:
    """The 95% interval of a proportion, from 0 to 1."""
    if not count:
        return 0.0, 1.0
    z2 = 1.959964**2
    centre = (hits + z2 / 2) / (count + z2)
    half = math.sqrt(z2 * (hits * (count - hits) / count + z2 / 4)) / (count + z2)
    return max(0.0, centre - half), min(1.0, centre + half)


def _word_errors(wrong: Sequence[bool]) -> dict[str, Any]:
    return {
        "words": len(wrong),
        "wer": 100 * sum(wrong) / len(wrong),
        "wer_interval": [100 * end for end in wilson(sum(wrong), len(wrong))],
    }


def _nearest(pair: Pair, prediction: Form) -> Form:
    return min(pair.accepted, key=lambda sr: Levenshtein.distance(sr, prediction))


def error_rates(pairs: Sequence[Pair], predictions: Sequence[Form]) -> dict[str, Any]:
    """Word and phone error. Any of a word's pronunciations counts as right."""
    scored = list(zip(pairs, predictions, strict=True))
    nearest = [(_nearest(pair, sr), sr) for pair, sr in scored]
    edits = sum(Levenshtein.distance(gold, sr) for gold, sr in nearest)
    short = sum(without_length(sr) not in map(without_length, p.accepted) for p, sr in scored)
    return _word_errors([gold != sr for gold, sr in nearest]) | {
        "per": 100 * edits / sum(len(gold) for gold, _ in nearest),
        "wer_without_length": 100 * short / len(pairs),
    }


def site_accuracy(
    pairs: Sequence[Pair], predictions: Sequence[Form], language: Language, rules: Iterable[Rule]
) -> dict[str, dict[str, Any]]:
    """For each rule, how often the target at its sites comes out as in the dictionary."""
    table, arrays = {}, Pairs.of(pairs)
    predicted = dict(zip(pairs, predictions, strict=True))
    for rule in rules:
        right = [
            rule.surface(site, pair.ur, predicted[pair], language.features)
            in [rule.surface(site, pair.ur, gold, language.features) for gold in pair.accepted]
            for pair, site in find_sites(arrays, language, rule)
        ]
        if right:
            table[rule.name] = {
                "sites": len(right),
                "accuracy": 100 * sum(right) / len(right),
                "interval": [100 * end for end in wilson(sum(right), len(right))],
            }
    return table


def by_length(
    pairs: Sequence[Pair], predictions: Sequence[Form], language: Language
) -> dict[str, Any]:
    """Word error by the number of syllables."""
    groups = defaultdict(list)
    for pair, sr in zip(pairs, predictions, strict=True):
        groups[min(len(language.syllables(pair.word)), LONG)].append(sr not in pair.accepted)
    return {f"{n}{'+' * (n == LONG)}": _word_errors(groups[n]) for n in sorted(groups)}


def by_process(
    pairs: Sequence[Pair], predictions: Sequence[Form], language: Language
) -> dict[str, Any]:
    """Word error among the words whose dictionary form shows each process, commonest first."""
    groups = defaultdict(list)
    for pair, sr in zip(pairs, predictions, strict=True):
        for process in processes(pair.ur, _nearest(pair, sr), language.features) or ["none"]:
            groups[process].append(sr not in pair.accepted)
    return {
        name: _word_errors(groups[name])
        for name in sorted(groups, key=lambda n: (-len(groups[n]), n))
    }


def _differences(gold: Form, sr: Form) -> str:
    return "; ".join(
        f"{' '.join(gold[op.src_start : op.src_end]) or '∅'} → "
        f"{' '.join(sr[op.dest_start : op.dest_end]) or '∅'}"
        for op in Levenshtein.opcodes(gold, sr)
        if op.tag != "equal"
    )


def breakdown(pairs: Sequence[Pair], predictions: Sequence[Form], corpus: Corpus) -> dict[str, Any]:
    """Everything that `nunchi evaluate` reports."""
    return error_rates(pairs, predictions) | {
        "in_training": sum(corpus.trained_on([pair.ur for pair in pairs])),
        "by_process": by_process(pairs, predictions, corpus.language),
        "by_length": by_length(pairs, predictions, corpus.language),
        "sites": site_accuracy(pairs, predictions, corpus.language, shipped_rules(corpus.language)),
        "errors": [
            {
                "word": pair.word,
                "ur": " ".join(sounds(pair.ur)),
                "dictionary": " / ".join(map(" ".join, pair.accepted)),
                "predicted": " ".join(sr),
                "differences": _differences(_nearest(pair, sr), sr),
            }
            for pair, sr in zip(pairs, predictions, strict=True)
            if sr not in pair.accepted
        ],
    }
