"""The settings of an analysis. docs/analysis.md describes each."""

from typing import Literal

from pydantic import Field, field_validator

from g2p.corpus.config import ColumnChoice
from g2p.io.schema import Schema
from g2p.phonology.korean.notations import Notation
from g2p.phonology.rules import Region

Baseline = Literal["matched", "vowel", "grid", "nontarget"]


class Settings(Schema):
    baseline: Baseline = "matched"
    frames: int = Field(default=360, ge=12, le=20000)
    syllables: int | None = Field(default=None, ge=1, le=8)
    region: tuple[Region, ...] = ()
    group: tuple[str, ...] = ()
    notation: Notation = "ipa"
    input_notation: Notation = "hangul"
    columns: ColumnChoice = {}
    stimulus_seed: int = Field(default=0, ge=0)
    resamples: int = Field(default=2000, ge=100, le=20000)
    top_k: int = Field(default=3, ge=1, le=20)
    discovery: bool = True
    probe: bool = False
    min_attention: float = Field(default=0.1, ge=0, le=1)
    min_rate: float = Field(default=0.1, ge=0, le=1)
    min_log_odds: float = Field(default=1.0, ge=0)
    min_share: float = Field(default=0.5, ge=0)
    min_sites: int = Field(default=30, ge=1)

    @field_validator("region", "group", mode="before")
    @classmethod
    def _one_or_several(cls, given: object) -> object:
        return (given,) if isinstance(given, str) else given
