from functools import cache

import pytest

from g2p.config import load_rule
from g2p.settings import Settings
from g2p.stimuli.design import Designer


@pytest.fixture(scope="session")
def designer(bundled):
    return Designer([bundled], Settings(frames=36))


@pytest.fixture(scope="session")
def frames(designer):
    """Gives the frame maker of a shipped rule."""
    return cache(lambda rule="lten": designer.frames(load_rule(rule)))
