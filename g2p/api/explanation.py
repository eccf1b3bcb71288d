"""One word, explained."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from g2p.analysis.results import Cells, cells_of
from g2p.analysis.word import Explainer
from g2p.errors import NunchiError
from g2p.figures.style import render, styled
from g2p.figures.word_attention import WordAttention
from g2p.io.tidy import as_csv
from g2p.networks import cores
from g2p.phonology.korean.notations import Notation
from g2p.phonology.rules import load_rule, shipped_rules
from g2p.report import word as sections
from g2p.report.folder import identify, write_folder
from g2p.report.page import in_frame, render_word
from g2p.runs.trained import TrainedRun

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Explanation:
    """What `Model.explain` returns. In a notebook it shows its page."""

    def __init__(
        self, model: TrainedRun, word: str, rule: str | Path | None, notation: Notation
    ) -> None:
        explainer, self.word, self.run = Explainer(model, word, notation), word, model.name
        rules = [load_rule(rule)] if rule else shipped_rules(model.language)
        if rule:
            rules[0].check(explainer.features)
            if not rules[0].sites(explainer.syllables, explainer.features):
                raise NunchiError(f"{word} has no site of {rules[0].name}. Leave the rule out.")
        self.seeds = [seed.number for seed in model.seeds]
        self.identity = identify(model.identity, word, rules, notation)
        with cores.borrowed():
            self.results = found = explainer.explain(rules)
        members = list(map(model.transducer.member, range(len(self.seeds))))
        ur, srs = explainer.ur, [member.predict([explainer.ur])[0] for member in members]
        self.attention = [
            WordAttention.of(word, ur, sr, member.attend(ur, sr), notation)
            for member, sr in zip(members, srs, strict=True)
        ]
        rows = explainer.deciding_rows(found.stimulus, srs[0]) if found.stimulus else {}
        self.sections = list(sections.tell(found, self.attention[0], rows, self.seeds))

    def __repr__(self) -> str:
        return f"<Explanation of {self.word} in {self.run}>"

    def __str__(self) -> str:
        findings = (s for s in self.sections if s.is_finding)
        return "\n\n".join("\n  ".join([s.question, *s.answer]) for s in findings)

    @property
    def tables(self) -> dict[str, list[Cells]]:
        """`candidates`, `choice`, `replacements` and `neighbours`, as lists of rows."""
        found = self.results
        return {
            "candidates": cells_of(found.candidates),
            "choice": cells_of([found.choice] if found.choice else []),
            "replacements": cells_of(found.replacements),
            "neighbours": cells_of(found.neighbours),
        }

    @cached_property
    def figures(self) -> dict[str, "Figure"]:
        return {p.name: styled(p.draw)() for section in self.sections for p in section.pictures}

    def _page(self, images: dict[str, bytes]) -> str:
        return render_word(self.word, self.run, self.sections, self.figures, images)

    def save(self, folder: str | Path) -> Path:
        """Write the page, its figures and its tables. Gives the page's path."""
        images = {name: render(figure, "png") for name, figure in self.figures.items()}
        files: dict[str, str | bytes] = {"word.html": self._page(images)}
        for name, figure in self.figures.items():
            files |= {f"{name}.png": images[name], f"{name}.pdf": render(figure, "pdf")}
        files |= {f"{name}.csv": as_csv(rows) for name, rows in self.tables.items() if rows}
        each = zip(self.seeds, self.attention, strict=True)
        if weights := [{"seed": seed} | row for seed, maps in each for row in maps.rows()]:
            files["attention.csv"] = as_csv(weights)
        write_folder(Path(folder), files, "word", self.identity)
        return Path(folder) / "word.html"

    def _repr_html_(self) -> str:
        return in_frame(self._page({n: render(f, "png", dpi=130) for n, f in self.figures.items()}))
