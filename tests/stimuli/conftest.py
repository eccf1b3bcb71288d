from functools import cache

import pytest

from g2p.phonology.rules import load_rule
from g2p.stimuli.design import Designer
from g2p.stimuli.settings import Settings


@pytest.fixture(scope="session")
def designer(bundled):
    return Designer([bundled], Settings(frames=36))


@pytest.fixture(scope="session")
def frames(designer):
    """Gives the frame maker of a shipped rule."""
    return cache(lambda rule="lten": designer.frames(load_rule(rule)))
