import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor

import gmpy2
import pytest

from exactbounds import time_limit
from exactbounds.errors import InputError, ParseError, UnfinishedError
from exactbounds.time_limit import checked_seconds, last_within

AMPLE = 300


def process_id():
    print("this must not reach the pipe")
    yield os.getpid()


def doubled(n):
    yield 0
    yield 2 * n


def doubled_by_a_worker(n):
    return last_within(AMPLE, doubled, n)


def endless_arithmetic():
    yield "before"
    gmpy2.powmod(3, gmpy2.mpz(1) << 10**7, (gmpy2.mpz(1) << 10**7) - 1)  # days, in one C call
    yield "after"


def aborting():
    yield "before"
    os._exit(134)


def failing():
    yield "before"
    raise ParseError("a cause", "text", 2)


def test_a_worker_is_reused():
    assert last_within(AMPLE, process_id) == last_within(AMPLE, process_id) != os.getpid()
    assert last_within(None, process_id) == os.getpid()


def test_the_limit_holds_inside_one_arithmetic_step():
    assert last_within(0.3, endless_arithmetic) in ("before", None)
    assert doubled_by_a_worker(4) == 8


def test_what_was_yielded_outlives_the_worker():
    assert last_within(AMPLE, aborting) == "before"
    assert doubled_by_a_worker(4) == 8


def test_an_idle_worker_that_died_is_replaced():
    doubled_by_a_worker(1)
    time_limit._idle[-1].process.kill()
    time_limit._idle[-1].process.wait()
    assert doubled_by_a_worker(4) == 8


def test_an_exception_comes_back():
    with pytest.raises(ParseError, match="a cause at column 3"):
        last_within(AMPLE, failing)


def test_threads_do_not_share_a_worker():
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(doubled_by_a_worker, range(40))) == list(range(0, 80, 2))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_a_pools_process_starts_its_own_worker(method):
    ours = last_within(AMPLE, process_id)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply(last_within, (AMPLE, process_id)) != ours
    assert last_within(AMPLE, process_id) == ours


def test_a_worker_that_cannot_start_is_no_timeout(monkeypatch):
    monkeypatch.setattr(time_limit, "_idle", [])
    monkeypatch.setattr("sys.executable", os.devnull)
    with pytest.raises(UnfinishedError, match="cannot start"):
        doubled_by_a_worker(1)


def test_infinite_seconds_as_a_number_or_as_typed():
    assert checked_seconds("inf") == checked_seconds(float("inf")) == checked_seconds(None) > 10**5


@pytest.mark.parametrize("seconds", [0, -1, "soon", float("nan")])
def test_bad_seconds(seconds):
    with pytest.raises(InputError, match="seconds"):
        checked_seconds(seconds)
