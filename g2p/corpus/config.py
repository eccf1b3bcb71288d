"""The `data` section of a config. docs/configuration.md lists each key."""

import re
import unicodedata
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from g2p.corpus.frequencies import Sampling
from g2p.errors import NunchiError
from g2p.io.schema import Schema
from g2p.phonology.korean.notations import Notation
from g2p.phonology.language import Language, Script
from g2p.phonology.languages import language_of

LEXICON = "lexicon"


def parse_columns(given: Any) -> Any:
    """From "word=UF pronunciation=2", from a list of such items, or from a mapping."""
    if isinstance(given, str):
        given = re.split(r"[\s,]+(?=\w+=)", given.strip())
    if isinstance(given, list | tuple):
        if wrong := [item for item in given if not re.fullmatch(r"\w+=.+", str(item))]:
            raise NunchiError(f"'{wrong[0]}' is not a column, as in word=UF or pronunciation=2.")
        given = dict(str(item).split("=", 1) for item in given)
    if not isinstance(given, dict):
        return given
    texts = {name: unicodedata.normalize("NFC", str(column)) for name, column in given.items()}
    if any(re.fullmatch("-[0-9]+|0+", text) for text in texts.values()):
        raise NunchiError("Columns count from 1.")
    return {n: int(text) if re.fullmatch("[0-9]{1,6}", text) else text for n, text in texts.items()}


ColumnChoice = Annotated[dict[str, int | str], BeforeValidator(parse_columns)]


class DataConfig(Schema):
    train: str = LEXICON
    dev: str | None = None
    test: str | None = None
    features: str | None = None
    notation: Notation = "hangul"
    columns: ColumnChoice = {}
    cut_words: Literal["auto", "letters", "spaced", "ipa"] = "auto"
    cut_pronunciations: Literal["auto", "spaced", "dotted", "ipa"] = "auto"
    sampling: Sampling = "type"
    skip_bad_rows: bool = False
    derived_pairs: bool = True
    inflected_pairs: bool = True
    coda_tokens: bool = True
    boundaries: bool = False
    stratum: bool = False
    withhold: tuple[str, ...] = ()
    max_words: int | None = Field(default=None, gt=0)
    reverse: bool = False
    unpaired_words: int = Field(default=0, ge=0)
    unpaired_surface: str | None = None
    unpaired_underlying: str | None = None

    def language(self, script: Script = "hangul") -> Language:
        """The language of words in this script, before any reversal."""
        return language_of(script, self.coda_tokens, self.boundaries, self.stratum)
