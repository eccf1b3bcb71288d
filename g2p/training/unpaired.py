"""Learning from unpaired forms: the helper models, and how each method uses them.

A helper is a run of its own inside the seed's folder, trained by the same loop. So it resumes
like any run, and users can load it.
"""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from g2p.corpus.arrays import Pair, Pairs
from g2p.corpus.corpus import Corpus
from g2p.decoding import evaluation
from g2p.decoding.transducer import Transducer
from g2p.networks.network import Network
from g2p.networks.others.fusion import DeepFusion, Fusion, ShallowFusion
from g2p.phonology.segments import Form
from g2p.runs import folders
from g2p.training.loop import Trainer

log = logging.getLogger(__name__)
_WEIGHTS = (0.0, 0.05, 0.1, 0.2, 0.3, 0.5)  # Tried for shallow fusion. A tie goes to the smaller.


def _helper(seed: folders.Seed, name: str, row: int, **changes: dict[str, Any]) -> Transducer:
    changes["model"] = changes.get("model", {}) | {"unpaired": "none"}
    changes["train"] = changes.get("train", {}) | {"attention_images": False, "snapshots": 0}
    sections = {
        key: getattr(seed.config, key).model_copy(update=update) for key, update in changes.items()
    }
    config = seed.config.model_copy(update=sections)
    corpus = replace(seed, config=config).corpus()
    helper = folders.Seed.describe(seed.folder / name, seed.number, config, corpus)
    helper.folder.mkdir(exist_ok=True)
    helper.write(corpus.record)
    log.info("Training the %s.", name.replace("-", " "))
    trainer = Trainer(helper, corpus)
    trainer.run(row)
    return trainer.transducer


def _language_model(seed: folders.Seed, side: str, row: int) -> Network:
    model, train = seed.config.model, seed.config.train
    layers = model.decoder_layers if side == "surface" else model.encoder_layers
    helper = _helper(
        seed, f"{side}-model", row,
        data={"reverse": side == "underlying"},
        model={"kind": "language-model", "decoder_layers": layers},
        train={"epochs": train.language_epochs, "batch_size": 256, "label_smoothing": 0.0},
    )  # fmt: skip
    return helper.networks[0]


def _start_from(network: Network, language_model: Network, side: str, embedding: str) -> None:
    """Copy a language model into one side of a transformer. Cross-attention starts untrained."""
    names = {"embedding": f"{embedding}_embedding", "layers": side, "norm": f"{side}_norm"}
    names |= {"generator": "generator"} if side == "decoder" else {}
    parts = ((*name.partition("."), value) for name, value in language_model.state_dict().items())
    network.load_state_dict(
        {f"{names[a]}.{b}": value for a, _, b, value in parts if a in names}, strict=False
    )


def _back_translate(seed: folders.Seed, corpus: Corpus, row: int) -> Corpus:
    reverse = _helper(seed, "reverse-model", row, data={"reverse": True})
    urs: Sequence[Form] = reverse.predict(corpus.unpaired["surface"])
    made = [
        Pair("", ur, sr)
        for ur, sr in zip(urs, corpus.unpaired["surface"], strict=True)
        if 0 < len(ur) <= 3 * len(sr)
    ]
    # The real pairs are repeated until they make up half of what is heard.
    repeats = max(0, round(len(made) / len(corpus.train)) - 1)
    return replace(corpus, synthetic=Pairs.of(made + list(corpus.train) * repeats))


def _tune_weight(trainer: Trainer, network: ShallowFusion) -> dict[str, Any]:
    dev, errors = trainer.corpus.dev, {}
    for weight in _WEIGHTS:
        network.weight.fill_(weight)
        errors[weight] = evaluation.error_rates(
            dev, trainer.transducer.predict([p.ur for p in dev])
        )["wer"]
    best = min(errors, key=errors.__getitem__)
    network.weight.fill_(best)
    return {"fusion_weight": best}


def train_with_helpers(seed: folders.Seed, corpus: Corpus, row: int) -> dict[str, Any]:
    """Train the helpers that the seed's method needs, if any, and then the model."""
    method, network = seed.config.model.unpaired, seed.untrained()
    if isinstance(network, Fusion):
        network.language.load_state_dict(_language_model(seed, "surface", row).state_dict())
    if isinstance(network, DeepFusion):
        network.learner.load_state_dict(_helper(seed, "plain-model", row).networks[0].state_dict())
    if method == "pretraining":
        _start_from(network, _language_model(seed, "underlying", row), "encoder", "source")
        _start_from(network, _language_model(seed, "surface", row), "decoder", "target")
    if method == "back-translation":
        corpus = _back_translate(seed, corpus, row)
    trainer = Trainer(seed, corpus, network)
    if isinstance(network, ShallowFusion):
        return trainer.run(row, lambda: _tune_weight(trainer, network))
    return trainer.run(row)
