"""The questions that can be asked of any game (`docs/methods.md`)."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations

from experiments.plugin.cases import Case
from experiments.plugin.questions.players import heuristics, is_together, one_against
from experiments.plugin.questions.question import Asking, Probe, Question
from reports.questions import kingmaking, leaders, runaway, skill, styles
from simulator.forks import gifts
from simulator.forks.kingmaking import KINGMAKING_COLUMNS, probe_kingmakers
from simulator.forks.leaders import LEADER_COLUMNS, watch_leaders
from simulator.game import players_of

# For `search`, by its rival, unless the experiment sets one: it needs little to beat random play.
_SMALL_BUDGET = {"random": 1_000, "default": 3_000, "learned": 1_000}


def _ladder(asking: Asking) -> Iterator[Case]:
    """Each player against `default`; in a game with no heuristic, `learned` or else `random`."""
    known = heuristics(asking)
    rivals = next((name for name in ("default", "learned") if name in known), "random")
    rungs = (name for name in ("random", *known) if name != rivals or is_together(asking))
    yield from (one_against(asking, name, rivals) for name in rungs)
    budget = asking.cast.source_of("search").weights.get("budget", _SMALL_BUDGET[rivals])
    weights = {"budget": budget, **asking.base.weights.get("search", {})}
    case = one_against(asking, "search", rivals)
    yield replace(case, weights={**case.weights, "search": weights})


def _match_ups(asking: Asking) -> list[Case]:
    if is_together(asking):
        known = heuristics(asking)
        return [one_against(asking, name, name) for name in known if len(known) > 1]
    pairs = combinations if players_of(asking.settings) == 2 else permutations
    return [one_against(asking, player, rivals) for player, rivals in pairs(heuristics(asking), 2)]


def _if_rivals(asking: Asking) -> list[Case]:
    return [] if is_together(asking) else [asking.base]


def _if_in_rounds(asking: Asking) -> list[Case]:
    return _if_rivals(asking) if asking.cast.game.columns.get("rounds", "rounds") else []


def _with_a_third_player(asking: Asking) -> list[Case]:
    case = asking.base.with_rules(players=max(3, players_of(asking.settings)))
    return [] if asking.cast.game.won else [case]


SKILL = Question(
    "skill",
    "How much does skill count, and how many games tell the better player?",
    _ladder,
    games=1_000,
    mirrored=True,
    repeated=False,
    sections=[skill.section],
)
STYLES = Question(
    "styles",
    "Is there more than one path to victory? Each style of play meets each other.",
    _match_ups,
    games=24_000,
    details=("points",),
    mirrored=True,
    repeated=False,
    sections=[styles.section, styles.sources_section],
)
RUNAWAY_LEADER = Question(
    "runaway_leader",
    "Does a gift, a third of the way in, grow by the end?",
    _if_rivals,
    games=100_000,
    method=gifts.POINTS,
    sections=[runaway.section],
    figures=runaway.FIGURES,
)
LEADER_CHANCES = Question(
    "leader_chances",
    "How often does the leader after each round go on to win?",
    _if_in_rounds,
    games=50_000,
    method=Probe(watch_leaders, LEADER_COLUMNS),
    sections=[leaders.section],
    figures=leaders.FIGURES,
)
KINGMAKING = Question(
    "kingmaking",
    "How often does a player who cannot win choose who does?",
    _with_a_third_player,
    games=8_000,
    method=Probe(probe_kingmakers, KINGMAKING_COLUMNS),
    sections=[kingmaking.section],
    figures=kingmaking.FIGURES,
)

GENERAL_QUESTIONS = (SKILL, STYLES, RUNAWAY_LEADER, LEADER_CHANCES, KINGMAKING)
