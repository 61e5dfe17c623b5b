"""Each game's page lists what the code offers."""

import re

import pytest

from experiments.commands.listing import listing
from simulator.cards.vocabulary import POINTS, Unreadable, actions_in
from simulator.magic_city.effects import FIRST_PLAYER, THIS_CARD, WORDS, read_effect
from tests.conftest import ROOT
from tests.support.drawn import limits
from tests.support.games import subject


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["lost-cities", "magic-city"])
def test_every_parameter_is_explained_and_listed_with_its_default_and_limits(name):
    listed = " ".join(" ".join(listing(name)).split()).split("Strategies")[0]
    for key, field in subject(name).game.settings.model_fields.items():
        assert key == "players" or f"`{key}" in page(name)
        if isinstance(field.default, int | str):
            assert f"{key} = {str(field.default).lower()}" in listed.replace('"', "")
        if None not in (ends := limits(field)) and ends[0] != ends[1]:
            assert "({} to {})".format(*ends) in listed.partition(f" {key} ")[2]


def test_the_whole_card_language():
    text = page("card-language")
    rows = text.split("## Texts")[1].split("## Counts")[0]
    cells = re.findall(r"^\|.*?\|(.*?)\|", rows, re.M)
    texts = [read_effect(form) for cell in cells for form in re.findall("`(.*?)`", cell)]
    verbs = {action.verb for each in texts for action in actions_in(*each.bodies)}
    verbs |= {standing.action.verb for each in texts for standing in each.standing}
    assert verbs == set(WORDS.verbs)
    assert {trigger.event for each in texts for trigger in each.triggers} == set(WORDS.events)
    cells = re.findall(r"^\|(.*?)\|", text.split("## Counts")[1].split("## Readings")[0], re.M)
    forms = [form for cell in cells for form in re.findall("`(.*?)`", cell)]
    counts = {read_effect(f"score 1 per {form}").played[0].per.count for form in forms}
    assert counts == {*WORDS.counts, POINTS} - {FIRST_PLAYER, THIS_CARD}


def test_what_the_language_refuses_and_the_cures():
    table = page("card-language").split("## What is refused")[1].split("## The rest")[0]
    for unclear, cures in re.findall(r"^\| (.*?) \| (`.*) \|", table, re.M):
        with pytest.raises(Unreadable):
            read_effect(unclear)
        assert all(read_effect(cure) for cure in re.findall("`(.{4,}?)`", cures))
