import math

import pytest
import torch
from torch import nn
from torch.func import functional_call, grad, stack_module_state, vmap
from torch.nn import functional
from toy_networks import SOURCE, TARGET, close, make

from g2p.networks.config import ModelConfig
from g2p.networks.probe import Probe
from g2p.networks.transformer import Attention, RelativePositions

CPU = torch.device("cpu")


def copy_attention(ours, theirs, *projections):
    theirs.in_proj_weight.copy_(torch.cat([getattr(ours, name).weight for name in projections]))
    theirs.out_proj.weight.copy_(ours.output.weight)


@torch.no_grad()
@pytest.mark.filterwarnings("ignore:enable_nested_tensor")
def test_with_absolute_positions_it_is_torch_s_transformer():
    ours, theirs = make(positions="absolute"), nn.Transformer(16, 2, 2, 2, 32, 0.0, norm_first=True)
    for name, parameter in theirs.named_parameters():
        if name.endswith("bias"):
            parameter.zero_()
    for layer, twin in zip(
        [*ours.encoder, *ours.decoder],
        [*theirs.encoder.layers, *theirs.decoder.layers],
        strict=True,
    ):
        copy_attention(layer.self_attention, twin.self_attn, "query_key_value")
        if hasattr(twin, "multihead_attn"):
            copy_attention(layer.cross_attention, twin.multihead_attn, "query", "key_value")
        twin.linear1.weight.copy_(layer.feed_forward.expand.weight)
        twin.linear2.weight.copy_(layer.feed_forward.contract.weight)
    waves = torch.tensor(
        [
            [
                wave(position / 10000 ** (2 * i / 16))
                for i in range(8)
                for wave in (math.sin, math.cos)
            ]
            for position in range(6)
        ]
    )[:, None]
    inputs = functional.pad(TARGET[:, :-1], (1, 0), value=1)
    states = theirs(
        ours.source_embedding(SOURCE.T) + waves,
        ours.target_embedding(inputs.T) + waves[:5],
        tgt_mask=theirs.generate_square_subsequent_mask(5),
        src_key_padding_mask=SOURCE == 0,
        memory_key_padding_mask=SOURCE == 0,
    )
    close(ours(SOURCE, TARGET), ours.generator(states).transpose(0, 1))


@torch.no_grad()
@pytest.mark.parametrize(("positions", "is_even"), [("absolute", True), ("relative", False)])
def test_only_relative_positions_prefer_neighbours(positions, is_even):
    network, probe = make(positions=positions), Probe(["weights"])
    for name, weight in network.named_parameters():
        if "query" in name:
            weight.zero_()
    network(SOURCE[:1], TARGET[:1], probe)
    for kind in ("cross", "encoder"):
        weights = probe.stacked("weights")[kind]
        assert weights.allclose(torch.tensor(1 / 6)) == is_even
        assert is_even or (weights.argmax(-1) == torch.arange(weights.shape[-2])).all()


def test_a_rotated_score_depends_on_the_offset_alone():
    config, (q, k) = ModelConfig(width=16, heads=2), torch.randn(2, 1, 1, 16)

    def score(query, key):
        here, there = (RelativePositions(config, start, 1, CPU) for start in (query, key))
        return (here.rotate(q) * there.rotate(k)).sum()

    close(score(3, 1), score(12, 10))
    assert not score(3, 1).isclose(score(3, 2))


@pytest.mark.parametrize(("queries", "keys"), [(1, 5), (4, 20)])
def test_attention_agrees_with_torch(queries, keys):
    attention, probe = Attention("a", ModelConfig(width=16, heads=2)), Probe(["heads", "norms"])
    parts = torch.randn(queries, 3, 16), *torch.randn(2, keys, 3, 16)
    bias = torch.randn(3, 2, queries, keys)
    attention.attend(*parts, bias, probe)
    q, k, v = map(attention.split_heads, parts)
    close(probe.seen["a.heads"], functional.scaled_dot_product_attention(q, k, v, bias))
    close(probe.seen["a.norms"][:, 1], (v[:, 1] @ attention.output.weight[:, 8:].T).norm(dim=-1))


def test_every_module_s_hook_fires_and_what_it_saw_stays_as_it_was(model):
    (network,), seen = model.networks, []
    modules = [
        m for m in network.modules() if m is not network and not isinstance(m, nn.ModuleList)
    ]

    def remember(module, inputs, output):
        output = output[0] if isinstance(output, tuple) else output
        seen.append((module, output, output.clone()))

    hooks = [module.register_forward_hook(remember) for module in modules]
    model.predict(model.corpus.test.words.tolist())
    for hook in hooks:
        hook.remove()
    assert {module for module, _, _ in seen} == set(modules)
    assert all(kept.equal(copied) for _, kept, copied in seen)


def test_a_hook_can_change_a_prediction(model):
    embedding, (before,) = model.networks[0].source_embedding, model.predict("국바")
    with embedding.register_forward_hook(lambda module, inputs, output: output.flip(0)):
        assert model.predict("국바")[0].sr != before.sr
    assert model.predict("국바") == [before]


@pytest.mark.filterwarnings("error")
def test_vmap_runs_the_seeds_as_one(bundled):
    networks = bundled.networks
    run = vmap(lambda weights: functional_call(networks[0], weights, (SOURCE, TARGET)))
    found = run(stack_module_state(networks)[0])
    expected = torch.stack([network(SOURCE, TARGET) for network in networks])
    torch.testing.assert_close(found, expected, atol=1e-3, rtol=1e-3)
    assert not found[0].allclose(found[1], atol=0.1)


def test_vmap_gives_each_word_s_gradient():
    network = make()

    def loss(weights, source, target):
        logits = functional_call(network, weights, (source[None], target[None]))[0]
        return functional.cross_entropy(logits, target, ignore_index=0)

    weights = dict(network.named_parameters())
    found = vmap(grad(loss), (None, 0, 0))(weights, SOURCE, TARGET)
    loss(weights, SOURCE[1], TARGET[1]).backward()
    for name, weight in weights.items():
        close(found[name][1], weight.grad)
