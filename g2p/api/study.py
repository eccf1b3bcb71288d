"""The whole study: from a model and a rule to tables, figures and a report."""

import hashlib
import json
import logging
import shlex
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from tqdm import tqdm

from g2p import workers
from g2p.analysis.differences import Differences, compare
from g2p.analysis.experiment import Experiment
from g2p.analysis.measures import MEASURES
from g2p.analysis.results import Cells, Columns, RunResults, cells_of, plain_value, stacked
from g2p.api.model import Model
from g2p.corpus.describe import announce
from g2p.errors import NunchiError, suggest
from g2p.figures.style import render
from g2p.io import yamlfile
from g2p.io.files import read_bytes
from g2p.io.tidy import columns_as_csv
from g2p.networks import cores
from g2p.phonology.rules import load_rule
from g2p.process import collected_rarely
from g2p.report.folder import identify, write_folder
from g2p.report.page import in_frame, render_page
from g2p.report.report import Report
from g2p.stimuli.design import Designer
from g2p.stimuli.settings import Settings
from g2p.stimuli.sheet import has_candidates
from g2p.version import VERSION

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

log = logging.getLogger(__name__)


def _bar(title: str, total: int) -> "tqdm[Any]":
    return tqdm(desc=title, total=total, leave=False, disable=not log.isEnabledFor(logging.INFO))


class _Rows(Mapping[str, list[Cells]]):
    """Tables as lists of rows. The longest are made only when they are asked for."""

    def __init__(self, tables: Mapping[str, Columns]) -> None:
        self.tables = tables

    def __getitem__(self, name: str) -> list[Cells]:
        table = self.tables[name]
        rows = zip(*(map(plain_value, column.tolist()) for column in table.values()), strict=True)
        return [dict(zip(table, row, strict=True)) for row in rows]

    def __contains__(self, name: object) -> bool:
        return name in self.tables

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __len__(self) -> int:
        return len(self.tables)


class Study:
    """What `analyze` returns. In a notebook it shows its report."""

    def __init__(
        self, runs: Sequence[RunResults], differences: Differences, provenance: Cells, identity: str
    ) -> None:
        """`identity` is a checksum of all that the results depend on."""
        self.runs, self.provenance, self.identity = runs, provenance, identity
        self.rule, self.settings = runs[0].studied, runs[0].settings
        self.differences = differences
        self.report = Report(runs, differences, provenance)

    def __repr__(self) -> str:
        return (
            f"<Study of {self.rule.name if self.rule else self.runs[0].title} in "
            f"{', '.join(run.name for run in self.runs)}>"
        )

    def __str__(self) -> str:
        return str(self.report)

    @property
    def summary(self) -> Cells:
        """What summary.json holds: the first run's results, and the others' under `other_runs`."""
        first, *others = (
            run.summary() | {"findings": {q: " ".join(s.answer) for q, s in findings.items()}}
            for run, findings in zip(self.runs, self.report.findings, strict=True)
        )
        settings: Cells = {
            "settings": self.settings.model_dump(mode="json"),
            "rule_file": self.rule and self.rule.model_dump(mode="json"),
        }
        settings["run_differences"] = cells_of(self.differences.run_differences) or None
        return (
            {"rule": self.rule and self.rule.name}
            | first
            | {"other_runs": others}
            | self.provenance
            | settings
        )

    @cached_property
    def _tables(self) -> dict[str, Columns]:
        each = [run.tables() for run in self.runs] + [self.differences.tables()]
        names = dict.fromkeys(name for tables in each for name in tables)
        return {
            name: stacked([tables[name] for tables in each if name in tables]) for name in names
        }

    @property
    def tables(self) -> Mapping[str, list[Cells]]:
        """Every table that has rows, with a column that names the run."""
        return _Rows(self._tables)

    def to_frame(self, table: str = "attention") -> "DataFrame":
        """One of `tables`, as a pandas data frame."""
        from pandas import DataFrame

        if table not in self._tables:
            raise NunchiError(f"There is no table '{table}'. {suggest(table, self._tables)}")
        columns = self._tables[table].items()
        return DataFrame({name: c.tolist() if c.dtype == object else c for name, c in columns})

    @property
    def figures(self) -> dict[str, "Figure"]:
        """The matplotlib figures, by name."""
        return self.report.figures

    @collected_rarely()
    def save(self, folder: str | Path, *, processes: bool = False) -> Path:
        """Write the report, the figures, the tables and summary.json. Gives the report's path.

        With `processes`, another process makes the PDFs, and a script needs a `__main__` guard.
        """
        files: dict[str, str | bytes] = {}
        images, pdfs = {}, dict[str, Callable[[], bytes]]()
        with ExitStack() as stack:
            bar, helper = stack.enter_context(_bar("Drawing", len(self.figures))), None
            if processes and cores.count() > 1:
                ignore_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
                helper = stack.enter_context(workers.pool(1, ignore_interrupts))
            for name, figure in self.figures.items():
                files[f"figures/{name}.png"] = images[name] = render(figure, "png")
                as_pdf = partial(render, figure, "pdf")
                pdfs[name] = helper.submit(as_pdf).result if helper else as_pdf
                bar.update()
            for name, table in self._tables.items():
                files[f"tables/{name}.csv"] = columns_as_csv(table)
            files["summary.json"] = (
                json.dumps(self.summary, ensure_ascii=False, indent=1, allow_nan=False) + "\n"
            )
            files["report.html"] = render_page(self.report, images)
            files |= {f"figures/{name}.pdf": pdf() for name, pdf in pdfs.items()}
        write_folder(Path(folder), files, "report", self.identity)
        return Path(folder) / "report.html"

    def _repr_html_(self) -> str:
        images = {name: render(figure, "png", dpi=130) for name, figure in self.figures.items()}
        return in_frame(render_page(self.report, images))


