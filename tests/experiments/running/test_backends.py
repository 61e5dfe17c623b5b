"""Threads, processes and dask give the same rows. Every process here listens on loopback only."""

import json
import multiprocessing
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial

import pytest

import experiments
from experiments.files.errors import BalanceError
from experiments.running import runner
from experiments.running.backends import Workers
from experiments.running.worker import work
from tests.conftest import BALANCE, run_balance
from tests.support.runs import assert_same_rows, command, rows, wait_for_parts

pytestmark = pytest.mark.slow

TABLES = ("games", "challenges", "points")
BOT = """
from simulator import Moves, scratch
from simulator.magic_city import legal_moves

def last(table, me, rules, rng):
    moves = scratch(Moves)
    legal_moves(table, me, rules, moves)
    return moves.items[moves.length - 1]
"""
CARDS = "name,type,copies,points,effect\nVote,A,40,2,draw 1\nPorter,D,40,0,gain 2\n"
SWEEP = ["sweep", "magic-city", "--set", "cards=cards.csv", "--strategies", "bots.py:last,random"]
SWEEP += ["--games", "40000", "--no-report"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A designer's folder, with the rows that threads give."""
    folder = tmp_path_factory.mktemp("home")
    (folder / "bots.py").write_text(BOT)
    (folder / "cards.csv").write_text(CARDS)
    (folder / "strategies").mkdir()
    (folder / "strategies" / "__init__.py").write_text("raise SystemExit('the wrong package')")
    run_balance(*SWEEP, "--out", "threads", cwd=folder)
    return folder


@pytest.mark.parametrize("backend", ["processes", "dask"])
def test_local_workers_give_the_same_rows(home, backend):
    if backend == "dask":
        pytest.importorskip("distributed", reason="the dask extra is not installed")
    run_balance(*SWEEP, "--out", backend, "--backend", backend, "--jobs", 2, cwd=home)
    assert_same_rows(home / "threads", home / backend, TABLES)


class Cluster:
    """A scheduler and workers of one thread each, and the sweeps that join them."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        notice = folder / "scheduler.json"
        self.scheduler = self._dask("scheduler", "--port", "0", "--scheduler-file", notice)
        while not notice.exists() or not notice.read_text().endswith("}"):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(notice.read_text())["address"]

    def _start(self, *command, cwd, stderr=subprocess.DEVNULL):
        process = self.stack.enter_context(subprocess.Popen(command, cwd=cwd, stderr=stderr))
        self.stack.callback(process.kill)
        return process

    def _dask(self, *words):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return self._start(sys.executable, "-m", "dask", *words, *local, cwd=self.folder)

    def workers(self, count):
        import distributed

        options = ["--nthreads", "1", "--no-nanny"]
        workers = [self._dask("worker", self.address, *options) for _ in range(count)]
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)
        return workers

    def sweep(self, home, *words):
        joined = ["--backend", "dask", "--scheduler", self.address]
        return self._start(BALANCE, *SWEEP, *words, *joined, cwd=home, stderr=subprocess.PIPE)


@pytest.fixture
def cluster(tmp_path):
    pytest.importorskip("distributed", reason="the dask extra is not installed")
    with ExitStack() as stack:
        yield Cluster(tmp_path, stack)


@pytest.mark.scheduled
def test_a_cluster_needs_no_shared_files_and_survives_a_killed_worker(home, cluster, tmp_path):
    workers = cluster.workers(2)
    run = cluster.sweep(home, "--out", "cluster")
    while not (home / "cluster" / "manifest.json").exists():
        assert run.poll() is None
        time.sleep(0.01)
    for name in ("bots.py", "cards.csv"):
        (home / name).rename(tmp_path / f"hidden-{name}")
        cluster.stack.callback((tmp_path / f"hidden-{name}").rename, home / name)
    wait_for_parts(home / "cluster", run)
    workers[0].kill()
    assert run.poll() is None
    assert run.wait() == 0
    assert_same_rows(home / "threads", home / "cluster", TABLES)


@pytest.mark.scheduled
@pytest.mark.parametrize(("lost", "words"), [(0, "no longer answers"), (1, "no worker left")])
def test_a_cluster_of_one_thread_plays_and_its_loss_is_an_error(home, cluster, lost, words):
    out, processes = cluster.folder / "run", [cluster.scheduler, *cluster.workers(1)]
    run = cluster.sweep(home, "--out", out, "--games", "100000000")
    wait_for_parts(out, run, 2)
    processes[lost].kill()
    told = run.communicate(timeout=300)[1].decode()
    assert run.returncode == 1 and words in told and "Traceback" not in told, told
    assert len(experiments.open_run(out).table()) > 0


@pytest.mark.parametrize("backend", ["processes", "dask"])
def test_a_part_that_kills_its_worker_is_an_error(backend):
    if backend == "dask":
        pytest.importorskip("distributed", reason="the dask extra is not installed")
    with Workers(2, backend).started() as workers, pytest.raises(BalanceError, match="crashed"):
        list(workers.map(os._exit, [1]))


@pytest.mark.scheduled
def test_a_dask_worker_is_not_restarted_until_its_last_start_has_ended(monkeypatch):
    nanny = pytest.importorskip("distributed.nanny", reason="the dask extra is not installed")
    start, starting, overlaps = nanny.WorkerProcess.start, set(), []

    async def noted(process):
        overlaps.append(process in starting)
        starting.add(process)
        try:
            return await start(process)
        finally:
            starting.discard(process)

    monkeypatch.setattr(nanny.WorkerProcess, "start", noted)
    # The nanny looks so seldom that the worker is dead before it is seen to have started.
    monkeypatch.setattr(nanny.WorkerProcess, "_init_msg_interval", 2)
    with Workers(1, "dask").started() as workers, pytest.raises(BalanceError, match="crashed"):
        list(workers.map(os._exit, [1]))
    assert len(overlaps) > 2 and not any(overlaps)


def die_once_games_are_kept(folder, job):
    if multiprocessing.parent_process() and any(folder.glob("games/p*.parquet")):
        os._exit(1)
    return work(job)


def test_a_sweep_whose_dask_worker_dies_ends_and_keeps_its_games(tmp_path, monkeypatch):
    dask = pytest.importorskip("dask", reason="the dask extra is not installed")
    out = tmp_path / "run"
    monkeypatch.setattr(runner, "work", partial(die_once_games_are_kept, out))
    sweep = ["sweep", "lost-cities", "--strategies", "random", "--ask", "none", "--no-report"]
    on_dask = ["--games", 1_000_000_000, "--backend", "dask", "--jobs", 1, "--out", out]
    with dask.config.set({"distributed.scheduler.allowed-failures": 0}):
        told = " ".join(command(*sweep, *on_dask, status=1).output.split())
    assert "crashed or was killed" in told and "keeps its finished games" in told
    kept = rows(out).head(200)
    command(*sweep, "--games", kept.game_id.max() + 1, "--jobs", 1, "--out", tmp_path / "whole")
    whole = rows(tmp_path / "whole").set_index("game_id")
    assert list(kept.score_0) == list(whole.score_0[kept.game_id]) != []


def test_a_scheduler_without_the_dask_backend_is_refused(balance):
    done = balance("sweep", "lost-cities", "--scheduler", "127.0.0.1:1", status=2)
    assert "--backend dask" in done.stderr
