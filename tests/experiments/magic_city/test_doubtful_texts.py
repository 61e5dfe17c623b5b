"""Texts that a designer may mean in another way are refused, or get a warning."""

import pytest

from experiments.magic_city.lists import CARDS, WORKER_SPOTS
from simulator.cards.reading import tidy
from simulator.magic_city.words import read_agenda, read_effect

DRAWS_AND_DISCARDS = [
    "Draw 2 and discard 1",
    "+2 cards, discard 1",
    "Discard 1. Draw 2.",
    "Draw 2, discard 1, score 1",
    "Discard 2, then draw that many",
]


@pytest.mark.parametrize("kind", [CARDS, WORKER_SPOTS])
@pytest.mark.parametrize("text", [*DRAWS_AND_DISCARDS, "Draw up to 6 cards"])
def test_a_likely_slip_gets_a_warning(kind, text):
    assert [column for column, _ in kind.doubts({"effect": tidy(text)})] == ["effect"]


@pytest.mark.parametrize(
    "text", ["draw 2; you discard 1", "draw 1; each opponent discards 1", "discard 2"]
)
def test_a_clear_text_gets_none(text):
    assert not list(CARDS.doubts({"effect": text}))


@pytest.mark.parametrize(
    ("read", "text", "cure"),
    [
        (read_effect, "each opponent loses 1 per card in their hand", "only your own"),
        (read_effect, "at the election: score 2 per magic", "magic owned"),
        (read_agenda, "score 2 per magic", "magic owned"),
    ],
)
def test_a_count_that_would_be_misread_is_refused(read, text, cure):
    with pytest.raises(ValueError, match=cure):
        read(text)
