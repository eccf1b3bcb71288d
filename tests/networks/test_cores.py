import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from g2p.networks import cores

pytestmark = pytest.mark.usefixtures("two_threads")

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


def test_a_library_call_leaves_no_thread_behind_and_follows_the_user_s_threads(bundled):
    before, alive = torch.get_num_threads(), set(threading.enumerate())
    try:
        for threads in (3, 1):
            torch.set_num_threads(threads)
            bundled.predict(["가" * n + "나" * m for n in range(1, 9) for m in range(9)])
            assert cores.count() == torch.get_num_threads() == threads
            assert set(threading.enumerate()) <= alive
            with ThreadPoolExecutor() as later:
                assert later.submit(torch.get_num_threads).result() == threads
    finally:
        torch.set_num_threads(before)
