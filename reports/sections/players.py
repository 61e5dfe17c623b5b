"""How good a run's `learned` is: its learning curve, the plans that it took up, and a ladder."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from reports.analysis.answers import NOT_TESTED
from reports.data import RunData
from reports.manifest import Result, StoredTraining
from reports.page import charts
from reports.page.parts import Cell, Chart, Column, Finding, Section, Table
from reports.page.words import PERCENT, PLAIN, SHARE, WHOLE, Unit, counted, listed
from reports.statistics.estimates import Interval

# How far one player trails another: as a share of an even share of the wins, or of the usual size
# of a payoff.
_BEHIND, _FAR_BEHIND = 0.1, 0.3
_LEAST_SHARE = 0.15
_OFTEN_DRAGGED = 0.02
_AIMS = ("mean_score", "mean_winning_score", "win_rate")
_BOUND = "So take the gain from the more generous value as a lower bound."
MAY_MOVE = "Players who adapt to it may move the figures, and get more from what it offers."
_MORE = "Train it for longer with --effort {:g}, and see whether the findings move."


@dataclass(frozen=True)
class Learner:
    label: str
    training: StoredTraining
    point: float

    @property
    def unit(self) -> Unit:
        return PLAIN if self.training.payoffs else SHARE

    @property
    def even(self) -> float:
        """What the finished player gets among its equals."""
        if self.training.payoffs:
            return self.training.score
        return 1 / self.training.players if self.training.win is None else self.training.win

    @property
    def company(self) -> str:
        """Whom an earlier self played with, to end a clause."""
        how = "beside" if self.training.together else "against"
        return f" {how} its finished self" if self.training.players > 1 else ""

    def measured(self, result: Result) -> Interval:
        by_score = self.training.payoffs
        value, error = (
            (result.score, result.score_error) if by_score else (result.win, result.win_error)
        )
        low, high = value - 1.96 * error, value + 1.96 * error
        limits = (low, high) if by_score else (max(0, low), min(1, high))
        return Interval(value, *limits, result.games)

    @property
    def late(self) -> Interval:
        """Its self of a little before the end."""
        return self.measured(self.training.curve[-2:][0])

    def trails_by(self, value: float) -> float:
        return (self.even - value) / self.scale

    @property
    def scale(self) -> float:
        """The usual size of a result. A game that is seldom won would make any gap look wide."""
        return self.point if self.training.payoffs else max(self.even, _LEAST_SHARE)

    def weaknesses(self) -> Iterator[str]:
        more = _MORE.format(float(f"{4 * self.training.effort:.2g}"))
        for result in self.training.ladder:
            wins = self.measured(result)
            # With no rival, a rung is the other player's own result.
            together = self.training.together
            is_level = wins.high >= self.even if together else wins.low <= self.even
            if result.rival == "random" and is_level and (together or not self.training.payoffs):
                yield (
                    f"{self.label} did no better than random play. Either choices hardly matter in "
                    f"this game, or it is too weak to judge the game by. {more}"
                )
            elif (-self.trails_by(wins.low) if together else self.trails_by(wins.high)) > _BEHIND:
                yield f"{self.label} loses to {result.rival}, so it is too weak to judge by. {more}"
        if any(self.trails_by(self.measured(each).low) < 0 for each in self.training.earlier):
            yield f"{self.label} does worse than a plan that it gave up in training. {more}"
        if self.trails_by(self.late.high) > _FAR_BEHIND:
            yield (
                f"{self.label} was still improving fast when its training ended, so it may be too "
                f"weak to judge the game by. {more}"
            )


def learners(run: RunData) -> list[Learner]:
    """Labels that share a training count once."""
    found: dict[str, Learner] = {}
    for label, strategy in run.manifest.strategies.items():
        if training := strategy.training:
            network = strategy.weights["network"]
            found.setdefault(network["rows"], Learner(label, training, network["point"]))
    return list(found.values())


class Adaptation(NamedTuple):
    adapted: bool
    """The players were shown to play for a varied rule's value."""
    is_bound: bool
    """Better players might well get more out of the rule."""
    words: str


