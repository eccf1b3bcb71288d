"""Making the network that a config describes."""

from collections.abc import Sequence

import torch

from g2p.corpus.vocabulary import SPECIALS
from g2p.networks.config import ModelConfig
from g2p.networks.network import Network
from g2p.networks.others.featural import Bundles, use_features
from g2p.networks.others.fusion import ColdFusion, DeepFusion, ShallowFusion
from g2p.networks.others.language_model import LanguageModel
from g2p.networks.others.ngrams import Ngrams, NgramTransformer
from g2p.networks.others.recurrent import Recurrent
from g2p.networks.transformer import Transformer
from g2p.phonology.language import Place


def _network(config: ModelConfig, places: Sequence[Place], target_symbols: int) -> Network:
    source_symbols = len(SPECIALS) + len(places)
    if config.ngrams:
        transformer = Transformer(config, source_symbols, target_symbols)
        return NgramTransformer(transformer, Ngrams(config.ngrams, places, target_symbols))
    if config.kind == "language-model":
        return LanguageModel(config, target_symbols)
    learner = (Transformer if config.kind == "transformer" else Recurrent)(
        config, source_symbols, target_symbols
    )
    if config.unpaired == "shallow-fusion":
        return ShallowFusion(learner, LanguageModel(config, target_symbols))
    if gated := {"deep-fusion": DeepFusion, "cold-fusion": ColdFusion}.get(config.unpaired):
        return gated(learner, LanguageModel(config, target_symbols), config.width, target_symbols)
    return learner


def build(
    config: ModelConfig,
    places: Sequence[Place],
    target_symbols: int,
    seed: int,
    source_features: Bundles | None = None,
    target_features: Bundles | None = None,
) -> Network:
    """An untrained network, in evaluation mode. The caller's random state is left as it was.

    `places` has one for each source symbol that is not a special one.
    """
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        network = _network(config, places, target_symbols)
        if source_features and target_features:
            use_features(network, source_features, target_features)
        return network.eval()
