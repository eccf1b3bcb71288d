"""All the stimuli of one analysis. Every run that is compared gets the same ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from g2p.errors import NunchiError, suggest
from g2p.phonology.rules import Rule
from g2p.phonology.segments import plain
from g2p.runs.trained import TrainedRun
from g2p.stimuli import baselines
from g2p.stimuli.frames import Frames, numbered
from g2p.stimuli.inventory import Inventory
from g2p.stimuli.own import read_stimuli
from g2p.stimuli.regions import region_names
from g2p.stimuli.settings import Settings
from g2p.stimuli.stimulus import Contrast, Decisions
from g2p.stimuli.variations import Variant, class_frames, factor_frames


@dataclass
class Design:
    frames: Frames  # What made the words, and knows what it left out.
    matched: Contrast
    chosen: Contrast  # The baseline that was asked for, or the researcher's own words.
    grid: Contrast  # Its trigger words are those of `chosen`.
    regions: list[str]  # Every region that attention is summed over.
    asked_regions: list[str]  # Those that the rule file and the settings ask about.
    segments: list[str]  # Those that the test of the natural class compares.
    classes: Contrast  # Every frame once for each of those segments, in order.
    factors: dict[str, list[list[Variant]]]
    further: list[tuple[Rule, Contrast]]  # The matched frames of any further rules.

    def for_model(self, model: TrainedRun) -> "Design":
        """With each word's decision step, which outside Hangul follows that model's own output."""
        decisions = Decisions(self.frames.rule, model.language, model.transducer)
        contrasts = {c.name: c for c in (self.matched, self.chosen, self.grid, self.classes)}
        ready = {name: decisions.contrast(contrast) for name, contrast in contrasts.items()}
        factors = {}
        for name, groups in self.factors.items():
            words = iter(decisions([variant.stimulus for group in groups for variant in group]))
            factors[name] = [[v._replace(stimulus=next(words)) for v in group] for group in groups]
        return replace(
            self,
            matched=ready[self.matched.name],
            chosen=ready[self.chosen.name],
            grid=ready[self.grid.name],
            classes=ready[self.classes.name],
            factors=factors,
            further=[(rule, replace(decisions, rule=rule).contrast(c)) for rule, c in self.further],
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
            forms = (rule.outcomes[segment], rule.unchanged.get(segment, segment))
            missing = [f"'{segment}' in a UR"] * (segment not in source) + [
                f"'{f}' in an SR" for f in forms if f not in target
            ]
            if missing and segment in rule.change:
                raise NunchiError(
                    f"The rule {rule.name} does not fit {model.name}, which never saw "
                    f"{' or '.join(missing)}. "
                    "Write a rule file in its own symbols, which 'nunchi data --run "
                    f"{model.name}' lists."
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

    def _check(self, word: str) -> None:
        sr = self.inventory.language.regular(word) or ()
        for model in self.models:
            model.transducer.source.check(model.language.underlying(word))
            model.transducer.target.check(sr)

    def frames(self, rule: Rule) -> Frames:
        _testable(rule, self.models)
        return Frames(rule, self.inventory, self.settings, self._check)

    def matched(self, rule: Rule) -> Contrast:
        """The matched frames alone, as `design` gives them."""
        return baselines.paired(self.frames(rule), "matched", self.settings.frames)

    def _asked_regions(self, rule: Rule, regions: list[str]) -> list[str]:
        for name in self.settings.region:
            if name not in regions:
                raise NunchiError(f"These words have no region '{name}'. {suggest(name, regions)}")
        asked = dict.fromkeys((*rule.regions, *self.settings.region))
        return [name for name in asked if name in regions and name != "trigger"]

    def design(self, rule: Rule, further: Sequence[Rule], stimuli: str | Path | None) -> Design:
        frames, settings = self.frames(rule), self.settings
        own = None if stimuli is None else read_stimuli(stimuli, frames)
        chosen = matched = baselines.paired(frames, "matched", settings.frames)
        if settings.baseline in ("vowel", "nontarget"):
            chosen = baselines.paired(frames, settings.baseline, settings.frames)
        grid = own or baselines.grid(frames, chosen.trigger)
        if settings.baseline == "grid":
            baselines.require_enough(frames, len(grid.control), "grid")
        if own or settings.baseline == "grid":
            chosen = grid
        regions = region_names(chosen.trigger)
        asked = self._asked_regions(rule, regions)
        segments = _testable(rule, self.models)
        groups = class_frames(frames, segments, settings.frames // 4) if segments[1:] else []
        classes = Contrast("class", *numbered([f for group in groups for f in group]), paired=True)
        factors = {
            name: factor_frames(frames, factor, settings.frames // 3)
            for name, factor in rule.factors.items()
        }
        return Design(
            frames=frames,
            matched=matched,
            chosen=chosen,
            grid=grid,
            regions=regions,
            asked_regions=asked,
            segments=segments,
            classes=classes,
            factors=factors,
            further=[(other, self.matched(other)) for other in further],
        )
