"""The questions that can be asked of any game (`docs/methods.md`).

`skill` and `styles` have mirrored plain games of one `player` against `rivals`. `learned` takes
part only if the experiment seats it, or the game has no heuristic. `search` gets a `budget` of
3,000, or 1,000 with no heuristic. A game's `points` table with a `seat` column is kept as
`styles_points`, and its first columns that add up to the scores are shown as their sources.

`runaway_leader` has the arms `nothing` and `points` (5 of them), and any gifts of the game's own.
It records the `round` and the player's `lead`, and `result_ARM` is 1 if the rules had room for the
gift. The third of the way is that of a game on another deal, since this game's own length would
leak its future. It goes by rounds, or by moves if there are under three.

`leader_chances` has a row for each `round` but the last: the game's `rounds`, the `leader` (-1 if
level), its `lead`, its final share of the win in `win_sixtieths`, and `stalled`.

`kingmaking` picks about four moves from the last fifth of each game. The mover is `hopeless` if its
own move wins under 5 % of 60 rollouts. That move and up to seven others get 24 new rollouts each,
which pick the `rival` and the two moves that differ most, with the swing in `picked`, in
thousandths of a win. From 80 up, the two get 200 new rollouts, which alone give `swing`. The other
columns are `seat`, `turn`, `late_turns`, the legal `moves` and the rollouts that `stalled`.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations

from experiments.plugin.cases import Case
from experiments.plugin.questions.moves.asking import MOVES
from experiments.plugin.questions.players import heuristics, is_together, one_against
from experiments.plugin.questions.question import Asking, Probe, Question
from reports.questions import kingmaking, leaders, runaway, skill, styles
from simulator.forks.interventions import POINTS
from simulator.forks.probes import (
    KINGMAKING_COLUMNS,
    LEADER_COLUMNS,
    probe_kingmakers,
    watch_leaders,
)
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
    method=POINTS,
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

GENERAL_QUESTIONS = (SKILL, MOVES, STYLES, RUNAWAY_LEADER, LEADER_CHANCES, KINGMAKING)
