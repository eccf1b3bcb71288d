"""A rule's sites among a corpus's words."""

from collections.abc import Iterator

from g2p.corpus.arrays import Pair, Pairs
from g2p.phonology.language import Language
from g2p.phonology.rules import Rule, Site, belongs
from g2p.phonology.segments import EDGE


def find_sites(
    pairs: Pairs, language: Language, rule: Rule, *, nontargets: bool = False, control: bool = False
) -> Iterator[tuple[Pair, Site]]:
    """Each site, with its word. The options are those of `Rule.sites`."""
    # Few words have a target beside a trigger at all, and only those are worth syllabifying.
    urs, neighbours = pairs.urs.sounds(), rule.controls if control else rule.trigger.segments
    run = [set(rule.outcomes if nontargets else rule.change)]
    if not belongs(EDGE, neighbours):
        run.append({symbol for symbol in urs.symbols if belongs(symbol, neighbours)})
    for pair in pairs.take(urs.hold(run[:: rule.step])):
        syllables = language.syllables(pair.word)
        for site in rule.sites(syllables, control=control, nontargets=nontargets):
            yield pair, site
