"""All the stimuli of one analysis. Every run that is compared gets the same ones."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from g2p.errors import NunchiError, suggest
from g2p.phonology.rules import Rule, load_rule
from g2p.phonology.segments import NOTHING, Form, plain
from g2p.runs.trained import TrainedRun
from g2p.stimuli import baselines, distances
from g2p.stimuli.crossing import Crossing, crossing
from g2p.stimuli.decisions import Decisions
from g2p.stimuli.frames import Frame, Frames, numbered
from g2p.stimuli.inventory import Inventory
from g2p.stimuli.own import Reader
from g2p.stimuli.regions import region_names
from g2p.stimuli.settings import Settings
from g2p.stimuli.sheet import Notes
from g2p.stimuli.stimulus import Contrast
from g2p.stimuli.variations import Variant, class_frames, factor_frames, fitting_segments


def _paired(name: str, frames: Sequence[Frame] = ()) -> Contrast:
    return Contrast(name, *numbered(frames), paired=True)


@dataclass
class Design:
    """With no rule there are no frames, and the researcher's words are all three contrasts."""

    settings: Settings
    matched: Contrast
    chosen: Contrast  # The baseline that was asked for, or the researcher's own words.
    grid: Contrast  # Its trigger words are those of `chosen`.
    regions: list[str]  # Every region that attention is summed over.
    asked_regions: list[str]  # Those that the rule file and the settings ask about.
    notes: Notes
    frames: Frames | None = None  # What made the words, and knows what it left out.
    segments: list[str] = field(default_factory=list)  # Those that the test of the class compares.
    classes: Contrast = _paired("class")  # Every frame once for each of those segments, in order.
    factors: dict[str, list[list[Variant]]] = field(default_factory=dict)
    distances: Contrast = _paired("distance")
    interveners: dict[str, Contrast] = field(default_factory=dict)  # By the segment between.
    further: list[tuple[Rule, Contrast]] = field(default_factory=list)  # Their matched frames.
    crossed: Crossing = Crossing()
    unrelated: tuple[Rule, Contrast] | None = None  # A rule that no stratum should bear on.

    @property
    def rule(self) -> Rule | None:
        return self.frames.rule if self.frames else None

    def for_model(self, model: TrainedRun) -> "Design":
        """With each word's decision step, which outside Hangul follows that model's own output."""
        decisions = Decisions(self.rule, model.corpus.language, model.transducer)
        contrasts = {c.name: c for c in (self.matched, self.chosen, self.grid)}
        ready = {name: decisions.contrast(contrast) for name, contrast in contrasts.items()}
        factors = {}
        for name, groups in self.factors.items():
            words = iter(decisions([variant.stimulus for group in groups for variant in group]))
            factors[name] = [[v._replace(stimulus=next(words)) for v in group] for group in groups]

        def of_other(other: tuple[Rule, Contrast]) -> tuple[Rule, Contrast]:
            return other[0], replace(decisions, rule=other[0]).contrast(other[1])

        return replace(
            self,
            matched=ready[self.matched.name],
            chosen=ready[self.chosen.name],
            grid=ready[self.grid.name],
            classes=decisions.contrast(self.classes),
            factors=factors,
            distances=decisions.contrast(self.distances),
            interveners={name: decisions.contrast(c) for name, c in self.interveners.items()},
            further=list(map(of_other, self.further)),
            crossed=self.crossed._replace(words=decisions(self.crossed.words)),
            unrelated=self.unrelated and of_other(self.unrelated),
        )


def _check_models(models: Sequence[TrainedRun], settings: Settings) -> None:
    for model in models:
        model.require_transducer()
        model.notation(settings.notation, "ipa")
        model.notation(settings.input_notation, "hangul")
        if model.config.data.reverse:
            raise NunchiError(
                f"{model.name} goes from SR to UR, and rules apply the other way. Try --word."
            )
    if len({model.language.script for model in models}) > 1:
        raise NunchiError(
            "These runs were trained on different scripts, so they cannot share stimuli."
        )


def _testable(rule: Rule, models: Sequence[TrainedRun]) -> list[str]:
    """The targets and non-targets that every model can read, and can write in both ways."""
    found = list(rule.change | rule.nontargets)
    for model in models:
        source, target = set(map(plain, model.transducer.source.ids)), model.transducer.target.ids
        for segment in list(found):
            forms = sum(rule.forms(segment), ())
            missing = [f"'{segment}' in a UR"] * (segment not in source) + [
                f"'{f}' in an SR" for f in forms if f not in target
            ]
            if missing and segment in rule.change:
                raise NunchiError(
                    f"The rule {rule.name} does not fit {model.name}, which never saw "
                    f"{' or '.join(missing)}. "
                    "Write a rule file in its own symbols, which 'nunchi data --run "
                    f"{model.name}' lists, with {NOTHING} for a deletion."
                )
            if missing:
                found.remove(segment)
    return found


