"""What keeps a word out of the frames. It comes from the corpus alone: no model has a say."""

from collections import defaultdict

from g2p.phonology.korean import standard
from g2p.phonology.korean.hangul import Syllable
from g2p.phonology.rules import Rule, Site
from g2p.phonology.scheme import flatten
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
    everywhere, changed = [], set(rule.change.values())
    for pair, syllables in inventory.words:
        for site in rule.sites(syllables, control=True):
            applied = not changed.isdisjoint(pair.sr) and rule.applied(site, pair.ur, pair.sr)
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
        # Whether the site is where a Korean coda meets a vowel, which depends on the morphemes.
        parts = {rule.trigger.position, rule.target.position}
        self.is_link = inventory.korean and parts == {"coda", "nucleus"}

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
        rest = word[last + 1 :]
        is_word = rest and word[last:] in self.inventory.real
        is_suffix = standard.links_one_way(word[first], word[last]) and not rest.strip(
            standard.SUFFIXES
        )
        return bool(is_word or not is_suffix)

    def is_real(self, word: str, suffixes: str = standard.SUFFIXES) -> bool:
        """Whether the corpus has the word, or in Korean the stem that it inflects: 끝 for 끝이."""
        real = self.inventory.real
        while self.inventory.korean and word not in real and word[1:] and word[-1] in suffixes:
            word = word[:-1]
            if word + "다" in real:
                return True
        return word in real

    def holds_real_word(self, syllables: Syllables, site: Site) -> bool:
        """Whether two or more syllables around the site are a word, as 살수 is in 살수석.

        A model may have learned that word's pronunciation by heart. Inside a word, 도 or 지 may
        begin any morpheme, so only the suffixes that begin with a vowel count as such there.
        """
        first, last = site_span(syllables, site)
        parts = (
            self.inventory.scheme.spell(syllables[start:end]) or ""
            for start in range(first + 1)
            for end in range(max(last + 1, start + 2), len(syllables) + 1)
        )
        return any(self.is_real(part, standard.VOWEL_SUFFIXES) for part in parts)
