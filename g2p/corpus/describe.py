"""What a corpus holds, before anything is trained on it."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, combinations
from typing import Any

from g2p.corpus.corpus import Corpus
from g2p.corpus.forms import DESCRIPTIONS
from g2p.corpus.sites import find_sites, unmet_condition
from g2p.corpus.splits import SPLITS
from g2p.phonology.rules import Rule
from g2p.phonology.segments import NOTHING, Form, plain

log = logging.getLogger(__name__)
_SELDOM = 0.05  # A rule that applies at fewer of its sites may have been misstated.


def announce(corpus: Corpus) -> None:
    """Say what was understood, so that a misread file shows before anything rests on it."""
    for file in corpus.files:
        log.info("%s", file.understood)
    lines = [f"The first training words, {DESCRIPTIONS[corpus.language.script]}:"]
    for pair in corpus.train[:3]:
        srs = " / ".join(map(" ".join, pair.accepted))
        lines.append(f"  {pair.word}: {' '.join(map(plain, pair.ur))} → {srs}")
    log.info("%s", "\n".join(lines))
    leaked = corpus.leaked()
    log.log(
        logging.WARNING if any(leaked.values()) else logging.INFO,
        "%d of the %d dev words and %d of the %d test words are also training words%s.",
        *(leaked["dev"], len(corpus.dev), leaked["test"], len(corpus.test)),
        ", so their error rates are too low" * any(leaked.values()),
    )


def _count(corpus: Corpus, rule: Rule) -> dict[str, Any]:
    """The rule's sites in the training words, and if it applies at few or none, why."""
    features = corpus.language.features
    rule.check(features)
    sites = list(find_sites(corpus.train, corpus.language, rule))
    if not sites:
        return {
            "sites": 0,
            "rate": None,
            "note": unmet_condition(corpus.train, corpus.language, rule),
        }
    rate = sum(rule.applied(site, pair.ur, pair.sr, features) for pair, site in sites) / len(sites)
    note = None
    if rate < _SELDOM:
        found = Counter(
            (site.segment(pair.ur), rule.surface(site, pair.ur, pair.sr, features))
            for pair, site in sites
        )
        changes = (
            f"{ur} → {' '.join(sr) or NOTHING} ({n:,})" for (ur, sr), n in found.most_common(4)
        )
        note = f"at its sites, the commonest outcomes are {', '.join(changes)}"
    return {"sites": len(sites), "rate": rate, "note": note}


def describe(corpus: Corpus, rules: Iterable[Rule]) -> dict[str, Any]:
    """Rates run from 0 to 1, and count the training words."""
    parts = {name: getattr(corpus, name) for name in SPLITS}
    everything = list(chain.from_iterable(parts.values()))
    urs = {name: set(pairs.urs) for name, pairs in parts.items()}
    outputs: dict[Form, list[Form]] = defaultdict(list)
    for pair in everything:
        outputs[pair.ur] += pair.accepted
    conflicts = [pair.word for pair in everything if len(set(outputs[pair.ur])) > 1]
    source = Counter(corpus.train.urs.counts())
    return {
        "script": corpus.language.script,
        "words": {name: len(pairs) for name, pairs in parts.items()},
        "derived": len(corpus.derived),
        "withheld": len(corpus.withheld),
        "longest": max((len(pair.ur) for pair in everything), default=0),
        "duplicate_rows": sum(file.duplicates for file in corpus.files),
        "unknown_rows": sum(file.unknown for file in corpus.files),
        "bad_rows": sum(len(file.problems) for file in corpus.files),
        "conflicts": len(conflicts),
        "conflict_examples": conflicts[:5],
        "overlap": {f"{a}/{b}": len(urs[a] & urs[b]) for a, b in combinations(SPLITS, 2)},
        "source_inventory": dict(source.most_common()),
        "target_inventory": dict(Counter(corpus.train.srs.counts()).most_common()),
        "unseen_symbols": sorted({s for ur in urs["dev"] | urs["test"] for s in ur} - set(source)),
        "rules": {rule.name: _count(corpus, rule) for rule in rules},
    }
