import copy

import torch
from torch.func import functional_call
from torch.nn import functional
from toy_networks import CLOSED, SOURCE, TARGET, close, make

from g2p.networks.probe import Probe


def test_later_output_never_changes_an_earlier_step(network):
    changed = TARGET.clone()
    changed[:, 2:] = 8
    close(network(SOURCE, TARGET)[:, :3], network(SOURCE, changed)[:, :3])


def test_padding_and_batch_order_change_nothing(network):
    together = network(SOURCE, TARGET)
    close(together[1:, :4], network(SOURCE[1:, :3], TARGET[1:, :4]))
    close(together, network(SOURCE.flip(0), TARGET.flip(0)).flip(0))


def test_cached_decoding_equals_uncached(network):
    state, inputs = network.encode(SOURCE), functional.pad(TARGET[:, :-1], (1, 0), value=1)
    first = network.decode(inputs[:, :1], state)
    state = state.select(torch.tensor([1, 0]))
    rest = [network.decode(inputs[:, [step]].flip(0), state).flip(0) for step in range(1, 5)]
    close(torch.cat([first, *rest], 1), network(SOURCE, TARGET))


def test_patching_a_run_with_itself_changes_nothing(network):
    probe = Probe(["states", "summary", "input", "scores", "weights", "heads"])
    logits = network(SOURCE, TARGET, probe)
    edits = {site: lambda _, seen=seen: seen.clone() for site, seen in probe.seen.items()}
    assert edits
    close(network(SOURCE, TARGET, Probe(edits=edits)), logits)
    for weights in probe.stacked("weights").values():
        close(weights.sum(-1), torch.ones(weights.shape[:-1]))


def test_cross_only_has_no_other_route():
    network, probes = make(**CLOSED), [Probe(["states", "weights"]) for _ in range(2)]
    close(network(SOURCE, TARGET, probes[0]), network(SOURCE, TARGET.flip(1)))
    network(SOURCE.index_fill(1, torch.tensor([0]), 5), TARGET, probes[1])
    close(*(probe.seen["encoder.states"][:, 1:] for probe in probes))
    assert list(probes[0].stacked("weights")) == ["cross"]


def test_a_whole_pass_can_be_continued_step_by_step(network):
    state, inputs = network.encode(SOURCE), functional.pad(TARGET[:, :-1], (1, 0), value=1)
    parts = [network.decode(part, state) for part in inputs.split([2, 1, 2], 1)]
    close(torch.cat(parts, 1), network(SOURCE, TARGET))


def test_given_weights_are_the_ones_used(network):
    other = copy.deepcopy(network)
    for weight in other.parameters():
        weight.add_(torch.randn_like(weight) * 0.2)
    before = network(SOURCE, TARGET)
    found = functional_call(network, other.state_dict(), (SOURCE, TARGET))
    close(found, other(SOURCE, TARGET))
    assert (found - before).abs().max() > 0.1
    close(network(SOURCE, TARGET), before)
