import pytest
import torch
from torch.nn import functional

from g2p.corpus.vocabulary import Vocabulary
from g2p.decoding.search import beam_search, search
from g2p.networks.attention import Attention
from g2p.networks.config import ModelConfig
from g2p.networks.learners import build
from g2p.networks.linear import Linear
from g2p.networks.others.ngrams import Ngrams
from g2p.networks.probe import Probe
from g2p.phonology.scheme import Place, Scheme

CLOSED = {
    "encoder_self_attention": False,
    "decoder_self_attention": False,
    "decoder_sees_output": False,
}
KINDS = {
    "cross-only": CLOSED,
    "ngrams": {"ngrams": 5},
    **{
        kind: {"kind": kind}
        for kind in ("transformer", "rnn", "rnn-attention", "cnn", "language-model")
    },
    **{kind: {"unpaired": kind} for kind in ("shallow-fusion", "deep-fusion", "cold-fusion")},
}
PLACES = [Place.ONSET, Place.VOWEL, Place.CODA, Place.ONSET, Place.VOWEL, Place.FIRST]
SOURCE = torch.tensor([[3, 4, 5, 6, 7, 2], [8, 3, 2, 0, 0, 0]])
TARGET = torch.tensor([[4, 4, 5, 6, 2], [7, 3, 5, 2, 0]])


def make(**options):
    network = build(ModelConfig(width=16, heads=2, feed_forward=32, **options), PLACES, 9, seed=1)
    if options.get("ngrams"):
        network.ngrams.slots.data.normal_(std=0.3, generator=torch.Generator().manual_seed(0))
    return network


@pytest.fixture(params=KINDS)
def network(request):
    with torch.no_grad():
        yield make(**KINDS[request.param])


def close(a, b):
    torch.testing.assert_close(a, b, atol=2e-5, rtol=1e-4)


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


@pytest.mark.parametrize(("queries", "keys"), [(1, 5), (4, 5), (4, 20)])
def test_attention_agrees_with_torch(queries, keys):
    attention, probe = Attention("a", 16, 2), Probe(["heads", "norms"])
    q, k, v, bias = (
        torch.randn(3, 2, queries, 8),
        *torch.randn(2, 3, 2, keys, 8),
        torch.randn(3, 2, queries, keys),
    )
    attention.attend(q, k, v, bias, probe)
    close(probe.seen["a.heads"], functional.scaled_dot_product_attention(q, k, v, bias, scale=1))
    close(probe.seen["a.norms"][:, 1], (v[:, 1] @ attention.output.weight[:, 8:].T).norm(dim=-1))


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="needs oneDNN")
def test_the_fast_linear_agrees_with_torch(monkeypatch):
    monkeypatch.setattr("g2p.networks.linear._ONEDNN", True)  # It runs without AVX-512 too.
    layer, x = Linear(96, 128), torch.randn(32, 8, 96, requires_grad=True)
    assert "Product" in type(layer(x).grad_fn).__name__
    close(layer(x), functional.linear(x, layer.weight))
    found, expected = (
        torch.autograd.grad(y.sin().mean(), (x, layer.weight))
        for y in (layer(x), functional.linear(x, layer.weight))
    )
    close(found, expected)


def test_cross_only_has_no_other_route():
    network, probes = make(**CLOSED), [Probe(["states", "weights"]) for _ in range(2)]
    close(network(SOURCE, TARGET, probes[0]), network(SOURCE, TARGET.flip(1)))
    network(SOURCE.index_fill(1, torch.tensor([0]), 5), TARGET, probes[1])
    close(*(probe.seen["encoder.states"][:, 1:] for probe in probes))
    assert list(probes[0].stacked("weights")) == ["cross"]


@torch.no_grad()
def test_the_shortcut_equals_the_plain_beam():
    networks = [make()]
    networks[0].generator.weight *= 6  # Sure of some words, and not of others.
    source = torch.randint(3, 9, (64, 3), generator=torch.Generator().manual_seed(0))
    quick, plain, greedy = (
        search(networks, source, 5),
        beam_search(networks, source, 5),
        search(networks, source, 1),
    )
    close(quick.scores, plain.scores)
    assert [[n for n in ids if n > 2] for ids in quick.ids[:, 0].tolist()] == [
        [n for n in ids if n > 2] for ids in plain.ids[:, 0].tolist()
    ]
    assert (plain.scores > greedy.scores + 1e-3).any()


def test_greedy_search_is_a_beam_of_one_and_scores_as_the_whole_pass_does(network):
    source = torch.randint(3, 9, (200, 7), generator=torch.Generator().manual_seed(0))
    source[::3, 2:] = 0  # These reach their length limit sooner, so the batch shrinks.
    greedy, plain = search([network], source, 1), beam_search([network], source, 1)
    assert greedy.ids.where(greedy.ids > 2, 0).equal(plain.ids.where(plain.ids > 2, 0))
    close(greedy.scores, plain.scores)
    target = greedy.ids[:, 0]
    chosen = network(source, target).log_softmax(-1).gather(-1, target[..., None])[..., 0]
    close(chosen.where(target > 0, 0).sum(1), greedy.scores[:, 0])


def test_a_network_learns_on_shapes_that_were_first_met_in_decoding():
    network, source = make(), torch.full((2, 31), 4)
    with torch.inference_mode():
        network(source, source)
    network(source, source).square().sum().backward()
    assert all(parameter.grad.any() for parameter in network.parameters())


@pytest.mark.parametrize("scheme", [Scheme(boundaries=True, stratum=True), Scheme("letters")])
def test_an_ngram_is_made_of_whole_written_characters(scheme):
    words = ["닭과-옷", "닭왜-옷", "달과-옷"]
    words = [word.replace("-", "") if scheme.script == "letters" else word for word in words]
    urs = list(map(scheme.underlying, words))
    vocabulary = Vocabulary.of(urs)
    ngrams = Ngrams(3, list(map(scheme.place, vocabulary.symbols)), 1)
    keys = ngrams.keys(torch.from_numpy(vocabulary.encode(urs)))
    by_syllable = [keys[:, n, : len(ur)].unique_consecutive(dim=1) for n, ur in enumerate(urs)]
    # Rows are the syllable, it with the one before, and it with both neighbours.
    assert (by_syllable[0] == by_syllable[1]).int().tolist() == [[1, 0, 1], [1, 0, 0], [0, 0, 0]]
    assert (by_syllable[0] == by_syllable[2]).int().tolist() == [[0, 1, 1], [0, 0, 1], [0, 0, 1]]


def test_saved_ngram_weights_keep_their_slots():
    ngrams, prime, key, expected = Ngrams(3, [Place.FIRST] * 3, 1), 2**31 - 1, 1, []
    for symbol in (4, 3, 5):  # The middle letter, the one before, and the one after.
        key = (key + pow(48271, symbol, prime)) * 1000003 % prime
        expected.append(key % 2**20)
    assert ngrams.keys(torch.tensor([[3, 4, 5, 2]]))[:, 0, 1].tolist() == expected


@torch.no_grad()
def test_a_whole_pass_cannot_be_continued_even_after_selecting_words():
    network = make()
    state = network.encode(SOURCE)
    network.decode(TARGET, state)
    with pytest.raises(ValueError, match="earlier step"):
        network.decode(TARGET[:, :1], state.select(torch.tensor([1, 0])))
