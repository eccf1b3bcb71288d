"""What keeps a word out of the frames. It comes from the corpus alone: no model has a say."""

from collections import defaultdict

from g2p.corpus.sites import find_sites
from g2p.phonology.rules import Rule, Site
from g2p.phonology.segments import Syllable, flatten
from g2p.stimuli.inventory import Inventory
from g2p.stimuli.slots import site_span
from g2p.stimuli.stimulus import Syllables

_MIN_SITES = 5
_EXCESS = 0.15  # Over the rate at all sites with a control.


def _find_confounds(rule: Rule, inventory: Inventory) -> set[tuple[int, Syllable]]:
    """Syllables that bring the change about with no trigger, by their offset from the target's.

    In Korean the suffix 법 is tense after almost anything, and 봄 tensifies in compounds.
    """
    outcomes: dict[tuple[int, Syllable], list[bool]] = defaultdict(list)
    everywhere = []
    for pair, site in find_sites(inventory.sample, inventory.language, rule, control=True):
        syllables = inventory.language.syllables(pair.word)
        applied = rule.applied(site, pair.ur, pair.sr, inventory.language.features)
        everywhere.append(applied)
        for offset in (0, rule.step):
            if 0 <= site.syllable + offset < len(syllables):
                outcomes[offset, syllables[site.syllable + offset]].append(applied)
    limit = sum(everywhere) / max(1, len(everywhere)) + _EXCESS
    return {
        key
        for key, found in outcomes.items()
        if len(found) >= _MIN_SITES and sum(found) > limit * len(found)
    }


class Exclusions:
    def __init__(self, rule: Rule, inventory: Inventory) -> None:
        self.rule, self.inventory = rule, inventory
        self.confounds = _find_confounds(rule, inventory)
        # Whether the site is where a coda meets a vowel, if that depends on the morphemes.
        parts = {rule.trigger.position, rule.target.position}
        is_link = inventory.language.has_liaison and parts == {"coda", "nucleus"}
        # What may be inserted there confounds other rules, but is the point of an insertion.
        self.is_link, self.inserts_at_link = is_link and not rule.inserts, is_link and rule.inserts

    def is_confounded(self, word: str, syllables: Syllables, site: Site) -> bool:
        """Whether something other than the rule could decide what happens at the site."""
        avoided, sounds = self.rule.frames, flatten(syllables)
        return (
            word.endswith(avoided.avoid_endings)
            or (0 <= site.trigger < len(sounds) and sounds[site.trigger] in avoided.avoid_triggers)
            or any((n - site.syllable, s) in self.confounds for n, s in enumerate(syllables))
        )

    def may_begin_word(self, word: str, syllables: Syllables, site: Site) -> bool:
        """Whether what follows the site's coda may be no suffix: 홑이불 is [혼니불]."""
        first, last = site_span(syllables, site)
        if not self.is_link or first == last:
            return False
        is_word = word[last + 1 :] and word[last:] in self.inventory.real
        return bool(is_word) or not self.inventory.language.has_suffix_at(word, last)

    def is_ambiguous(self, word: str, syllables: Syllables, site: Site) -> bool:
        """Whether the word's pronunciation depends on morphemes that it does not show."""
        if self.may_begin_word(word, syllables, site):
            return True
        cut = site_span(syllables, site)[1] if self.inserts_at_link else 0
        return not all(map(self.inventory.language.is_unambiguous, (word[:cut], word[cut:])))

    def is_real(self, word: str, is_inside: bool = False) -> bool:
        """Whether the corpus has the word, or a stem that it may inflect."""
        return not self.inventory.real.isdisjoint(self.inventory.language.stems(word, is_inside))

    def holds_real_word(self, syllables: Syllables, site: Site) -> bool:
        """Whether two or more syllables around the site are a word, as 살수 is in 살수석.

        A model may have learned that word's pronunciation by heart.
        """
        first, last = site_span(syllables, site)
        parts = (
            self.inventory.language.spell(syllables[start:end]) or ""
            for start in range(first + 1)
            for end in range(max(last + 1, start + 2), len(syllables) + 1)
        )
        return any(self.is_real(part, is_inside=True) for part in parts)
