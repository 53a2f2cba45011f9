"""Other processes and a real local Dask cluster: the same results, and nothing left over."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import Executor, Future
from contextlib import suppress

import pytest

import exactbounds as eb
from exactbounds import parallel
from exactbounds.cli.main import main
from exactbounds.deadline import Deadline, OutOfTimeError
from exactbounds.errors import InputError, UnfinishedError
from exactbounds.parallel import map_parts, open_executor
from tests import corpus
from tests.laws.matrix.matrices import real

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")

NAME = "walk-liver-276-256"
FILE = str(corpus.CASES / "real" / f"{NAME}.csv.gz")


def answers(executor):
    matrix, case = real(NAME)
    ell, eps = case["ell"], case["eps"]
    return (
        eb.overfitting(matrix, ell=ell, seconds=None, executor=executor).selection(),
        eb.enclose(matrix, ell, eps, width="0.2", seconds=None, executor=executor),
        eb.bounds.rivals(matrix, ell, effort=0, executor=executor).contribution(-1),
        eb.sample(matrix, ell, splits=20_000, executor=executor).law.joint(),
    )


@pytest.fixture(scope="module")
def alone():
    return answers(None)


@pytest.fixture(scope="module")
def cluster():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
        "silence_logs": logging.CRITICAL,
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield client


class Saboteur(Executor):
    """Passes work on, but kills the worker that starts the tenth part."""

    def __init__(self, executor, marker):
        self.executor, self.marker, self.submitted = executor, marker, 0

    def submit(self, function, part):
        self.submitted += 1
        marker = self.marker if self.submitted == 10 else None

        def work():
            if marker and not marker.exists():
                marker.touch()
                os._exit(1)
            return function(part)

        return self.executor.submit(work)


def wait_until(condition):
    deadline = Deadline(120)
    while not condition():
        deadline.check()
        time.sleep(0.05)


def test_local_processes_give_the_same_results(alone):
    with open_executor(2, None) as pool:
        assert answers(pool) == alone


def test_a_cluster_gives_the_same_results_though_a_worker_dies(alone, cluster, tmp_path):
    assert answers(Saboteur(cluster.get_executor(pure=False), tmp_path / "killed")) == alone
    assert (tmp_path / "killed").exists()


def test_a_client_serves_as_an_executor(cluster):
    assert list(map_parts(abs, [-1, -1, 2], cluster, "")) == [1, 1, 2]


def test_the_command_line_uses_a_scheduler(cluster, capsys):
    words = ["sample", FILE, "ell=221", "eps=0.05", "--splits", "10000"]
    assert main(words) == 0
    here = capsys.readouterr().out
    with distributed.get_task_stream(cluster) as tasks:
        assert main([*words, "--scheduler", cluster.scheduler.address]) == 0
    assert capsys.readouterr().out == here
    assert tasks.data


def test_an_address_with_no_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*ours.getsockname())
        with pytest.raises(InputError, match="cannot reach a Dask"), open_executor(None, address):
            pass


def test_a_dead_process_is_reported():
    with pytest.raises(UnfinishedError, match="a worker died"), open_executor(2, None) as pool:
        list(map_parts(os._exit, [1], pool, ""))


def test_a_silent_worker_is_not_waited_for(monkeypatch):
    class Silent(Executor):
        def submit(self, *_):
            return future

    future = Future()
    monkeypatch.setattr(parallel, "_GRACE_SECONDS", 0)
    with pytest.raises(OutOfTimeError):
        list(map_parts(abs, [1], Silent(), "", Deadline(0.01)))
    assert future.cancelled()


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("ending", ["Ctrl-C", "kill"])
def test_no_process_outlives_the_command(ending):
    words = ["sample", FILE, "ell=221", "--splits", "1e9", "--jobs", "2"]
    command = subprocess.Popen(
        [sys.executable, "-m", "exactbounds", *words],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    children = psutil.Process(command.pid).children

    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    try:
        wait_until(lambda: sum(child.num_threads() > 1 for child in children()) == 2)
        started = children(recursive=True)
        if ending == "Ctrl-C":
            os.killpg(command.pid, signal.SIGINT)
            assert (command.communicate(timeout=120)[1], command.returncode) == (b"", 130)
        else:
            command.kill()
        wait_until(lambda: all(map(is_gone, started)))
    finally:
        command.kill()
        command.communicate()
