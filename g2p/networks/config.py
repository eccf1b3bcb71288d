"""The `model` section of a config. docs/configuration.md lists each key."""

from typing import Literal, Self

from pydantic import Field, model_validator

from g2p.io.schema import Schema

DEVICE = r"auto|cpu|cuda(:(0|[1-9][0-9]?))?"


class ModelConfig(Schema):
    kind: Literal["transformer", "rnn", "rnn-attention", "cnn", "language-model"] = "transformer"
    unpaired: Literal[
        "none", "shallow-fusion", "deep-fusion", "cold-fusion", "pretraining", "back-translation"
    ] = "none"
    positions: Literal["relative", "absolute"] = "relative"
    embeddings: Literal["symbols", "features"] = "symbols"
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
        if self.positions == "absolute" and self.kind not in ("transformer", "language-model"):
            raise ValueError("absolute positions need the kind 'transformer' or 'language-model'")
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
