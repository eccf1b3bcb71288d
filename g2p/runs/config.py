"""The training config, and loading it. docs/configuration.md lists each key."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from g2p.corpus.config import DataConfig
from g2p.corpus.corpus import Corpus, build_corpus, restore_corpus
from g2p.errors import NunchiError
from g2p.io import shipped, yamlfile
from g2p.io.schema import Schema
from g2p.networks.config import DEVICE, ModelConfig

PATH_KEYS = (
    "data.train",
    "data.dev",
    "data.test",
    "data.features",
    "data.unpaired_surface",
    "data.unpaired_underlying",
)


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
    tolerance: float = Field(default=0.0, ge=0, le=1)
    clip_norm: float = Field(default=1.0, ge=0, le=1e30)
    validations: int = Field(default=8, ge=1, le=10**6)
    snapshots: int = Field(default=12, ge=0, le=1000)
    attention_images: bool = True
    checkpoint_seconds: float = Field(default=30, ge=0)
    device: str = Field(default="auto", pattern=f"^({DEVICE})$")
    precision: Literal["auto", "float32", "bf16"] = "auto"
    cuda_graphs: bool = False


class Config(Schema):
    data: DataConfig = DataConfig()
    model: ModelConfig = ModelConfig()
    train: TrainConfig = TrainConfig()

    def corpus(self, record: dict[str, Any] | None = None) -> Corpus:
        """From the files that it names, or from what a run recorded of them."""
        forms_only = self.model.kind == "language-model"
        if record is None:
            return build_corpus(self.data, forms_only)
        return restore_corpus(self.data, record, forms_only)


# Keys that leave the result alone. The corpus is compared by its contents, not by how it is read.
_FREE = {
    *PATH_KEYS,
    "data.columns",
    "data.cut_words",
    "data.cut_pronunciations",
    "train.checkpoint_seconds",
    "train.device",
    "train.attention_images",
    "train.snapshots",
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
