import logging
import os

import pytest
import torch
from hypothesis import settings
from toy_networks import KINDS, make

import g2p
from g2p.cli import main
from g2p.corpus.export import pair_file
from g2p.corpus.invented import invent
from g2p.phonology.korean.language import Korean

# Two workers share two cores, and inherit this. Tests that want threads ask for `two_threads`.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SMALL = (
    "model.width=32",
    "model.heads=2",
    "model.feed_forward=64",
    "train.batch_size=64",
    "train.device=cpu",
    "train.epochs=1",
    "train.min_steps=0",
    "train.validations=1",
    "train.attention_images=false",
    "train.snapshots=0",
    "train.shards=1",
)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def two_threads(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="session")
def pair_path(tmp_path_factory):
    """A pair file in which /t s tɕ/ tensify after /l/ just if the first vowel is high."""
    path = tmp_path_factory.mktemp("language") / "pairs.tsv"
    pairs, _ = invent(["first_vowel_height"], ["t", "s", "tɕ"], 8000, seed=1)
    path.write_text(pair_file(pairs, Korean()), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def tiny(pair_path):
    """Overrides for a run that takes a second."""
    return [*SMALL, f"data.train={pair_path}", "data.max_words=600"]


@pytest.fixture(scope="session")
def planted(tmp_path_factory, pair_path):
    """A run that has learned that language."""
    overrides = [
        *SMALL,
        f"data.train={pair_path}",
        "train.epochs=5",
        "train.validations=2",
        "train.attention_images=true",
    ]
    return g2p.train("quick", overrides, out=tmp_path_factory.mktemp("planted")).folder


@pytest.fixture(scope="session")
def model(planted):
    return g2p.load(planted, "cpu")


@pytest.fixture(scope="session")
def bundled():
    return g2p.load("bundled:default", "cpu")


@pytest.fixture(params=KINDS)
def network(request):
    with torch.no_grad():
        yield make(**KINDS[request.param])


@pytest.fixture
def nunchi(capsys):
    """Runs a command, and gives its exit status, standard output and standard error."""

    def run(*args):
        status = main(list(map(str, args)))
        return (status, *capsys.readouterr())

    yield run
    log = logging.getLogger("g2p")  # The command pointed it at this test's standard error.
    log.handlers, log.propagate = [], True
    log.setLevel(logging.NOTSET)
