"""Training finds a plan that pays only at its tenth step, and the report earns its verdicts."""

import json

import pytest

from tests.support.learning import KNOWN
from tests.support.runs import command

pytestmark = pytest.mark.slow


def swept(out, effort):
    options = ("--effort", effort, "--games", 1000, "--jobs", 1, "--out", out)
    command("sweep", KNOWN / "pilgrims.py", *options)
    summary = json.loads((out / "summary.json").read_bytes())
    return summary, {row["move"]: row["verdict"] for row in summary["moves"]}


@pytest.mark.scheduled
def test_a_long_plan_is_found_and_a_useless_move_is_dead_only_once_it_was_tried(tmp_path):
    summary, verdicts = swept(tmp_path / "brief", 0.02)
    assert verdicts["whistles"] == "not tested" and "dead" not in verdicts.values()
    assert summary["plans"] == [] and not summary["learned"][0]["plans_tried"]

    summary, verdicts = swept(tmp_path / "run", 0.15)
    assert verdicts["prays"] in ("dominant", "essential") and verdicts["whistles"] == "dead"
    assert summary["learned"][0]["plans_adopted"][0].startswith("prays")
    best, *others = summary["plans"]
    earlier = [each for each in others if each["origin"] == "an earlier best"][-1]
    assert best["moves"] == ["prays"] and earlier["result"]["high"] < 0.05
    assert "One plan dominates: it prays." in command("report", tmp_path / "run").stdout
    assert "search" not in [row["player"] for row in summary["skill"]]

    def prayers(plan):
        told = command(
            "replay", tmp_path / "run", 0, "--question", "plans", "--point", plan["point"]
        )
        return sum(". player 1 prays" in line for line in told.stdout.splitlines())

    assert prayers(best) >= 10 > 2 > prayers(earlier)
