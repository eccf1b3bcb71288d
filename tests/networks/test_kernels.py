import pytest
import torch
from torch.nn import functional
from toy_networks import PLACES, close

from g2p.decoding.search import search
from g2p.networks import kernels
from g2p.networks.config import ModelConfig
from g2p.networks.learners import build

CPU = torch.device("cpu")
needs_onednn = pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="needs oneDNN")


@pytest.fixture(autouse=True)
def any_processor(monkeypatch):
    """oneDNN runs without AVX-512 too."""
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX512")
    kernels._onednn_pays.cache_clear()
    yield
    kernels._onednn_pays.cache_clear()


def everything(positions):
    """Logits, gradients and a search, at a size at which every kernel is used."""
    network = build(ModelConfig(width=128, positions=positions), PLACES, 9, seed=1)
    source = torch.randint(3, 9, (64, 3), generator=torch.Generator().manual_seed(0))
    with torch.inference_mode():
        found = search([network], source, 1)
    logits = network(source, source)
    return logits, torch.autograd.grad(logits.sin().mean(), [*network.parameters()]), found


@pytest.mark.parametrize("positions", ["relative", "absolute"])
def test_the_kernels_change_no_result(positions):
    with kernels.tuned(CPU):
        found = everything(positions)
    close(found, everything(positions))


@needs_onednn
def test_the_gradient_of_onednn_s_product():
    x, weight = torch.randn(2, 3, 5, requires_grad=True), torch.randn(4, 5, requires_grad=True)
    with pytest.warns(UserWarning, match="double precision"):  # oneDNN has none.
        assert torch.autograd.gradcheck(kernels._Product.apply, (x, weight), eps=0.1, atol=1e-4)


@needs_onednn
def test_onednn_is_used_only_when_asked():
    layer, x = kernels.Linear(96, 128), torch.randn(32, 8, 96)
    with kernels.tuned(CPU):
        with kernels.tuned(CPU, onednn=False):
            inner = layer(x)
        tuned = layer(x)
    used = ["Product" in type(y.grad_fn).__name__ for y in (tuned, inner, layer(x))]
    assert used == [True, False, False]


@pytest.mark.parametrize("changed", [None, lambda *args: 1 / args, lambda x, *args: x])
def test_a_torch_whose_private_call_has_gone_or_changed_still_works(monkeypatch, changed):
    operators = type("Operators", (), {"_linear_pointwise": changed} if changed else {})
    monkeypatch.setattr(torch.ops, "mkldnn", operators)
    layer, x = kernels.Linear(96, 128), torch.randn(32, 8, 96)
    with kernels.tuned(CPU):
        assert layer(x).equal(functional.linear(x, layer.weight))


def test_dropout_drops_its_share_and_follows_its_seed():
    def masks(seed):
        with kernels.tuned(CPU, seed=seed):
            return torch.stack([kernels.dropout(torch.ones(100, 500), 0.2) for _ in range(2)])

    found = masks(1)
    assert found.unique().tolist() == [0, 1.25]
    assert found.mean().item() == pytest.approx(1, abs=0.01)
    assert abs(torch.corrcoef(found.flatten(1))[0, 1]) < 0.02
    assert found.equal(masks(1)) and not found.equal(masks(2))
