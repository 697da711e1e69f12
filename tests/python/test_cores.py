import os
from functools import partial

import pytest

from atwork import cores


@pytest.fixture(autouse=True)
def one_helper(monkeypatch):
    cores.dismiss_helpers()
    monkeypatch.setattr(cores, "n_cores", lambda: 2)
    yield
    cores.dismiss_helpers()


def test_results_keep_the_order_of_their_tasks():
    assert list(cores.spread([partial(pow, n, 2) for n in range(6)])) == [0, 1, 4, 9, 16, 25]


def test_only_worthwhile_work_leaves_this_process():
    assert set(cores.spread([os.getpid] * 4, is_worthwhile=False)) == {os.getpid()}
    assert len(set(cores.spread([os.getpid] * 4))) == 2
