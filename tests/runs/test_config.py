from pathlib import Path

import pytest

from g2p.errors import NunchiError
from g2p.io import shipped
from g2p.runs.config import load_config


@pytest.mark.parametrize("name", shipped.names(shipped.CONFIGS))
def test_overrides_reach_every_shipped_config(name):
    assert load_config(name, ["train.learning_rate=1e-3"]).train.learning_rate == 0.001


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("train: {epocs: 3}", "Did you mean 'epochs'"),
        ("train: {epochs: 3, epochs: 4}", "twice"),
        ("model: {width: 30, heads: 4}", "multiple"),
        ("a: " + "[" * 5000, "nesting"),
        ("a: &a [1]\nb: [" + "*a, " * 100 + "]", "aliases"),
        ("a: !!python/name:os.system", "not valid YAML"),
    ],
    ids=range(6),
)
def test_bad_configs(text, message):
    Path("config.yaml").write_text(text)
    with pytest.raises(NunchiError, match=message):
        load_config("config.yaml")