def adaptation(run: RunData, rule: str, figure: str) -> Adaptation:
    """Only what players aim for, such as a score, is bounded by how well they have adapted."""
    players = [each for label, each in run.manifest.strategies.items() if label in run.strategies]
    gains = [each.training.adaptation.get(rule) if each.training else None for each in players]
    is_aim = figure in _AIMS
    if gains and all(gain and gain.low > 0 for gain in gains):
        if is_aim and any(each.trails_by(each.late.high) > 0 for each in learners(run)):
            return Adaptation(
                True, True, f"The players adapt to it, but were still improving. {_BOUND}"
            )
        return Adaptation(
            True, False, "The players adapt to it: told another value, they do worse."
        )
    if not all(each.training for each in players):
        why = "The players were not trained for each value."
    elif all(gains):
        why = "The players do as well when told another value, so they may not have adapted."
    else:
        why = "Whether the players adapt to it was not checked."
    return Adaptation(False, is_aim, f"{why} {_BOUND if is_aim else MAY_MOVE}")


def cautions(run: RunData) -> Iterator[str]:
    for learner in learners(run):
        if (share := learner.training.dragged) >= _OFTEN_DRAGGED:
            yield (
                f"In {PERCENT.number(share)} of its games, {learner.label} plays on for over ten "
                "times the usual number of moves. If a player can stall at no cost, add a cost or "
                "a limit; until then, lengths here say little."
            )
        yield from learner.weaknesses()


def section(run: RunData) -> Section | None:
    if not (found := learners(run)):
        return None
    main = [each for each in found if not each.label.startswith("learned-")] or found
    curves = [_curve(learner) for learner in main]
    findings = [f for each, chart in zip(main, curves, strict=True) for f in _findings(each, chart)]
    rows: list[list[Cell]] = [
        [each.label, result.rival, each.measured(result), result.games]
        for each in found
        for result in each.training.ladder
    ]
    measure = "Payoff" if found[0].training.payoffs else "Wins"
    columns = [
        Column("Player"),
        Column("In its place" if found[0].training.together else "Against"),
        Column(measure, found[0].unit),
        Column("Games", WHOLE),
    ]
    ladder = Table("The ladder", columns, rows)
    summary = {"learned": [_summary(learner) for learner in found]}
    return Section("How good the players are", findings, curves, [ladder], _METHOD, summary=summary)


def _findings(learner: Learner, curve: Chart) -> Iterator[Finding]:
    training, unit, label = learner.training, learner.unit, learner.label
    gets = "gains" if training.payoffs else "wins"
    rungs = [f"{unit.show(learner.measured(r))} against {r.rival}" for r in training.ladder]
    if training.together:
        others = (f"{r.rival} {gets} {unit.show(learner.measured(r))}" for r in training.ladder)
        yield Finding(f"{label} {gets} {unit.number(learner.even)}, where {listed(others)}.")
    else:
        even = unit.number(learner.even)
        yield Finding(f"{label} {gets} {listed(rungs)}; an equal would get {even}.")
    earlier = (
        f", on top of {training.earlier_games:,} earlier ones" if training.earlier_games else ""
    )
    yield Finding(f"{label} trained on {counted(training.games, 'game')}{earlier}.", chart=curve)
    for pursuit, result in zip(training.adopted, training.earlier, strict=False):
        yield Finding(
            f"It found a better way to play through a copy that {pursuit.words}. Its self from "
            f"before that {gets} {unit.show(learner.measured(result))}{learner.company}."
        )
    if not training.searched:
        yield Finding(f"{label} looked for no other plans, so it may have missed one.", NOT_TESTED)
    elif training.tried:
        yield Finding(
            f"Last, {len(training.tried)} copies of it were each trained to do something that it "
            "seldom does, and none took its place."
        )


def _curve(learner: Learner) -> Chart:
    training = learner.training
    return charts.lines(
        f"How {learner.label} improved in training",
        [result.trained / 1000 for result in training.curve],
        [learner.measured(result) for result in training.curve],
        "Thousands of games of training",
        ("Payoff" if training.payoffs else "Wins") + learner.company,
        learner.unit,
        reference=learner.even,
        least_span=0.4 * learner.scale,
        note="The dashed line is the finished player. A level curve proves nothing.",
    )


def _summary(learner: Learner) -> dict[str, object]:
    training = learner.training
    return {
        "player": learner.label,
        "games": training.games,
        "plans_tried": len(training.tried),
        "plans_adopted": [each.words for each in training.adopted],
        "too_weak": any(learner.weaknesses()),
        "curve": [{"games": r.trained, "result": learner.measured(r)} for r in training.curve],
        "ladder": [{"rival": r.rival, "result": learner.measured(r)} for r in training.ladder],
    }


_METHOD = (
    "These games were played when the training ended, on fresh deals, under the first rules that "
    "it trained for. The player in question takes one seat and its rival takes the others, and "
    "each deal is played in every seating. Self-play stops at the first plan that works, so its "
    "curve goes level whether or not a better plan exists. `--ask plans` shows what else was tried."
)
