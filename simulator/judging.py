"""Who is winning a game that declares its way to win.

Every way comes down to one: seats form teams, and teams are ranked by points and then by a
tie-break. A player with no `team` is a team of one, and a co-operative game is one team that
wins if `won` says so. The result is kept on the table, where `simulator.play` reads it.
"""

from typing import Any

from simulator.game import MAX_PLAYERS, OVER, Game, Standing, Table, player_name
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.primitives import scratch
from simulator.jit.records import Array, Record, array
from simulator.ledger import STANDINGS, Ledger, write_row
from simulator.play import WHOLE_WIN, margin_of, payoff_of, win_of

STANDING_COLUMNS = ("win", "payoff", "margin", "team", "faction")

_NOT_A_TEAM = "`team` must give a place in the list of `teams`, counted from 0"
_NOT_A_FACTION = "`faction` must give a place in the list of `factions`, counted from 0"


class _Teams(Record):
    of: Array[int] = array(MAX_PLAYERS)  # by seat; the rest are by team
    sizes: Array[int] = array(MAX_PLAYERS)
    points: Array[int] = array(MAX_PLAYERS)
    tie_breaks: Array[float] = array(MAX_PLAYERS)


def judge_of(game: Game) -> Kernel:
    """(state, rules): bring the table's standing up to date.

    Until the end it goes by the table alone, since every player can read what it writes.
    """
    direction, team_of = -1 if game.lowest_wins else 1, _team_of(game)
    tie_break, won = game.tie_break or _nothing, game.won or _always

    @kernel
    def judge(state: Any, rules: Any) -> None:
        table, teams = state.table, scratch(_Teams)
        is_over = table.to_move == OVER
        for seat in range(rules.players):
            team = teams.of[seat] = team_of(table, rules, seat)
            teams.sizes[team] += 1
            teams.points[team] += direction * table.scores[seat]
            if is_over:
                teams.tie_breaks[team] += tie_break(state, rules, seat)
        table.judged_standing.direction = direction
        can_win = is_over and bool(won(state, rules))
        for seat in range(rules.players):
            _rank(table.judged_standing, teams, seat, can_win)

    return judge


def recorder_of(game: Game) -> Kernel:
    """(state, rules, ledger): a row of STANDING_COLUMNS for every seat, the empty ones too."""
    team_of, faction_of, factions = _team_of(game), game.faction or _nothing, len(game.factions)

    @kernel
    def record_standing(state: Any, rules: Any, ledger: Ledger) -> None:
        table = state.table
        for seat in range(MAX_PLAYERS):
            team = faction = 0
            if seat < rules.players:
                team = team_of(table, rules, seat)
                faction = _faction(faction_of(state, rules, seat), max(1, factions))
            win, payoff = win_of(table, rules.players, seat), payoff_of(table, seat)
            margin = margin_of(table, rules.players, seat)
            write_row(ledger, STANDINGS, (win, payoff, margin, team, faction))

    return record_standing


def result_words(game: Game, state: Any, rules: Any) -> str:
    """Who won a finished game; empty where the scores tell that."""
    if not game.is_judged:
        return ""
    winners = [seat for seat in range(rules.players) if win_of(state.table, rules.players, seat)]
    if game.won:
        return "the game is won" if winners else "the game is lost"
    names = [
        game.teams[int(game.team(state.table, rules, seat))] if game.team else player_name(seat)
        for seat in winners
    ]
    names = list(dict.fromkeys(names))
    return f"{names[0]} wins" if len(names) == 1 else f"{' and '.join(names)} share the win"


def _team_of(game: Game) -> Kernel:
    declared, teams = game.team, len(game.teams)
    if declared is None:
        return _nothing if game.won else _own_seat

    @kernel
    def checked_team(table: Table, rules: Record, seat: int) -> int:
        team = declared(table, rules, seat)
        if not 0 <= team < teams or team != int(team):
            raise ValueError(_NOT_A_TEAM)
        return int(team)

    return checked_team


@kernel
def _rank(standing: Standing, teams: _Teams, seat: int, can_win: bool) -> None:
    mine = teams.of[seat]
    points, tie_break = teams.points[mine], teams.tie_breaks[mine]
    rivals, best, level = 0, 0, 1
    for team in range(MAX_PLAYERS):
        if teams.sizes[team] and team != mine:
            best = max(best, teams.points[team]) if rivals else teams.points[team]
            rivals += 1
            if teams.points[team] == points:
                can_win &= teams.tie_breaks[team] <= tie_break
                level += teams.tie_breaks[team] == tie_break
    standing.payoffs[seat], standing.margins[seat] = points, points - best
    standing.wins[seat] = WHOLE_WIN // level if can_win and (points >= best or not rivals) else 0


@kernel
def _faction(number: float, factions: int) -> int:
    if not 0 <= number < factions or number != int(number):
        raise ValueError(_NOT_A_FACTION)
    return int(number)


@kernel
def _nothing(view: Record, rules: Record, seat: int) -> int:
    return 0


@kernel
def _own_seat(table: Table, rules: Record, seat: int) -> int:
    return seat


@kernel
def _always(state: Record, rules: Record) -> bool:
    return True
