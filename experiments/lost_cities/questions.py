"""Lost Cities' own questions (`docs/methods.md`).

`handshake_risk` has the arms `play`, `wait` and `never`, and `result_ARM` is that expedition's
final score. Its columns are `handshake` (1 for the expedition's first), `hand_sum`, `cards_left`,
`spare_turns` (not in runs of version 1.0, whose rule counts all the turns left), `chosen` (1 if the
player meant to play it) and `one_in`: the fork stands for that many such moments, and weighs as
much in every figure. The risk goes by the expedition's own score, because the difference between
two games also holds the luck of their taking different courses.

The rule is a total of hand sum and spare turns, with a reserve of spare turns: the whole numbers
that gain most over `wait`. The total's range has those within 2.4 standard errors of the best. No
rule is offered if a whole cell of the map contradicts it. The maps have bands of 3 points, by 2
spare turns or by 4 cards left (2 near the end), sized to the rules.

`summary.json` gains these lists of rows:

    handshake_risk         handshake, hand_sum and cards_left (each [from, to]), against, effect,
                           low, high, forks, verdict, advice, win, spread, worst
    handshake_spare_turns  the same against `wait`, with spare_turns in place of cards_left
    handshake_rule         handshake, total (null for never), reserve, counts, fits
    handshake_break_even   handshake, cards_left, against, sum, pays
    handshake_stakes       handshake, expedition, backfires, loses, wins, worst, margin, win, forks
    handshake_scoring      from `scoring_rules`: backfires, loses, wins

`handshake_players` has the same forks for each of the `players` but `random`, `search` and
`staller`. `opening` has them for the lowest `card` of an unstarted suit of which the player holds
no handshake, and its bans cover the suit. `slowing` forks at the start, with the arms `free` and
`barred`, and `result_ARM` is the game's turns.

`scoring_rules` has plain games with one `rule` at another `value`, and `scoring_rules_expeditions`
beside them: `expedition_cost` at 50 to 150 % of its own, `bonus_points` at 0 to 200 %,
`bonus_length` within 2, and `handshake_step` from 1 less to 2 more.
"""

from collections.abc import Iterator
from dataclasses import replace

from experiments.plugin.cases import Case
from experiments.plugin.questions import general
from experiments.plugin.questions.players import heuristics
from experiments.plugin.questions.question import Asking, Question
from reports.lost_cities.questions import (
    downside,
    handshakes,
    opening,
    other_players,
    scoring,
    slowing,
)
from simulator.lost_cities import forks
from simulator.lost_cities.state import LostCities

_DENSER = 6  # a game costs as much as a fork, so it is better to fork each game several times


def sampling_steps(settings: LostCities) -> tuple[int, int]:
    """How wide a band of sums is, and a stage of the deal. The bands reach past the cost."""
    numbers = range(settings.lowest_rank, settings.highest_rank + 1)
    usual_reach = sum(numbers) * min(1.0, 5 * settings.hand_size / (8 * settings.suits)) / 2
    reach = max(usual_reach, min(1.25 * settings.expedition_cost, 0.75 * sum(numbers)))
    draw_pile = settings.suits * (len(numbers) + settings.handshakes) - 2 * settings.hand_size
    return max(1, round(reach / (forks.SUM_BANDS - 1))), -(-draw_pile // forks.STAGES)


def _mapped(asking: Asking) -> list[Case]:
    sum_step, stage_step = sampling_steps(asking.settings)
    close_total = asking.settings.expedition_cost + sum_step - 1
    steps = forks.HANDSHAKES.settings(
        sum_step=sum_step, stage_step=stage_step, denser=_DENSER, close_total=close_total
    )
    return [asking.base.labelled(steps)]


def _handshakes(asking: Asking) -> list[Case]:
    return _mapped(asking) if asking.settings.handshakes else []


def _for_each_player(asking: Asking, cases: list[Case], others: list[str]) -> Iterator[Case]:
    """With the experiment's own players first, and then each other one in both seats."""
    own = tuple(dict.fromkeys(asking.base.strategies))
    for names in dict.fromkeys([own, *((name,) for name in others)]):
        for case in cases:
            yield replace(case, strategies=names, values={"players": " and ".join(names)})


def _handshakes_of_others(asking: Asking) -> Iterator[Case]:
    """Two players who stall seldom reach the end of a deal, so they have no map."""
    others = [n for n in heuristics(asking) if not asking.cast.strategy(n).weights.get("stalls")]
    return _for_each_player(asking, _handshakes(asking), others)


def _slowing(asking: Asking) -> Iterator[Case]:
    cases = [asking.base] if asking.settings.discard_draws else []
    return _for_each_player(asking, cases, heuristics(asking))


def _scoring_rules(asking: Asking) -> Iterator[Case]:
    """The rules as they are, and then one of them changed at a time."""
    now = asking.settings
    cost, bonus = now.expedition_cost or 20, now.bonus_points or 20
    tried = {
        "expedition_cost": [round(cost * share) for share in (0.5, 0.75, 1.25, 1.5)],
        "bonus_points": [round(bonus * share) for share in (0, 0.5, 1.5, 2)],
        "bonus_length": [now.bonus_length + more for more in (-2, -1, 1, 2)],
        "handshake_step": [now.handshake_step + more for more in (-1, 1, 2) if now.handshakes],
    }
    yield asking.base
    for rule, values in tried.items():
        for value in sorted(set(values) - {getattr(now, rule)}):
            yield asking.base.with_rules(**{rule: value}).labelled(rule=rule, value=value)


def _if_a_match(asking: Asking) -> list[Case]:
    """Nobody has a score until a deal ends, so a single deal has no leader."""
    return [asking.base] if asking.settings.deals > 1 else []


_RISK = Question(
    "handshake_risk",
    "What does a handshake risk, and should it be played now or later?",
    _handshakes,
    games=150_000,
    method=forks.HANDSHAKES,
    sections=[handshakes.section],
    figures=downside.FIGURES,
)
_OTHER_PLAYERS = Question(
    "handshake_players",
    "Does the rule for when to play a handshake hold for other players?",
    _handshakes_of_others,
    games=60_000,
    method=forks.HANDSHAKES,
    sections=[other_players.section],
    repeated=False,
)
_OPENING = Question(
    "opening",
    "When does it pay to open an expedition?",
    _mapped,
    games=120_000,
    method=forks.OPENINGS,
    sections=[opening.section],
)
SLOWING = Question(
    "slowing",
    "What is it worth to draw from the discard piles, which slows the game?",
    _slowing,
    games=40_000,
    method=forks.DISCARD_DRAWS,
    sections=[slowing.section],
    repeated=False,
)
SCORING_RULES = Question(
    "scoring_rules",
    "What do another cost, bonus or multiplier do to the game?",
    _scoring_rules,
    games=50_000,
    details=("expeditions",),
    sections=[scoring.section, scoring.risk_section],
)
QUESTIONS = (
    _RISK,
    _OTHER_PLAYERS,
    _OPENING,
    SLOWING,
    SCORING_RULES,
    replace(general.RUNAWAY_LEADER, cases=_if_a_match),
    replace(general.LEADER_CHANCES, cases=_if_a_match),
)