class Designer:
    """Makes stimuli that all of these models can read."""

    def __init__(self, models: Sequence[TrainedRun], settings: Settings) -> None:
        _check_models(models, settings)
        self.models, self.settings = models, settings
        self.inventory = Inventory([model.corpus for model in models])

    def _check(self, word: str, sr: Form = ()) -> None:
        sr = sr or self.inventory.language.regular(word) or ()
        for model in self.models:
            model.transducer.source.check(model.language.underlying(word))
            model.transducer.target.check(sr)

    def frames(self, rule: Rule) -> Frames:
        rule.check(self.inventory.language.features)
        _testable(rule, self.models)
        return Frames(rule, self.inventory, self.settings, self._check)

    def own(self, path: str | Path, frames: Frames | None) -> tuple[Contrast, Notes]:
        contrast, notes = Reader(self.models[0], self.settings, self._check, frames).read(path)
        for name in self.settings.group:
            if name not in notes.columns:
                raise NunchiError(
                    f"--group: {path} has no further column '{name}' with one value for each "
                    f"word. {suggest(name, notes.columns) * bool(notes.columns)}"
                )
        return contrast, notes

    def matched(self, rule: Rule) -> Contrast:
        """The matched frames alone, as `design` gives them."""
        return baselines.paired(self.frames(rule), "matched", self.settings.frames)

    def _asked_regions(self, of_rule: Sequence[str], regions: list[str]) -> list[str]:
        for name in self.settings.region:
            if name not in regions:
                raise NunchiError(f"These words have no region '{name}'. {suggest(name, regions)}")
        asked = dict.fromkeys((*of_rule, *self.settings.region))
        return [name for name in asked if name in regions and name != "trigger"]

    def _without_rule(self, stimuli: str | Path) -> Design:
        own, notes = self.own(stimuli, None)
        regions = region_names(own.trigger)
        return Design(
            self.settings, own, own, own, regions, self._asked_regions((), regions), notes
        )

    def design(self, rules: Sequence[Rule], stimuli: str | Path | None = None) -> Design:
        """The first rule is studied in full. With none, the stimuli must have their candidates."""
        if stimuli is not None and not rules:
            return self._without_rule(stimuli)
        rule, *further = rules
        frames, settings = self.frames(rule), self.settings
        own, notes = (None, Notes()) if stimuli is None else self.own(stimuli, frames)
        chosen = matched = baselines.paired(frames, "matched", settings.frames)
        if settings.baseline in ("vowel", "nontarget"):
            chosen = baselines.paired(frames, settings.baseline, settings.frames)
        grid = own or baselines.grid(frames, chosen.trigger, matched.control)
        if settings.baseline == "grid":
            baselines.require_enough(frames, len(grid.control), "grid")
        if own or settings.baseline == "grid":
            chosen = grid
        regions = region_names(chosen.trigger)
        asked = self._asked_regions(rule.regions, regions)
        design = Design(settings, matched, chosen, grid, regions, asked, notes, frames)
        design.segments = segments = fitting_segments(frames, _testable(rule, self.models))
        groups = class_frames(frames, segments, settings.frames // 4) if segments[1:] else []
        design.classes = _paired("class", [frame for group in groups for frame in group])
        stretched = []
        if rule.trigger.tier:
            stretched = distances.distance_frames(frames, settings.frames // 3)
            design.distances = _paired("distance", [f for group in stretched for f in group])
            between = distances.intervener_frames(frames, max(settings.frames // 6, 60))
            design.interveners = {name: _paired(name, found) for name, found in between.items()}
        for name, factor in rule.factors.items():
            design.factors[name] = (
                distances.as_factor(stretched)
                if factor == "distance"
                else factor_frames(frames, factor, settings.frames // 3)
            )
        design.further = [(other, self.matched(other)) for other in further]
        if settings.discovery:
            design.crossed, design.unrelated = (
                crossing(frames, settings.frames),
                self._unrelated(rule),
            )
        return design

    def _unrelated(self, rule: Rule) -> tuple[Rule, Contrast] | None:
        """In Korean it is `pot`, which has no exceptions, if the models can show it."""
        if self.inventory.language.has_shipped_rules and rule.name != "pot":
            other = load_rule("pot")
            with suppress(NunchiError):
                count = max(self.settings.frames // 6, 12)
                return other, baselines.paired(self.frames(other), "matched", count)
        return None
