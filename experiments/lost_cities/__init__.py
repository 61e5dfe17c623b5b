"""The Lost Cities plug-in."""

from dataclasses import replace

from experiments.cases import GAMES, Case
from experiments.lost_cities import expeditions
from experiments.lost_cities.handshakes import HANDSHAKE_PLAYERS, RISK_QUESTION
from experiments.lost_cities.opening import OPENING
from experiments.lost_cities.referee import adviser, referee
from experiments.lost_cities.scoring import SCORING_RULES
from experiments.lost_cities.slowing import SLOWING
from experiments.plugin.plugin import Plugin
from experiments.questions.leaders import LEADER_CHANCES, RUNAWAY_LEADER
from experiments.questions.question import Context
from reports.outline import Outline
from strategies.lost_cities import STRATEGIES
from strategies.lost_cities.learned import GAME


def _if_a_match(context: Context) -> list[Case]:
    """Nobody has a score until a deal ends, so a single deal has no leader."""
    return [context.base] if context.settings.deals > 1 else []


QUESTIONS = (
    RISK_QUESTION,
    HANDSHAKE_PLAYERS,
    OPENING,
    SLOWING,
    SCORING_RULES,
    replace(RUNAWAY_LEADER, cases=_if_a_match),
    replace(LEADER_CHANCES, cases=_if_a_match),
)


OUTLINE = Outline(
    [(GAMES, expeditions.handshake_section), (GAMES, expeditions.expedition_section)],
    expeditions.FIGURES,
    headlines=(expeditions.HANDSHAKE_RISK,),
)


plugin = Plugin(
    GAME,
    STRATEGIES,
    search_weights={"budget": 55_000, "patience": 1.8, "caution": 0.7},
    own_questions=QUESTIONS,
    report=OUTLINE,
    referee=referee,
    adviser=adviser,
)
