"""Kingmaking: how often a player who cannot win chooses who does.

`kingmaking` picks about four moves from the last fifth of each game. The mover is `hopeless` if its
own move wins under 5 % of 60 rollouts. That move and up to seven others get 24 new rollouts each,
which pick the `rival` and the two moves that differ most, with the swing in `picked`, in
thousandths of a win. From 80 up, the two get 200 new rollouts, which alone give `swing`. The other
columns are `seat`, `turn`, `late_turns`, the legal `moves`, the rollouts that `stalled`, and the
two moves as `kind_helping` and `kind_harming`: places among the kinds in the case's `notes`.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from experiments.cases import BadRules, Case
from experiments.questions.move_kinds import kinds_in_play, loaded_kinds, loaded_loop
from experiments.questions.question import Context, Loaded, Probe, Question, RosterView
from reports.analysis.answers import ANSWERS, Answers
from reports.analysis.figures import FigureList
from reports.analysis.forks import FEWEST_FORKS
from reports.analysis.moves import Catalogue
from reports.manifest import GAMES
from reports.page import charts
from reports.page.parts import Claim, Column, Columns, Finding, Section, Table
from reports.page.words import PLAIN, SHARE, counted, spelt
from reports.statistics.estimates import FOLDS, Estimate, Interval, Verdict, by_size, mean, rate
from reports.statistics.tally import Measures, Rows, once, tally
from simulator.forks import probes as probe
from simulator.forks.kinds import probe_kinds
from simulator.forks.probes import (
    KINGMAKING_COLUMNS,
    probe_kingmakers,
)
from simulator.game import players_of

TITLE = "Kingmaking"
_NAMED, _FEWEST_CHOICES = 3, 20
SWINGS = (10, 25, 50)  # percentage points of a rival's chance
DECISIVE = SWINGS.index(25)
CHOICES_THAT_MATTER = 0.1  # in a game
FIGURES = FigureList()


@once
def choices_of(answers: Answers) -> dict[str, Any]:
    def measure(rows: Rows) -> Measures:
        stands_for = np.maximum(1, rows["late_turns"] / probe.PROBES)
        hopeless = rows.where(rows["hopeless"] == 1)
        return {
            "choices": rows.sums(),
            "hopeless": hopeless.sums(),
            "weight": rows.sums(stands_for),
            "stalled": rows.sums(rows["stalled"]),
            **{f"over {n}": hopeless.sums(rows["swing"] >= 10 * n) for n in SWINGS},
            **{
                f"all over {n}": hopeless.sums(stands_for * (rows["swing"] >= 10 * n))
                for n in SWINGS
            },
        }

    sums = tally(answers, GAMES, ["late_turns", "hopeless", "swing", "stalled"], measure)
    return {name: by_case[0] for name, by_case in sums.items()}


def shares(answers: Answers) -> Estimate:
    """Of the late choices of hopeless players, by swing."""
    sums = choices_of(answers)
    return rate(np.array([sums[f"over {swing}"] for swing in SWINGS]), sums["hopeless"])


@FIGURES.add("Kingmaking choices", SHARE, 0.01)
def kingmaking_rate(answers: Answers) -> Estimate:
    """The share of a hopeless player's late choices that can move a rival's chance by a
    quarter."""
    return shares(answers)[DECISIVE]


def per_game(answers: Answers) -> Estimate:
    """Such choices in a game, by swing."""
    sums, games = choices_of(answers), answers.games_played[0]
    by_fold = games // FOLDS + (np.arange(FOLDS) < games % FOLDS)
    found = mean(np.array([sums[f"all over {swing}"] for swing in SWINGS]), by_fold)
    one_more = sums["weight"].sum() / max(1, sums["choices"].sum() * games)
    return replace(found, unseen=np.full(len(SWINGS), one_more))


def deciding_moves(answers: Answers) -> list[tuple[str, Interval]]:
    """Each kind, with the share of the decisive choices that it is part of; the commonest first.
    A run of an earlier version has none."""
    notes, decisive = answers.cases()[0].notes, choices_of(answers)[f"over {SWINGS[DECISIVE]}"]
    if not notes or decisive.sum() < _FEWEST_CHOICES:
        return []
    kinds, columns = Catalogue(**notes).kinds, ["kind_helping", "kind_harming"]

    def measure(rows: Rows) -> Measures:
        picking = rows.where(rows["swing"] >= 10 * SWINGS[DECISIVE])
        helping, harming = (rows[name] for name in columns)
        return {
            "helping": picking.by(helping, len(kinds)).sums(),
            "harming": picking.where(helping != harming).by(harming, len(kinds)).sums(),
        }

    sums = tally(answers, GAMES, ["swing", *columns], measure)
    shares = rate(sums["helping"][0] + sums["harming"][0], decisive).intervals()
    return [
        (kinds[place].words, shares[place])
        for place in by_size(shares)
        if shares[place].value and not kinds[place].gives_up
    ]


def section(answers: Answers) -> Section:
    sums, by_swing = choices_of(answers), shares(answers).intervals()
    in_a_game = [
        replace(each, low=np.maximum(0.0, each.low)) for each in per_game(answers).intervals()
    ]
    if sums["hopeless"].sum() < FEWEST_FORKS:
        text = (
            f"Of {counted(sums['choices'].sum(), 'late choice')} looked at, "
            f"{sums['hopeless'].sum():,.0f} fell to a player with no hope. "
        )
        return Section(TITLE, [answers.too_few(text)], method=_method(answers))
    share, often = by_swing[DECISIVE], in_a_game[DECISIVE]
    chart = charts.share_bars(
        "How far a hopeless player's late choices can move a rival's chance",
        [f"{swing} points or more" for swing in SWINGS],
        by_swing,
        "Share of its late choices",
        note="By how far the choice can move a rival's chance to win, in percentage points.",
    )
    text = (
        f"With {spelt(len(answers.lineup()))} players, one who cannot win gets to pick the winner "
        f"{PLAIN.show(often.value)} times a game."
    )
    moves, verdict = deciding_moves(answers), often.verdict(CHOICES_THAT_MATTER)
    if moves:
        told = " or ".join(f"“{words}”" for words, _ in moves[:_NAMED])
        text += f" It does so most often when it {told}."
    claims = [Claim("kingmaking choices in a game", ANSWERS[verdict], often)]
    action = ""
    if verdict == Verdict.MATTERS:
        what = f"“{moves[0][0]}”" if moves else "the last moves"
        action = f"Try hiding some points until the end, or letting {what} do less to one rival."
    rank = 50 if verdict == Verdict.MATTERS else 20
    findings = [Finding(text, verdict, rank, chart, share, claims, action=action)]
    columns: Columns = ["Swing of at least", Column("Share of choices", SHARE), "Choices in a game"]
    table = Table.of("Late choices of hopeless players", columns, [SWINGS, by_swing, in_a_game])
    named = Table(
        "The moves that pick the winner", ["Move", Column("Of such choices", SHARE)], moves
    )
    summary = {
        answers.name: table.records("swing", "share", "per_game"),
        "kingmaking_moves": named.records("move", "share"),
    }
    return Section(TITLE, findings, [chart], [named, table], _method(answers), summary=summary)


def _method(answers: Answers) -> str:
    sums = choices_of(answers)
    return (
        f"{answers.played_by}. From the last fifth of each game, "
        f"{counted(sums['choices'].sum(), 'choice')} were picked at random; "
        f"{sums['hopeless'].sum():,.0f} fell to a player who won under {probe.HOPELESS:.0%} of "
        f"{probe.SCREENING_WORLDS} rollouts. A rollout deals anew all that the player cannot see, "
        f"and default plays it out. Its own move and up to {probe.MOST_MOVES - 1} others then got "
        f"{probe.PICKING_WORLDS} rollouts each, to pick the two that differ most for a rival, and "
        f"those two got {probe.MEASURING_WORLDS} fresh ones, which alone give the swing. "
        f"{counted(sums['stalled'].sum(), 'rollout')} stalled.\n\nA choice picks the winner if it "
        f"can move a rival's chance by {SWINGS[DECISIVE]} percentage points. That matters if it "
        "comes once in "
        f"{1 / CHOICES_THAT_MATTER:.0f} games or more. This counts the power to choose the winner, "
        "whether or not it is used, and one chance that lasts for several moves counts for each. "
        "Moves that were not tried, and plots of several moves, are missed."
    )


def _with_a_third_player(context: Context) -> list[Case]:
    game = context.roster.game
    case = context.base.with_rules(players=max(3, players_of(context.settings)))
    try:
        catalogue = kinds_in_play(game, case.settings(game), by_verb=True).catalogue
    except BadRules:
        return []
    return [] if game.won else [replace(case, notes=catalogue.model_dump())]


def _load(roster: RosterView, case: Case) -> Loaded:
    kinds = loaded_kinds(Catalogue(**case.notes))
    return loaded_loop(roster.game, probe_kingmakers, kinds, "kingmaking")


KINGMAKING = Question(
    "kingmaking",
    "How often does a player who cannot win choose who does?",
    _with_a_third_player,
    games=8_000,
    method=Probe(probe_kinds, KINGMAKING_COLUMNS),
    load=_load,
    sections=[section],
    figures=FIGURES,
)