def _provenance(
    models: Sequence[Model], rules: list[str], settings: Settings, stimuli: str | Path | None
) -> Cells:
    command = [
        "nunchi",
        "analyze",
        *(["--rule", *rules] if rules else []),
        *(part for model in models for part in ("--run", model.name)),
    ]
    for key, value in settings.model_dump(exclude_defaults=True).items():
        if isinstance(value, dict):
            value = tuple(f"{name}={column}" for name, column in value.items())
        values = value if isinstance(value, tuple) else () if isinstance(value, bool) else (value,)
        command += [f"--{'no-' * (value is False)}{key.replace('_', '-')}", *map(str, values)]
    described = (
        f"Up to {settings.frames} generated nonce frames a baseline, from stimulus seed "
        f"{settings.stimulus_seed}"
    )
    if stimuli is not None:
        command += ["--stimuli", str(stimuli)]
        digest = hashlib.sha256(read_bytes(stimuli)).hexdigest()[:16]
        described = f"{Path(stimuli).name} (SHA-256 {digest})"
        described += ". Knock-outs, routes, the class and the factors use generated frames" * bool(
            rules
        )
    return {
        "command": shlex.join(command),
        "version": VERSION,
        "torch": str(torch.__version__),
        "device": models[0].device.type,
        "stimuli": described,
    }


def _announce(models: Sequence[Model]) -> None:
    for model in {model.seeds[0].corpus_checksum: model for model in models}.values():
        announce(model.corpus)


def _measure(experiment: Experiment, bar: "tqdm[Any]") -> RunResults:
    found = []
    for measure in MEASURES:
        bar.set_postfix_str(measure.__module__.rpartition(".")[2].replace("_", " "))
        found.append(experiment.need(measure))
        bar.update()
    design = experiment.design
    return RunResults(experiment.model.name, design.rule, design.settings, design.notes, found)


@collected_rarely()
def analyze(
    model: Model | str | Path | Sequence[Model | str | Path] | None = None,
    rule: str | Path | Sequence[str | Path] | None = None,
    *,
    stimuli: str | Path | None = None,
    out: str | Path | None = None,
    **settings: Any,
) -> Study:
    """Ask what a model, or each of several, relies on when it applies a rule.

    `rule` is a shipped name or a rule file. Of several, the first is studied in full, and the
    others give their rates. `stimuli` is a table of your own words. If it gives each word's two
    candidates, no rule is needed. Else the default rule is `lten`. `settings` are the options of
    `nunchi analyze`, such as `baseline="grid"` or `frames=720`. Nothing is written unless `out`
    names a folder.
    """
    checked = yamlfile.validate(Settings, settings, "Setting")
    if str(stimuli) == "-":
        raise NunchiError("Stimuli must be a file, so that the report can say how to repeat it.")
    if rule is None:
        rule = () if stimuli is not None and has_candidates(stimuli, checked.columns) else "lten"
    names = [str(rule)] if isinstance(rule, str | Path) else list(map(str, rule))
    rules = list(map(load_rule, names))
    if stimuli is None and (checked.group or not rules):
        raise NunchiError(
            "--group needs --stimuli." if rules else "Give a rule, as in rule='lten'."
        )
    if stimuli is not None and checked.baseline != "matched":
        raise NunchiError(
            "Your stimuli are their own baseline. Give either --stimuli or --baseline."
        )
    given = model if isinstance(model, Sequence) and not isinstance(model, str) else [model]
    models = list(
        {
            m.name: m for m in (m if isinstance(m, Model) else Model(m) for m in given or [None])
        }.values()
    )
    _announce(models)
    design = Designer(models, checked).design(rules, stimuli)
    with cores.borrowed(), _bar("Analysing", len(MEASURES) * len(models)) as bar:
        experiments = [Experiment(each, design) for each in models]
        results = [_measure(experiment, bar) for experiment in experiments]
        differences = compare(experiments)
    provenance = _provenance(models, names, checked, stimuli)
    identity = identify([m.identity for m in models], rules, checked, provenance["stimuli"])
    study = Study(results, differences, provenance, identity)
    if out is not None:
        study.save(out)
    return study
