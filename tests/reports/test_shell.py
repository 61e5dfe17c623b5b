"""Printed commands can be pasted into the user's own shell."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from experiments.commands import balance
from reports.shell import VERBATIM, pasteable

SHELLS = {
    "sh": [],
    "powershell": ["-NoProfile", "-ExecutionPolicy", "Bypass", "-File"],
    "cmd": ["/d", "/c"],
}


@pytest.mark.parametrize(
    ("word", "posix", "windows"),
    [
        ("--games", "--games", "--games"),
        (r"runs\old", r"'runs\old'", r"runs\old"),
        ("my runs", "'my runs'", '"my runs"'),
        ("my runs\\", "'my runs\\'", r'"my runs\\"'),
        ("size=8,10", "size=8,10", '"size=8,10"'),
        ("R&D;(2)", "'R&D;(2)'", '"R&D;(2)"'),
        ("Ann's", "'Ann'\"'\"'s'", '"Ann\'s"'),
        ("$5", "'$5'", '--% "$5"'),
        ('a="b c"', "'a=\"b c\"'", '--% "a=""b c"""'),
        ("", "''", '--% ""'),
    ],
)
def test_a_word_is_quoted_for_each_system(word, posix, windows):
    assert pasteable("balance", word, windows=False) == f"balance {posix}"
    assert pasteable("balance", word, windows=True) == f"balance {windows}"


@pytest.mark.parametrize("shell", ["powershell", "cmd"] if os.name == "nt" else ["sh"])
@pytest.mark.parametrize("words", [["a b", "x=1,2", "R&D's", r"a\b"], ["$5 a", 'a="b c"', ""]])
def test_this_machines_shells_hand_the_words_back(tmp_path, shell, words):
    (tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    python = Path(sys.executable)
    script = tmp_path / {"sh": "run.sh", "powershell": "run.ps1", "cmd": "run.cmd"}[shell]
    script.write_text(pasteable("balance", *words).replace("balance", f"{python.name} echo.py", 1))
    command = [shutil.which(shell), *SHELLS[shell], script]
    path = {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}
    heard = subprocess.check_output(command, cwd=tmp_path, env=os.environ | path)
    assert [word for word in json.loads(heard.splitlines()[-1]) if word != VERBATIM] == words


def test_the_mark_that_cmd_passes_on_is_ignored(tmp_path):
    assert CliRunner().invoke(balance, [VERBATIM, "init", str(tmp_path)]).exit_code == 0
    assert (tmp_path / "experiment.toml").exists()
