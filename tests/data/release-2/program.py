"""A program written against release 2's manual: what it added to release 1's commands and names.

Run it in a copy of this folder. The two games beside it are that release's examples.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from experiments import open_run, run

BALANCE = shutil.which("balance", path=Path(sys.executable).parent)
HELPED = """

from simulator import add_fact, add_number


def facts(table, me, rules, facts):
    add_number(facts, 0, rules.capacity - table.load)
    for weight in range(1, 7):
        add_fact(facts, 1, weight, me.crates[weight])


def tags(table, me, rules, move, tags):
    add_fact(tags, 0, move)
    add_fact(tags, 1, rules.capacity - table.load - move)


def survived(state, rules):
    return state.table.load < rules.capacity


def describe_table(table, settings):
    yield "load", f"{table.load} of {settings.capacity}"


game = Game(
    name="helped", settings=Rules, state=State, set_up=set_up, legal_moves=legal_moves, apply=apply,
    imagine=imagine, facts=facts, tags=tags, won=survived, describe_table=describe_table,
)
"""


def balance(*words, status=0, given=None):
    done = subprocess.run([BALANCE, *words], capture_output=True, input=given, encoding="utf-8")
    assert done.returncode == status, (words, done.stdout, done.stderr)
    return done.stdout


def stored(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def own_games():
    for game in ("night-ferry", "penny-circus"):
        balance("init", game, "--game", game)
    assert "sound" in balance("validate", "penny_circus.py")
    balance("validate", "penny_circus.csv", "--game", "penny_circus.py")
    small = "--games", "40", "--effort", "0.01"
    balance("sweep", "penny_circus.py", "--set", "card_cost.Lion Tamer=2", *small, "--out", "c")
    assert {"move", "use", "worth", "verdict", "card"} <= stored("c/summary.json")["moves"][
        0
    ].keys()
    balance("sweep", "c", "--out", "again", "--no-report")
    assert len(open_run("again").table()) == 40

    Path("helped.py").write_text(Path("night_ferry.py").read_text("utf-8") + HELPED, "utf-8")
    results = run("helped.py", out="h", games=40, effort=0.01, questions=[], report=False)
    assert 0 <= results.figures("win_rate").value[0] <= 1
    assert "of 14" in balance("play", "helped.py", "--strategies", "random", given="t\n1\nu\nq\n")


def magic_city():
    quick = "--strategies", "default", "--no-second-opinions", "--games", "200"
    rules = "--set", "cards=rich", "--set", "agendas=example", "--vary", "players=2,3"
    balance("sweep", "magic-city", *quick, *rules, "--out", "city")
    Path("playtests.csv").write_text(
        "players,rounds,score_1,score_2,score_3,minutes,notes\n2,12,58,41,,50,first game\n"
    )
    balance("compare", "city", "playtests.csv", "--column", "rounds=rounds", "--out", "tested")
    assert {"differs", "gaps", "minutes"} <= stored("tested/compare.json").keys()
    asked = "--ask", "cards", "--set", "only_cards=Glamour,Hex"
    balance("sweep", "magic-city", *quick, *asked, "--out", "cards")
    rows = stored("cards/summary.json")["card_values"]
    assert {"Glamour", "Hex"} <= {row["card"] for row in rows}
    balance("sweep", "magic-city", *quick, "--ask", "challenge_ceilings", "--no-report")


if __name__ == "__main__":
    own_games()
    magic_city()
