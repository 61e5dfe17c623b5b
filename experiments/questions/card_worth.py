"""What each card is worth, from games in which cards drawn by lot were swapped into the decks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from experiments.questions.demand import tolerance
from experiments.questions.verdicts import FAIR, TOO_STRONG, TOO_WEAK
from reports.analysis.answers import NOT_TESTED, Answers
from reports.analysis.figures import Figure
from reports.analysis.forks import FEWEST_FORKS, WINS_THAT_MATTER
from reports.manifest import GAMES
from reports.page.parts import Column
from reports.page.words import GAIN, WIN_GAIN
from reports.statistics.estimates import Estimate, Floats, Verdict, mean
from reports.statistics.tally import Measures, Rows, tally
from simulator.forks.interventions import OWN_TAGS, RIVAL_TAGS

QUESTION, NOT_SIMULATED = "cards", "not simulated"
UNDERRATED = "underrated"  # in a case's notes: the cards whose worth a swap may not show
OUTCOMES = ("margin_subject", "win_subject")
_FOR_TIMING = 1  # of cost, since a card that is held from the start may suit the start, or not
_DOUBTED = 0.01  # the weight in the trend of a card that is expected to lie off it
_FITS, _FAR_OUT = 10, 3.5  # Cauchy's weight halves at so many median residuals.


@dataclass(frozen=True)
class Design:
    name: str
    type: str
    text: str
    in_box: bool = True
    """It has copies, and so counts towards the average design."""
    generic: str = ""
    """The plain card that it can be set against. A generic names itself."""
    is_simulated: bool = True
    cost: int = 0


@dataclass(frozen=True)
class Usage:
    """What players were seen to do with some cards."""

    columns: Mapping[Column, Estimate]
    is_unused: Floats


@dataclass(frozen=True, eq=False)
class Deck:
    """What a game tells the card loop."""

    designs: Callable[[Mapping[str, Any]], Sequence[Design]]
    """From the rules, in the order of their numbers."""
    usage: Callable[[Answers, list[str]], Usage | None] = lambda answers, names: None

    def worth(self, answers: Answers) -> "Worth":
        played = answers.played
        if answers.remembered.get(self, (None,))[0] != played:
            answers.remembered[self] = played, Worth(self, answers)
        return answers.remembered[self][1]  # type: ignore[no-any-return]


def sides(rows: Rows, names: Sequence[str]) -> Iterator[tuple[list[Floats], Floats, Floats]]:
    """For the seat and then its rival: each swap's design or -1, the margin and the win."""
    margin, win = (rows[name].astype(float) for name in OUTCOMES)
    yield [rows.codes(tag, names) for tag in OWN_TAGS], margin, win
    yield [rows.codes(tag, names) for tag in RIVAL_TAGS], -margin, 1 - win


