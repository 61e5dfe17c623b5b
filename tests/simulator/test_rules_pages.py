"""Each game's page lists what the code offers."""

import re

import pytest

from simulator.magic_city.effects import COUNTED, IN_RESERVE, VERBS, read_effect
from tests.conftest import ROOT
from tests.support.drawn import limits
from tests.support.games import subject


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["lost-cities", "magic-city"])
def test_every_parameter_with_its_default_and_limits(name):
    rows = re.findall(r"^\| `(\w+)` \|(.*?)\|(.*?)\|", page(name).split("## Parameters")[1], re.M)
    fields = subject(name).game.settings.model_fields
    assert [row[0] for row in rows] == list(fields)
    for key, default, stated_limits in rows:
        if isinstance(fields[key].default, int | str):
            assert default.strip() == str(fields[key].default).lower()
        if None not in limits(fields[key]):
            assert stated_limits.strip() == "{:,} to {:,}".format(*limits(fields[key]))


def test_the_whole_effect_language():
    text = page("magic-city")
    forms = re.findall(r"^\| `(\w+ N|in reserve: .*?)` \|", text, re.M)
    effects = [read_effect(form.replace("N", "2")) for form in forms]
    assert sorted(VERBS[step.verb] for effect in effects for step in effect.steps) == sorted(VERBS)
    assert sum(not effect.steps for effect in effects) == len(IN_RESERVE)
    assert all(f"`{thing}`" in text for thing in COUNTED)
