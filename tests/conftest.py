import gc
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does
gc.set_threshold(200_000)  # The command does this too, as compiling makes many objects.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
BALANCE = str(Path(sys.executable).with_name("balance"))


def run_balance(*arguments, cwd, status=0, input=None, env=None):
    """No command may end in a traceback, or with another status.

    It runs in this process, which spares the imports, unless it needs an environment of its own.
    """
    from experiments import commands  # numpy must not load before its threads are limited.
    from experiments.cli import messages_printed
    from experiments.training import learners

    words = [*map(str, arguments)]
    if env:
        done = subprocess.run(
            [BALANCE, *words], cwd=cwd, env=env, capture_output=True, encoding="utf-8"
        )
        ended = done.returncode
    else:
        learners._tell_once.cache_clear()
        with chdir(cwd), patch.object(sys, "argv", ["balance", *words]), messages_printed():
            done = CliRunner().invoke(commands.balance, words, input, catch_exceptions=False)
        ended = done.exit_code
    assert "Traceback" not in done.stderr, done.stderr
    assert ended == status, done.stdout + done.stderr
    return done


@pytest.fixture
def balance(tmp_path):
    return lambda *arguments, **options: run_balance(*arguments, cwd=tmp_path, **options)


@pytest.fixture(scope="module")
def browser():
    """With none on the PATH, CI has Playwright start the one that it installed, or fail."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
