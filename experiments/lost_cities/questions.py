"""Lost Cities' own questions (`docs/methods.md`)."""

from collections.abc import Iterator
from dataclasses import replace

from experiments.plugin.cases import Case
from experiments.plugin.questions import Asking, Question, general
from experiments.plugin.questions.players import heuristics
from reports.lost_cities.questions import downside, handshakes, other_players, scoring, slowing
from simulator.lost_cities import forks
from simulator.lost_cities.settings import LostCities


def map_steps(settings: LostCities) -> tuple[int, int]:
    """How wide a band of sums is, and a stage of the deal. The bands reach past the cost."""
    numbers = range(settings.lowest_rank, settings.highest_rank + 1)
    usual_reach = sum(numbers) * min(1.0, 5 * settings.hand_size / (8 * settings.suits)) / 2
    reach = max(usual_reach, min(1.25 * settings.expedition_cost, 0.75 * sum(numbers)))
    draw_pile = settings.suits * (len(numbers) + settings.handshakes) - 2 * settings.hand_size
    return max(1, round(reach / (forks.SUM_BANDS - 1))), -(-draw_pile // forks.STAGES)


def _mapped(asking: Asking) -> list[Case]:
    sum_step, stage_step = map_steps(asking.settings)
    steps = forks.HANDSHAKES.settings(sum_step=sum_step, stage_step=stage_step)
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


QUESTIONS = (
    Question(
        "handshake_risk",
        "When does a handshake pay, and what can it cost?",
        _handshakes,
        games=800_000,
        method=forks.HANDSHAKES,
        sections=[handshakes.section],
        figures=downside.FIGURES,
    ),
    Question(
        "handshake_players",
        "Does the map of when a handshake pays hold for other players?",
        _handshakes_of_others,
        games=200_000,
        method=forks.HANDSHAKES,
        sections=[other_players.section],
    ),
    Question(
        "opening",
        "When does it pay to open an expedition?",
        _mapped,
        games=300_000,
        method=forks.OPENINGS,
        sections=[handshakes.opening_section],
    ),
    Question(
        "slowing",
        "What is it worth to draw from the discard piles, which slows the game?",
        _slowing,
        games=40_000,
        method=forks.DISCARD_DRAWS,
        sections=[slowing.section],
    ),
    Question(
        "scoring_rules",
        "What do another cost, bonus or multiplier do to the game?",
        _scoring_rules,
        games=50_000,
        details=("expeditions",),
        sections=[scoring.section],
    ),
    replace(general.RUNAWAY_LEADER, cases=_if_a_match),
    replace(general.LEADER_CHANCES, cases=_if_a_match),
)
