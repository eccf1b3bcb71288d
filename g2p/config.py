"""The training config, and loading configs and rule files. docs/configuration.md lists each key."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from g2p import shipped, yamlfile
from g2p.errors import NunchiError
from g2p.phonology.notations import Notation
from g2p.phonology.rules import Rule
from g2p.phonology.scheme import Scheme
from g2p.schema import Schema

LEXICON = "lexicon"
DEVICE = r"auto|cpu|cuda(:(0|[1-9][0-9]?))?"
PATH_KEYS = (
    "data.train",
    "data.dev",
    "data.test",
    "data.unpaired_surface",
    "data.unpaired_underlying",
)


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
    notation: Notation = "hangul"
    columns: ColumnChoice = {}
    cut_words: Literal["auto", "letters", "spaced", "ipa"] = "auto"
    cut_pronunciations: Literal["auto", "spaced", "dotted", "ipa"] = "auto"
    skip_bad_rows: bool = False
    derived_pairs: bool = True
    coda_tokens: bool = True
    boundaries: bool = False
    stratum: bool = False
    withhold: tuple[str, ...] = ()
    max_words: int | None = Field(default=None, gt=0)
    reverse: bool = False
    unpaired_words: int = Field(default=0, ge=0)
    unpaired_surface: str | None = None
    unpaired_underlying: str | None = None


class ModelConfig(Schema):
    kind: Literal["transformer", "rnn", "rnn-attention", "cnn", "language-model"] = "transformer"
    unpaired: Literal[
        "none", "shallow-fusion", "deep-fusion", "cold-fusion", "pretraining", "back-translation"
    ] = "none"
    encoder_layers: int = Field(default=2, ge=1, le=48)
    decoder_layers: int = Field(default=2, ge=1, le=48)
    width: int = Field(default=64, ge=2, le=4096)
    heads: int = Field(default=4, ge=1, le=64)
    feed_forward: int = Field(default=256, ge=1, le=16384)
    dropout: float = Field(default=0.0, ge=0, lt=1)
    ngrams: int = Field(default=0, ge=0, le=9)
    encoder_self_attention: bool = True
    decoder_self_attention: bool = True
    decoder_sees_output: bool = True

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        closed = not (
            self.encoder_self_attention and self.decoder_self_attention and self.decoder_sees_output
        )
        if self.kind != "transformer" and (closed or self.unpaired == "pretraining"):
            raise ValueError("closed routes and pretraining need the kind 'transformer'")
        if self.ngrams and (closed or self.kind != "transformer" or self.unpaired != "none"):
            raise ValueError(
                "ngrams need a transformer with no closed route and 'unpaired: none'. "
                "Set model.ngrams=0"
            )
        if self.kind == "language-model" and self.unpaired != "none":
            raise ValueError("a language model needs 'unpaired: none'")
        if self.width % (2 * self.heads):
            raise ValueError(f"width must be a multiple of twice the heads ({2 * self.heads})")
        return self


class TrainConfig(Schema):
    epochs: float = Field(default=3, gt=0, le=10**7)
    min_steps: int = Field(default=0, ge=0, le=10**12)
    language_epochs: float = Field(default=3, gt=0, le=10**7)
    batch_size: int = Field(default=256, ge=1, le=10**12)
    shards: int = Field(default=2, ge=1, le=256)
    optimizer: Literal["muon", "adam"] = "muon"
    learning_rate: float = Field(default=0.01, gt=0, le=1e30)
    warmup: float = Field(default=0.03, ge=0, lt=1)
    weight_decay: float = Field(default=0.01, ge=0, le=10**6)
    label_smoothing: float = Field(default=0.0, ge=0, lt=1)
    clip_norm: float = Field(default=1.0, ge=0, le=1e30)
    validations: int = Field(default=8, ge=1, le=10**6)
    attention_images: bool = True
    checkpoint_seconds: float = Field(default=30, ge=0)
    device: str = Field(default="auto", pattern=f"^({DEVICE})$")
    precision: Literal["auto", "float32", "bf16"] = "auto"
    cuda_graphs: bool = False


class Config(Schema):
    data: DataConfig = DataConfig()
    model: ModelConfig = ModelConfig()
    train: TrainConfig = TrainConfig()


# Keys that leave the result alone. The corpus is compared by its contents, not by how it is read.
_FREE = {
    *PATH_KEYS,
    "data.columns",
    "data.cut_words",
    "data.cut_pronunciations",
    "train.checkpoint_seconds",
    "train.device",
    "train.attention_images",
    "train.cuda_graphs",
}
LENGTH_KEYS = ("train.epochs", "train.min_steps")


def differences(old: Config, new: Config) -> dict[str, tuple[Any, Any]]:
    """Each key that would change the trained model, with its old and its new value."""
    before, after = (
        {f"{name}.{key}": value for name, section in config for key, value in section}
        for config in (old, new)
    )
    return {k: (before[k], after[k]) for k in after if before[k] != after[k] and k not in _FREE}


def load_config(given: str | Path, overrides: Iterable[str] = ()) -> Config:
    """A config by path or shipped name, with `section.key=value` overrides."""
    content = yamlfile.read(shipped.find(given, shipped.CONFIGS, "config"))
    yamlfile.validate(Config, content, given)
    for override in overrides:
        key, equals, text = override.partition("=")
        section, _, name = key.partition(".")
        if not (equals and name):
            raise NunchiError(f"'{override}' is not SECTION.KEY=VALUE, as in train.epochs=5.")
        is_text = key in PATH_KEYS and text not in ("", "null")
        is_text |= key == "data.columns" and not text.startswith("{")
        value = text if is_text else yamlfile.parse(text, override)
        content[section] = content.get(section, {}) | {name: value}
    return yamlfile.validate(Config, content, "Override")


def load_rule(given: str | Path) -> Rule:
    """A rule by path or shipped name."""
    path = shipped.find(given, shipped.RULES, "rule")
    return yamlfile.validate(Rule, yamlfile.read(path), given)


def shipped_rules(scheme: Scheme) -> list[Rule]:
    """The shipped rules are Korean's, and fit only a Hangul corpus."""
    return list(map(load_rule, shipped.names(shipped.RULES))) if scheme.script == "hangul" else []
