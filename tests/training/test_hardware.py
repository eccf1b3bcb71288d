import sys
import time

import pytest
import torch

from g2p.networks import cores

CPU = torch.device("cpu")


def test_spread_keeps_order_when_nested_and_leaves_the_caller_as_it_was():
    threads = torch.get_num_threads()
    found = cores.spread(lambda a: cores.spread(lambda b: a * b, range(3), CPU), range(9), CPU)
    assert found == [[0, a, 2 * a] for a in range(9)]
    assert sys.float_info.min / 2 > 0
    assert torch.get_num_threads() == threads


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_reaches_the_caller_and_stops_the_rest(failing):
    begun = []

    def task(number):
        begun.append(number)
        if number == failing:
            raise KeyError(number)
        time.sleep(0.01)

    with pytest.raises(KeyError):
        cores.spread(task, range(10_000), CPU)
    assert len(begun) < 10_000
