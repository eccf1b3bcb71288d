"""Nonce frames for a rule: words with one site, each beside its matched control."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from random import Random
from typing import NamedTuple, TypeVar

from g2p.corpus.sites import find_sites
from g2p.errors import NunchiError
from g2p.io.tables import most
from g2p.phonology.rules import PARTS, Rule, Site, belongs
from g2p.phonology.segments import BOUNDARY, EDGE, Syllable, flatten, sound_positions
from g2p.stimuli.exclusions import Exclusions
from g2p.stimuli.inventory import Inventory
from g2p.stimuli.settings import Settings
from g2p.stimuli.slots import substitute, with_part
from g2p.stimuli.stimulus import Stimulus, Syllables

log = logging.getLogger(__name__)
T = TypeVar("T")
_PATIENCE = 1500  # Draws in a row that may fail before a kind of frame is given up.
_SCARCE = 30  # A target in fewer syllables than this is met only in a few real morphemes.


class Shape(NamedTuple):
    length: int  # In syllables.
    syllable: int  # The target's.
    target: str


class Frame(NamedTuple):
    trigger: Stimulus
    control: Stimulus


def _any(syllable: Syllable) -> bool:
    return True


class Frames:
    def __init__(
        self, rule: Rule, inventory: Inventory, settings: Settings, check: Callable[[str], None]
    ) -> None:
        """`check` raises for a word that a model under study cannot read or pronounce."""
        self.rule, self.inventory, self.settings, self.check = rule, inventory, settings, check
        self.language, self.exclusions = inventory.language, Exclusions(rule, inventory)
        self.random = Random(settings.stimulus_seed)
        self.at_edge = rule.trigger.position == "edge"
        self.at_end = self.at_edge and rule.step > 0 or (EDGE,) in rule.right
        self.part = PARTS.index(rule.target.position)
        # How many slots (three to a syllable) lie from the target's to the trigger's.
        self.reach = 0
        if rule.trigger.position != "edge":
            self.reach = (
                (PARTS.index(rule.trigger.position) - self.part) * rule.step % 3 * rule.step
            )
        segments = sorted({s for syllable in inventory.ordinary for s in sum(syllable, ())})
        self.controls = [
            s
            for s in segments
            if belongs(s, rule.controls) and not belongs(s, rule.trigger.segments)
        ]
        listed = [s for s in rule.controls if belongs(s, rule.controls)]  # Features are not.
        self.absent_controls = [s for s in listed if s not in self.controls]
        if self.absent_controls:
            log.warning(
                "The corpus has too few words with /%s/ to use as a control for %s.",
                " ".join(self.absent_controls),
                rule.name,
            )
        hosts = Counter(s for syllable in inventory.ordinary for s in syllable[self.part])
        self.scarce = [target for target in rule.change if hosts[target] < _SCARCE]
        self.has_boundary = (
            BOUNDARY in inventory.sample.urs.symbols
            and not self.at_edge
            and most(
                BOUNDARY in pair.ur[slice(*(sound_positions(pair.ur)[n] for n in sorted(site[:2])))]
                for pair, site in find_sites(inventory.sample, self.language, rule)
            )
        )
        usual = (2, 3) if inventory.counts["middle"] else (2,)
        self.lengths = (settings.syllables,) if settings.syllables else usual
        self.shapes = [shape for length in self.lengths for shape in self.shapes_of(length)]

    def restart(self, purpose: str) -> None:
        """Each set of words has draws of its own, so that changing one leaves the others alone."""
        self.random.seed(f"{self.settings.stimulus_seed} {purpose}")

    def shapes_of(self, length: int) -> list[Shape]:
        return [
            Shape(length, syllable, target)
            for syllable, target in product(range(length), self.rule.change)
            if 0 <= 3 * syllable + self.part + self.reach < 3 * length
            and (not self.at_edge or syllable == (length - 1 if self.rule.step > 0 else 0))
        ]

    def _fits(self, syllable: Syllable, offset: int, target: str) -> bool:
        """Whether the syllable can stand `offset` syllables from the target's."""
        rule = self.rule
        for part, segments in enumerate(syllable):
            distance = 3 * offset + part - self.part
            if distance == 0:
                nearest = segments[:1] if rule.step < 0 else segments[-1:]
                if target not in segments or (self.reach or self.at_edge) and nearest != (target,):
                    return False
            elif distance == self.reach:
                if len(segments) != 1 or not belongs(segments[0], rule.trigger.segments):
                    return False
            elif 0 < distance * rule.step < abs(self.reach) and segments:
                return False
        return True

    def is_ordinary(self, syllables: Syllables, site: Site) -> bool:
        """Whether the corpus has each syllable, a scarce target's aside, and allows it there."""
        exempt = site.syllable if flatten(syllables)[site.target] in self.scarce else None
        return self.inventory.is_well_formed(syllables) and all(
            syllable in self.inventory.ordinary or number == exempt
            for number, syllable in enumerate(syllables)
        )

    def stimulus(self, syllables: Syllables, site: Site, ordinary: bool = True) -> Stimulus | None:
        """The word, if it is a nonce word in which nothing happens away from this site."""
        rule, exclusions, word = self.rule, self.exclusions, self.language.spell(syllables)
        if word is None or (ordinary and not self.is_ordinary(syllables, site)):
            return None
        if exclusions.is_real(word) or exclusions.holds_real_word(syllables, site):
            return None
        if exclusions.is_confounded(word, syllables, site):
            return None
        if exclusions.may_begin_word(word, syllables, site):
            return None
        if not (
            self.language.is_unambiguous(word) and self._is_quiet_beside(word, syllables, site)
        ):
            return None
        syllables = tuple(self.language.syllables(word))
        others = rule.sites(syllables, nontargets=True)
        others += [] if self.at_edge else rule.sites(syllables, control=True)
        if any(other.target != site.target for other in others) or not self.is_readable(word):
            return None
        if self.has_boundary:  # That is how the model has met the rule.
            word = self.language.spell(syllables, [max(site[:2])]) or word
        return Stimulus(word, syllables, site)

    def is_readable(self, word: str) -> bool:
        try:
            self.check(word)
        except NunchiError:
            return False
        return True

    def is_quiet(self, stimulus: Stimulus) -> bool:
        """Whether the word surfaces as it is spelt, as far as that can be known."""
        return self.language.regular(stimulus.word) in (None, stimulus.sounds)

    def _is_quiet_beside(self, word: str, syllables: Syllables, site: Site) -> bool:
        """The same for what precedes and follows the site."""
        spelt, spoken = flatten(syllables), self.language.regular(word)
        head, tail = spelt[: max(min(site[:2]), 0)], spelt[max(site[:2]) + 1 :]
        return not spoken or (spoken[: len(head)], spoken[len(spoken) - len(tail) :]) == (
            head,
            tail,
        )

    def trigger(self, syllables: Syllables, ordinary: bool = True) -> Stimulus | None:
        """The word, if it has just one site."""
        sites = self.rule.sites(syllables, nontargets=True)
        found = self.stimulus(syllables, sites[0], ordinary) if len(sites) == 1 else None
        return found if found and found.syllables == syllables else None

    def with_control(self, stimulus: Stimulus, segment: str) -> tuple[Syllables, Site]:
        """The control segment in the trigger's slot, or where the word's edge was."""
        syllables, site = stimulus.syllables, stimulus.site
        if not self.at_edge:
            return substitute(syllables, site.trigger, segment), site
        added: Syllable = ((), (segment,), ())
        if self.rule.step > 0:
            return (*syllables, added), site
        return (added, *syllables), Site(0, site.target + 1, site.syllable + 1)

    def match(self, stimulus: Stimulus) -> Frame | None:
        for segment in self.random.sample(self.controls, len(self.controls)):
            control = self.stimulus(
                *self.with_control(stimulus, segment), ordinary=not self.at_edge
            )
            if control:
                return Frame(stimulus, control)
        return None

    def syllable(
        self, number: int, length: int, fits: Callable[..., bool], *details: object
    ) -> Syllable | None:
        """One of the corpus's syllables for this place in a word, drawn by its frequency."""
        return self.inventory.draw(self.random, number, length, fits, *details)

    def draw(self, shape: Shape) -> Stimulus | None:
        """One try at a word with the trigger."""
        length, number, target = shape
        drawn = [self.syllable(n, length, self._fits, n - number, target) for n in range(length)]
        syllables = tuple(filter(None, drawn))
        if len(syllables) < length:
            return None
        if target in self.scarce and (host := self.syllable(number, length, _any)):
            hosted = (*syllables[:number], host, *syllables[number + 1 :])
            syllables = with_part(hosted, number, self.part, syllables[number][self.part])
        found = self.trigger(syllables)
        return found if found and (found.site.syllable, found.target) == (number, target) else None

    def _series(
        self, shape: Shape, make: Callable[[Stimulus], T | None], used: set[str]
    ) -> Iterator[T]:
        failures = 0
        while failures < _PATIENCE:
            failures += 1
            stimulus = self.draw(shape)
            if stimulus and stimulus.word not in used and (made := make(stimulus)):
                used.add(stimulus.word)
                failures = 0
                yield made

    def sample(
        self,
        count: int,
        make: Callable[[Stimulus], T | None],
        shapes: Sequence[Shape] | None = None,
    ) -> list[T]:
        """What `make` gives for `count` different words, in turn from each shape that has any."""
        used: set[str] = set()
        series = [
            self._series(shape, make, used) for shape in (self.shapes if shapes is None else shapes)
        ]
        found: list[T] = []
        while series and len(found) < count:
            current = series.pop(0)
            if (made := next(current, None)) is not None:
                found.append(made)
                series.append(current)
        return found


def numbered(frames: Sequence[Frame]) -> tuple[list[Stimulus], list[Stimulus]]:
    """The trigger words and the controls, with partners sharing a number."""
    return (
        [replace(frame.trigger, pair=str(n)) for n, frame in enumerate(frames, 1)],
        [replace(frame.control, pair=str(n)) for n, frame in enumerate(frames, 1)],
    )