class Worth:
    """`margin` and `wins` are by case and design, beside the case's average design. If the cards
    have costs, that is the usual design of the same cost, on the trend of worth against cost."""

    def __init__(self, deck: Deck, answers: Answers) -> None:
        self.deck, self.answers = deck, answers
        cases = range(len(answers.values))
        self.by_case = [{d.name: d for d in deck.designs(answers.rules(case))} for case in cases]
        self.underrated = {n for case in answers.cases() for n in case.notes.get(UNDERRATED, ())}
        self.names = list(dict.fromkeys(name for designs in self.by_case for name in designs))
        self.costs = self._of_each("cost")
        self.has_costs = bool(self.costs.any())
        counts, margins, wins = self._by_swaps()
        met = counts.sum(axis=-1)
        weights = self._weights_in_the_average(met)
        self.smallest = np.full(met.shape, WINS_THAT_MATTER)
        if self.has_costs:
            means = wins.sum(axis=-1) / np.maximum(1, met)
            doubted = [{*self.underrated, case.get("edited")} for case in answers.values]
            weights *= [[_DOUBTED if n in each else 1 for n in self.names] for each in doubted]
            trends = [*map(_trend, self.costs, means, met, weights)]
            weights, slopes = (np.array(each) for each in zip(*trends, strict=True))
            coins = np.vectorize(tolerance)(self.costs) + _FOR_TIMING
            self.smallest = np.maximum(self.smallest, slopes[:, None] * coins)
        else:
            weights = weights[:, None]
        self.own_margin, self.own_wins = (
            mean(each, counts).where(met >= FEWEST_FORKS) for each in (margins, wins)
        )
        self.margin = self.own_margin - mean(weights @ margins, weights @ counts)
        self.wins = self.own_wins - mean(weights @ wins, weights @ counts)

    @property
    def usual(self) -> str:
        """What a card is set beside."""
        return "the usual card of its cost" if self.has_costs else "the average design"

    def _of_each(self, field: str) -> Floats:
        """By case and design; 0 where a case lacks the design."""
        return np.array([[getattr(d.get(n), field, 0) for n in self.names] for d in self.by_case])

    def _by_swaps(self) -> list[Floats]:
        """Swaps are drawn apart from each other, so the others in a game are only noise."""

        def measure(rows: Rows) -> Measures:
            return {
                f"{name} {side} {swap}": rows.by(codes, len(self.names)).sums(values)
                for side, (swaps, margin, win) in enumerate(sides(rows, self.names))
                for swap, codes in enumerate(swaps)
                for name, values in (("count", None), ("margin", margin), ("win", win))
            }

        sums = tally(self.answers, GAMES, [*OWN_TAGS, *RIVAL_TAGS, *OUTCOMES], measure)
        return [
            np.sum([each for key, each in sums.items() if key.startswith(name)], axis=0)
            for name in ("count", "margin", "win")
        ]

    def _weights_in_the_average(self, met: Floats) -> Floats:
        """Each design in the box counts alike, though some were swapped in more often.

        The others are pooled, since each of them may have been met only a few times.
        """
        in_box = self._of_each("in_box") > 0
        favoured = [{*self.chosen, case.get("edited")} for case in self.answers.values]
        is_favoured = np.array([[n in each for n in self.names] for each in favoured])
        others = in_box & ~is_favoured
        usual = (met * others).sum(axis=1) / np.maximum(1, others.sum(axis=1))
        return in_box * np.where(is_favoured, np.maximum(1, usual[:, None]) / np.maximum(1, met), 1)

    @cached_property
    def chosen(self) -> list[str]:
        """Empty unless the designer asked about some cards alone."""
        return [
            name for name in str(self.answers.values[0].get("only_cards", "")).split("\n") if name
        ]

    def listed(self, case: int = 0) -> list[int]:
        """The designs to report on."""
        designs = self.by_case[case]
        return [
            place
            for place, name in enumerate(self.names)
            if name in designs
            and designs[name].generic != name
            and name in (self.chosen or designs)
        ]

    def usage(self, places: Sequence[int]) -> Usage | None:
        return self.deck.usage(self.answers, [self.names[place] for place in places])

    def verdicts(self, case: int = 0) -> dict[int, str]:
        """By listed design. It is empty where the games cannot tell."""
        places, found = self.listed(case), {}
        usage = self.usage(places) if case == 0 else None
        for at, (place, edge) in enumerate(
            zip(places, self.wins[case, places].simultaneous(), strict=True)
        ):
            verdict = edge.verdict(self.smallest[case, place])
            if verdict == Verdict.MATTERS and edge.value > 0:
                found[place] = TOO_STRONG
            elif not self.by_case[case][self.names[place]].is_simulated:
                found[place] = NOT_SIMULATED
            elif usage and usage.is_unused[at] and edge.high < 0:
                found[place] = NOT_TESTED
            elif verdict == Verdict.MATTERS:
                found[place] = NOT_TESTED if self.names[place] in self.underrated else TOO_WEAK
            else:
                found[place] = FAIR if verdict == Verdict.NEGLIGIBLE else ""
        return found


def _trend(costs: Floats, means: Floats, met: Floats, weights: Floats) -> tuple[Floats, float]:
    """A robust line of worth against cost, which the cards that are out of line hardly pull.

    Returns the weights that give each design's place on it from all designs' sums, and its slope.
    """
    # Centred costs give a level line where all are alike.
    middle = (costs * weights).sum() / max(1e-9, weights.sum())
    terms, kept = np.column_stack([np.ones(len(costs)), costs - middle]), weights
    for _ in range(_FITS):
        fit = np.linalg.pinv(terms.T * (kept * met) @ terms) @ terms.T * kept
        line = fit @ (means * met)
        gaps = np.abs(means - terms @ line)
        usual = np.median(gaps[weights * met > 0]) if (weights * met).any() else 0
        kept = weights / (1 + (gaps / max(1e-9, _FAR_OUT * usual)) ** 2)
    return terms @ fit, float(line[1])


# Card values as named figures, for targets, `tune`, sweeps and `compare`.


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
            f"the wins that the {word} card adds, beside the usual one; for any one card, "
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
        in_play = set()
        for design in (design for each in rules for design in deck.designs(each)):
            if design.generic != design.name:
                texts.setdefault(design.name, []).append(design.text)
                if design.in_box and design.is_simulated:
                    in_play.add(design.name)
        return [
            Figure(
                f"{key}.{name}",
                f"{words.capitalize()} added by {name}",
                f"the {words} that it adds, beside the usual card",
                unit,
                smallest,
                partial(value, name, outcome),
                QUESTION,
                main=len(set(said)) > 1 and outcome == "wins",
                subject=said[0],
                of_card=f"Worth in {words}" if name in in_play else "",
            )
            for name, said in texts.items()
            for key, outcome, words, unit, smallest in (
                ("card_wins", "wins", "wins", WIN_GAIN, WINS_THAT_MATTER),
                ("card_margin", "margin", "points", GAIN, 2.0),
            )
        ]

    return figures
