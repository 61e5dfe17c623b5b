"""Magic City's two spreadsheets."""

from pathlib import Path

from experiments.sheets import ListKind
from simulator.magic_city.components import Card, Challenge

_HERE = Path(__file__).parent

LISTS = {
    "cards": ListKind(Card, _HERE / "cards.csv", stand_in=True),
    "challenges": ListKind(Challenge, _HERE / "challenges.csv"),
}
