"""What a report is made of: a question, its answer, a figure or a small table, and the detail."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from matplotlib.figure import Figure


@dataclass(eq=False)
class Picture:
    name: str  # Of its files.
    caption: str
    draw: Callable[[], Figure]  # Called only when the figure is wanted.


@dataclass
class Table:
    caption: str
    heads: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass
class Code:
    lines: Sequence[str]


Block = str | Picture | Table | Code  # Text is a paragraph.


@dataclass
class Section:
    question: str
    answer: list[str]  # For the first screen and the terminal: a line, or one for each finding.
    shown: list[Block] = field(default_factory=list)
    folded: list[Block] = field(default_factory=list)
    is_finding: bool = True  # Else it stays off the first screen.

    @property
    def pictures(self) -> list[Picture]:
        return [block for block in self.shown + self.folded if isinstance(block, Picture)]
