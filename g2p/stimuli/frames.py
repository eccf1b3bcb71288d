"""Nonce frames for a rule: words with one site, each beside its matched control."""

import logging
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random
from typing import NamedTuple, TypeVar

from g2p.corpus.sites import find_sites
from g2p.errors import NunchiError
from g2p.phonology.features import is_feature
from g2p.phonology.rules import Rule, Site
from g2p.phonology.segments import BOUNDARY, NOTHING, Syllable, flatten, sound_positions
from g2p.stimuli.exclusions import Exclusions
from g2p.stimuli.inventory import Inventory
from g2p.stimuli.settings import Settings
from g2p.stimuli.shapes import Shape, Shapes
from g2p.stimuli.slots import locate, moved, replacements, with_part
from g2p.stimuli.stimulus import Stimulus, Syllables

log = logging.getLogger(__name__)
T = TypeVar("T")
_PATIENCE = 1500  # Draws in a row that may fail before a kind of frame is given up.
_SITES = 2000  # Real sites that are enough to show what is usual.
_USUAL = 0.1
_SCARCE = 30  # A target in fewer syllables than this is met only in a few real morphemes.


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
        self.features = features = inventory.language.features
        self.random, self.shaper = Random(settings.stimulus_seed), Shapes(rule, features)
        self.rejected = Counter[str]()  # Why words were no frames.
        segments = sorted({s for syllable in inventory.ordinary for s in sum(syllable, ())})
        self.controls = [
            s
            for s in segments
            if features.belongs(s, rule.controls)
            and not features.belongs(s, rule.trigger.segments)
            and rule.is_on_tier(s, features)
        ] + [NOTHING] * (NOTHING in rule.controls)
        listed = [s for s in rule.controls if not is_feature(s)]
        self.absent_controls = [s for s in listed if s not in self.controls]
        if self.absent_controls:
            log.warning(
                "The corpus has too few words with /%s/ to use as a control for %s.",
                " ".join(self.absent_controls),
                rule.name,
            )
        usual = (2, 3) if inventory.counts["middle"] else (2,)
        self.lengths = (settings.syllables,) if settings.syllables else usual
        self.rare_reaches = self._rare_reaches()
        self.shapes = [shape for length in self.lengths for shape in self.shapes_of(length)]
        hosts = Counter(
            target
            for target, reach in {shape[2:] for shape in self.nearest(self.shapes)}
            for syllable in inventory.ordinary
            if self.shaper.fits(syllable, 0, target, reach)
        )
        self.scarce = [target for target in rule.change if 0 < hosts[target] < _SCARCE]
        self.boundary = self._usual_boundary()

    def _rare_reaches(self) -> set[int]:
        """Where a distant trigger hardly ever stands in real words, it does not in frames."""
        if not (self.rule.trigger.tier or self.rule.between) or self.shaper.at_edge:
            return set()
        counts = Counter[int]()
        for pair, site in islice(
            find_sites(self.inventory.sample, self.language, self.rule), _SITES
        ):
            syllables = tuple(self.language.syllables(pair.word))
            (a, a_part, _), (b, b_part, _) = (locate(syllables, place) for place in site[:2])
            counts[3 * (a - b) + a_part - b_part] += 1
        reaches = {shape.reach for shape in self.shaper.of(max(self.lengths))}
        return {reach for reach in reaches if counts[reach] < _USUAL * counts.total()}

    def _usual_boundary(self) -> int | None:
        """If most sites have a boundary in them, how many sounds before their end it usually is."""
        sample, offsets = self.inventory.sample, Counter[int | None]()
        if BOUNDARY not in sample.urs.symbols or self.shaper.at_edge:
            return None
        for pair, site in islice(find_sites(sample, self.language, self.rule), _SITES):
            first, last = (sound_positions(pair.ur)[n] for n in sorted(site[:2]))
            within = pair.ur[first:last][::-1]
            offsets[within.index(BOUNDARY) if BOUNDARY in within else None] += 1
        if offsets.pop(None, 0) >= offsets.total():
            return None
        return offsets.most_common(1)[0][0]

    @property
    def is_reshaped(self) -> bool:
        """Whether a control may have its target in another slot than its partner has."""
        is_vowel = self.rule.trigger.position == "nucleus"
        differs = any(self.features.is_vowel(s) != is_vowel for s in self.controls)
        return (
            differs or bool(self.rule.trigger.tier or self.rule.between) or NOTHING in self.controls
        )

    def restart(self, purpose: str) -> None:
        """Each set of words has draws of its own, so that changing one leaves the others alone."""
        self.random.seed(f"{self.settings.stimulus_seed} {purpose}")

    def shapes_of(self, length: int) -> list[Shape]:
        """Those for each of whose places the corpus has a syllable."""
        return [
            shape
            for shape in self.shaper.of(length)
            if shape.reach not in self.rare_reaches
            and all(self.inventory.choices(*self._place(shape, n))[0] for n in range(length))
        ]

    def _place(
        self, shape: Shape, number: int
    ) -> tuple[int, int, Callable[..., bool], int, str, int]:
        return number, shape.length, self.shaper.fits, number - shape.syllable, *shape[2:]

    @staticmethod
    def nearest(shapes: Sequence[Shape]) -> list[Shape]:
        """Those in which the trigger is as near its target as it can be."""
        least = min((abs(shape.reach) for shape in shapes), default=0)
        return [shape for shape in shapes if abs(shape.reach) == least]

    def latest(self) -> list[Shape]:
        """The longest, with the site as late as it can be, and so away from the first syllable."""
        last = max(shape[:2] for shape in self.shapes)
        return self.nearest([shape for shape in self.shapes if shape[:2] == last])

    def is_ordinary(self, syllables: Syllables, site: Site) -> bool:
        """Whether the corpus has each syllable, a scarce target's aside, and vowels so in a row."""
        exempt = site.syllable if flatten(syllables)[site.target] in self.scarce else None
        return self.inventory.has_vowels_like(syllables) and all(
            syllable in self.inventory.ordinary or number == exempt
            for number, syllable in enumerate(syllables)
        )

    def _flaw(self, word: str, syllables: Syllables, site: Site, ordinary: bool) -> str | None:
        rule, exclusions = self.rule, self.exclusions
        if not self.inventory.is_well_formed(syllables):
            return "an edge, a cluster or a run of vowels that the training words lack"
        if ordinary and not self.is_ordinary(syllables, site):
            return "a syllable, or vowels in a row, that the training words lack"
        if exclusions.is_real(word) or exclusions.holds_real_word(syllables, site):
            return "a real word across the site"
        if exclusions.is_confounded(word, syllables, site):
            return "something that the rule file avoids, or that brings the change about by itself"
        if exclusions.is_ambiguous(word, syllables, site):
            return "a coda before a vowel that may begin a new word"
        if not self._is_quiet_beside(word, syllables, site):
            return "another change, outside the site"
        others = rule.sites(syllables, self.features, nontargets=True)
        if not self.shaper.at_edge:
            others += rule.sites(syllables, self.features, control=True)
        if any(other.target != site.target for other in others):
            return "a second site"
        return None if self.is_readable(word) else "a symbol that a model never saw"

    def stimulus(self, syllables: Syllables, site: Site, ordinary: bool = True) -> Stimulus | None:
        """The word, if it is a nonce word in which nothing happens away from this site."""
        if (word := self.language.spell(syllables)) is None:
            self.rejected["sounds that cannot be written"] += 1
            return None
        syllables = tuple(self.language.syllables(word))
        site = site._replace(syllable=locate(syllables, site.target)[0])
        if flaw := self._flaw(word, syllables, site, ordinary):
            self.rejected[flaw] += 1
            return None
        if self.boundary is not None:  # That is how the model has met the rule.
            first, last = sorted(site[:2])
            word = self.language.spell(syllables, [max(last - self.boundary, first + 1)]) or word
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
        sites = self.rule.sites(syllables, self.features, nontargets=True)
        self.rejected["no site, or several"] += len(sites) != 1
        found = self.stimulus(syllables, sites[0], ordinary) if len(sites) == 1 else None
        return found if found and found.syllables == syllables else None

    def replaced(
        self, stimulus: Stimulus, place: int, segment: str, away: int
    ) -> tuple[Syllables, Site]:
        """With this segment for one of the site's, in the first way that the language allows."""
        ways = list(replacements(stimulus.syllables, place, segment, away, self.features))
        for new in ways:
            word = ways[1:] and self.language.spell(new)
            if word and self.inventory.is_well_formed(self.language.syllables(word)):
                break
        return new, moved(stimulus.site, stimulus.syllables, new, away)

    def with_control(self, stimulus: Stimulus, segment: str) -> tuple[Syllables, Site]:
        """The control segment in the trigger's place, or beyond the word's edge."""
        return self.replaced(stimulus, stimulus.site.trigger, segment, self.rule.step)

    def control(self, stimulus: Stimulus, segment: str, ordinary: bool = True) -> Stimulus | None:
        syllables, site = self.with_control(stimulus, segment)
        # A control of another shape has syllables that were not drawn from the corpus.
        is_alike = len(syllables) == len(stimulus.syllables) and site == stimulus.site
        found = self.stimulus(syllables, site, ordinary and is_alike)
        has_site = found and self.rule.sites(found.syllables, self.features, nontargets=True)
        return None if has_site else found

    def match(self, stimulus: Stimulus) -> Frame | None:
        for segment in self.random.sample(self.controls, len(self.controls)):
            if control := self.control(stimulus, segment):
                return Frame(stimulus, control)
        return None

    def syllable(
        self, number: int, length: int, fits: Callable[..., bool] = _any, *details: Hashable
    ) -> Syllable | None:
        """One of the corpus's syllables for this place in a word, drawn by its frequency."""
        found, weights = self.inventory.choices(number, length, fits, *details)
        return self.random.choices(found, cum_weights=weights)[0] if found else None

    def draw(self, shape: Shape) -> Stimulus | None:
        """One try at a word with the trigger."""
        (length, number, target, _), part = shape, self.shaper.part
        syllables = tuple(
            filter(None, (self.syllable(*self._place(shape, n)) for n in range(length)))
        )
        if target in self.scarce and (host := self.syllable(number, length)):
            hosted = (*syllables[:number], host, *syllables[number + 1 :])
            syllables = with_part(hosted, number, part, syllables[number][part])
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
