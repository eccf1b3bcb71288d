"""An analysis's results as a report: its sections, its figures, and its text for a terminal."""

import re
from collections.abc import Sequence
from functools import cached_property
from os.path import commonprefix
from pathlib import PurePath

from matplotlib.figure import Figure

from g2p.analysis.differences import Differences
from g2p.analysis.results import Cells, RunResults
from g2p.figures.style import styled
from g2p.report.comparison import side_by_side
from g2p.report.section import Picture, Section
from g2p.report.sections import TELLERS, materials


def file_names(runs: Sequence[str]) -> list[str]:
    """For each run, as much of its name as tells it from the others."""
    paths = [PurePath(run).parts or (run,) for run in runs]
    shared = min(len(commonprefix(paths)), min(map(len, paths)) - 1)
    names = [re.sub(r"\W+", "-", " ".join(path[shared:])).strip("-")[-60:] for path in paths]
    folded = [name.casefold() for name in names]
    return [
        f"{name}-{n}" if folded.count(name.casefold()) > 1 else name
        for n, name in enumerate(names, 1)
    ]


class Report:
    def __init__(
        self, runs: Sequence[RunResults], differences: Differences, provenance: Cells
    ) -> None:
        self.runs, self.provenance = runs, provenance
        self.sections = [[section for tell in TELLERS for section in tell(run)] for run in runs]
        self.comparison = side_by_side(runs, differences) if runs[1:] else None
        self.run_of: dict[Picture, str] = {}
        if self.comparison:
            names = file_names([run.name for run in runs])
            for run, name, sections in zip(runs, names, self.sections, strict=True):
                for picture in (p for section in sections for p in section.pictures):
                    picture.name += f"-{name}"
                    self.run_of[picture] = run.name

    @property
    def findings(self) -> list[dict[str, Section]]:
        """For each run, the sections of the first screen, by their question."""
        return [{s.question: s for s in sections if s.is_finding} for sections in self.sections]

    @styled
    def _draw(self, picture: Picture) -> Figure:
        figure = picture.draw()
        if picture in self.run_of:
            figure.suptitle(self.run_of[picture], x=0.01, ha="left")
        return figure

    @cached_property
    def figures(self) -> dict[str, Figure]:
        sections = [*filter(None, [self.comparison]), *(s for each in self.sections for s in each)]
        return {p.name: self._draw(p) for section in sections for p in section.pictures}

    def __str__(self) -> str:
        parts = []
        for run, findings in zip(self.runs, self.findings, strict=True):
            parts.append(f"{run.title} in {run.name}\n{materials.introduction(run)}")
            parts += ["\n  ".join([s.question, *s.answer]) for s in findings.values()]
            parts.append(materials.scope(run))
        if self.comparison:
            parts.append("\n  ".join([self.comparison.question, *self.comparison.answer]))
        return "\n\n".join(parts)
