"""Card values as named figures, for targets, `tune`, sweeps and `compare`."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from reports.analysis.answers import Answers
from reports.analysis.figures import Figure
from reports.cards.worth import WINS_THAT_MATTER, Deck
from reports.page.words import GAIN, WIN_GAIN
from reports.statistics.estimates import Estimate

QUESTION = "cards"


def extremes(deck: Deck) -> list[Figure]:
    def largest(sign: int, answers: Answers) -> Estimate:
        worth = deck.worth(answers)
        listed = np.zeros(worth.wins.shape, bool)
        for case, designs in enumerate(worth.by_case):
            places = [p for p in worth.listed(case) if designs[worth.names[p]].is_simulated]
            listed[case, places] = True
        return (worth.wins * sign).where(listed).largest() * sign

    return [
        Figure(
            f"{word}_card",
            f"The {word} card",
            f"the wins that the {word} card adds, beside the average design; for any one card, "
            "name card_wins.NAME or card_margin.NAME",
            WIN_GAIN,
            WINS_THAT_MATTER,
            partial(largest, sign),
        )
        for word, sign in (("strongest", 1), ("weakest", -1))
    ]


def each_card(deck: Deck) -> Callable[[Sequence[Mapping[str, Any]]], list[Figure]]:
    """A card that differs between the points is a main figure of the sweep."""

    def value(name: str, outcome: str, answers: Answers) -> Estimate:
        worth = deck.worth(answers)
        values: Estimate = getattr(worth, outcome)
        return (
            values[:, worth.names.index(name)] if name in worth.names else values[:, 0].where(False)
        )

    def figures(rules: Sequence[Mapping[str, Any]]) -> list[Figure]:
        texts: dict[str, list[str]] = {}
        for design in (design for each in rules for design in deck.designs(each)):
            if design.generic != design.name:
                texts.setdefault(design.name, []).append(design.text)
        return [
            Figure(
                f"{key}.{name}",
                f"{words.capitalize()} added by {name}",
                f"the {words} that it adds, beside the average design",
                unit,
                smallest,
                partial(value, name, outcome),
                QUESTION,
                main=len(set(said)) > 1 and outcome == "wins",
                subject=said[0],
            )
            for name, said in texts.items()
            for key, outcome, words, unit, smallest in (
                ("card_wins", "wins", "wins", WIN_GAIN, WINS_THAT_MATTER),
                ("card_margin", "margin", "points", GAIN, 2.0),
            )
        ]

    return figures
