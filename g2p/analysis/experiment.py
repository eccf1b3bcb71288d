"""One run with its stimuli: what every measure is given."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from g2p.analysis.subjects import Subjects
from g2p.phonology.rules import Rule
from g2p.runs.trained import TrainedRun
from g2p.stimuli.decisions import Decisions
from g2p.stimuli.design import Design
from g2p.stimuli.frames import Frames

T = TypeVar("T")


class Experiment:
    def __init__(self, model: TrainedRun, design: Design) -> None:
        self.model, self.design = model, design.for_model(model)
        self.settings, self.language = design.settings, model.corpus.language
        self.features = self.language.features
        self.decisions = Decisions(design.rule, self.language, model.transducer)
        self.seeds = [seed.number for seed in model.seeds]
        self.trained = Subjects(model.transducer, self.language)
        # Each seed's network from before training, and for costly measures the first seed's alone.
        blanks = [seed.untrained().to(model.device) for seed in model.seeds]
        self.untrained, self.first_untrained = (
            Subjects(replace(model.transducer, networks=networks), self.language)
            for networks in (blanks, blanks[:1])
        )
        self._done: dict[Callable[..., Any], Any] = {}

    @property
    def frames(self) -> Frames:
        """Only for a measure that has seen `design.frames`: the researcher may give no rule."""
        assert self.design.frames
        return self.design.frames

    @property
    def rule(self) -> Rule:
        return self.frames.rule

    def need(self, step: Callable[["Experiment"], T]) -> T:
        """The result of another measure, or of a step that several share. It is worked out once."""
        if step not in self._done:
            self._done[step] = step(self)
        return self._done[step]
