"""Threads, processes and dask give the same rows. Every process here listens on loopback only."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from tests.conftest import BALANCE, run_balance
from tests.test_runs import assert_same_rows, wait_for_parts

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


def test_a_cluster_needs_no_shared_files_and_survives_a_killed_worker(home, tmp_path):
    pytest.importorskip("distributed", reason="the dask extra is not installed")
    import distributed

    with ExitStack() as stack:

        def start(*command, cwd=tmp_path):
            process = subprocess.Popen(command, cwd=cwd, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        dask = [sys.executable, "-m", "dask"]
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        notice = tmp_path / "scheduler.json"
        scheduler = start(*dask, "scheduler", *local, "--port", "0", "--scheduler-file", notice)
        while not notice.exists() or not notice.read_text().endswith("}"):
            assert scheduler.poll() is None
            time.sleep(0.05)
        address = json.loads(notice.read_text())["address"]
        worker = [*dask, "worker", address, *local, "--nthreads", "1", "--no-nanny"]
        workers = [start(*worker) for _ in range(2)]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        joined = ["--backend", "dask", "--scheduler", address]
        run = start(BALANCE, *SWEEP, "--out", "cluster", *joined, cwd=home)
        while not (home / "cluster" / "manifest.json").exists():
            assert run.poll() is None
            time.sleep(0.01)
        for name in ("bots.py", "cards.csv"):
            (home / name).rename(tmp_path / f"hidden-{name}")
            stack.callback((tmp_path / f"hidden-{name}").rename, home / name)
        wait_for_parts(home / "cluster", run)
        workers[0].kill()
        assert run.poll() is None
        assert run.wait() == 0
    assert_same_rows(home / "threads", home / "cluster", TABLES)


def test_a_scheduler_without_the_dask_backend_is_refused(balance):
    done = balance("sweep", "lost-cities", "--scheduler", "127.0.0.1:1", status=2)
    assert "--backend dask" in done.stderr
