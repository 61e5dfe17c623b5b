"""Is there more than one way to win? The plans that training found, each against the best.

`plans` has mirrored games of one plan's player among the best; point 0 is the best itself. A game
has a row for that player's result, with `kind_made` -1, and one for each kind of move that it made.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from experiments.cases import Case
from experiments.files.strategies import ON_A_PLAN
from experiments.questions.move_kinds import catalogue_of, loaded_kinds, loaded_loop
from experiments.questions.question import Context, Loaded, Probe, Question, RosterView
from reports.analysis.answers import NOT_TESTED, Answers, needs_every_case
from reports.analysis.moves import Catalogue, Kind
from reports.manifest import GAMES, PLANS, StoredPursuit, StoredTraining
from reports.page import charts
from reports.page.parts import Cell, Chart, Column, Columns, Finding, Section, Table
from reports.page.words import PERCENT, PLAIN, POINTS, SHARE, WHOLE, Unit, counted, listed
from reports.shell import pasteable
from reports.statistics.estimates import Floats, Interval, Verdict, bonferroni, mean
from reports.statistics.tally import Measures, Rows, tally
from simulator.forks.kinds import USE_COLUMNS, count_each, probe_kinds
from simulator.game import players_of
from simulator.play import WHOLE_WIN
from strategies.learned.player import PLAN

TITLE = "Ways to win"
BEST, VIABLE, LOSES, VARIATION = "the best", "viable", "loses", "a variation"
_EARLIER, _FREE = "an earlier best", "a copy that played freely"
_DISTINCT = 0.15  # of two players' moves, by kind, that the other does not match
_BEHIND = 0.2  # of a fair share; a plan that trails by less is a real alternative
_BEHIND_IN_PAYOFF = 0.25  # of the standard deviation of the best player's
_LEAST_SHARE = 0.15  # A game that is seldom won would make any gap look wide.
_MOST_NAMED, _MOST_KINDS_SHOWN = 6, 12


@dataclass(frozen=True)
class Plan:
    case: int
    origin: str
    kinds: Sequence[Kind]
    """What it does far more than the best; for the best, than some other plan."""
    result: Interval
    verdict: str

    @property
    def is_earlier(self) -> bool:
        return self.origin == _EARLIER

    @property
    def words(self) -> str:
        return (
            "plays much as a stronger one" if self.verdict == VARIATION else self.told(_MOST_NAMED)
        )

    def told(self, most: int) -> str:
        """Kinds that share their verb say it once, as in "buys Hex and Imp"."""
        verbs = {kind.name.removesuffix(kind.card) for kind in self.kinds}
        if len(verbs) == 1 and all(kind.card for kind in self.kinds):
            return verbs.pop() + listed((kind.card for kind in self.kinds), most)
        return listed((kind.name for kind in self.kinds), most) or "does a little of everything"


class Plans:
    def __init__(self, answers: Answers) -> None:
        self.answers, self.kinds = answers, Catalogue(**answers.cases()[0].notes).kinds
        self.outcome = answers.manifest.game.outcome
        self.payoffs = self.outcome.payoffs
        self.unit = POINTS if self.payoffs else SHARE
        sums = tally(answers, GAMES, USE_COLUMNS, self._measure)
        games = sums["rows"][:, 0]
        self.results = mean(sums["payoff" if self.payoffs else "wins"][:, 0], games)
        self.times = mean(sums["times"][:, 1:], games[:, None])
        self.fair = float(self.results.value[0])
        self.margin = _BEHIND * max(self.fair, _LEAST_SHARE)
        if self.payoffs:
            squares = mean(sums["squares"][:, 0], games).value[0]
            self.margin = _BEHIND_IN_PAYOFF * float(np.sqrt(max(0, squares - self.fair**2)))

    def _measure(self, rows: Rows) -> Measures:
        by = rows.by(rows["kind_made"] + 1, len(self.kinds) + 1)
        results = {"wins": rows["sixtieths_made"] / WHOLE_WIN, "payoff": rows["payoff_made"]}
        results["squares"] = results["payoff"].astype(float) ** 2
        counts = {"rows": by.sums(), "times": by.sums(rows["times_made"])}
        return counts | {name: by.sums(values) for name, values in results.items()}

    def found(self) -> list[Plan]:
        """The best, and then the others from the strongest down."""
        times, results = self.times.value, self.results.intervals()
        origins = self.answers.column("origin")
        # A copy had less training than the finished player, so it is judged beside the free one.
        free = origins.index(_FREE) if _FREE in origins else 0
        beside = [0 if origin == _EARLIER else free for origin in origins]
        gaps = (self.results - self.results[beside]).intervals(bonferroni(len(times)))
        others: list[Plan] = []
        distinct = [0]
        for case in sorted(range(1, len(times)), key=lambda case: -results[case].value):
            kinds = self._more(times[case], times[0])
            verdict = VARIATION
            distances = [self._distance(times[case], times[each]) for each in (*distinct, free)]
            if min(distances) >= _DISTINCT:
                distinct.append(case)
                trails = gaps[case].high < -self.margin
                # In a team, a partner may have carried it.
                keeps_up = gaps[case].low > -self.margin and not self.outcome.teams
                verdict = LOSES if trails else VIABLE if keeps_up else ""
            others.append(Plan(case, origins[case], kinds, results[case], verdict))
        earlier = [each.case for each in others if each.is_earlier]
        fewest = times[earlier or distinct[1:] or [0]].min(axis=0)
        best = Plan(0, "the finished player", self._more(times[0], fewest), results[0], BEST)
        return [best, *others]

    def _distance(self, one: Floats, other: Floats) -> float:
        """By the cards that they take, in a game that has cards to take."""
        has_cards = any(kind.card for kind in self.kinds)
        counts = [bool(kind.card) if has_cards else not kind.gives_up for kind in self.kinds]
        return float(np.abs(one - other)[counts].sum() / max(1e-9, (one + other)[counts].sum()))

    def _more(self, own: Floats, other: Floats) -> list[Kind]:
        order = np.argsort((other - own) / (own + other + 1), kind="stable")
        more = [self.kinds[n] for n in order if own[n] >= 1.5 * other[n] + 0.3]
        more = [kind for kind in more if not kind.gives_up]
        return [kind for kind in more if kind.card] or more


@needs_every_case
def section(answers: Answers) -> Section:
    training = answers.manifest.strategies[answers.lineup()[0]].training
    if not training or not training.searched:
        text = "No other plans were sought, since learned trained too briefly, or was given."
        cure = "Sweep into a new folder with learned, at the usual --effort."
        return Section(TITLE, [Finding(text, NOT_TESTED, action=cure)], summary={PLANS: []})
    measured = Plans(answers)
    plans = measured.found()
    table = _table(measured, plans)
    shown = [each for each in plans if each.verdict != VARIATION]
    chart = _chart(measured, shown) if shown[1:] else None
    finding = replace(_finding(measured, shown, training), chart=chart, look_up=[table])
    rows = [
        {"plan": each.words, "moves": [kind.name for kind in each.kinds], "point": each.case}
        | {"origin": each.origin, "result": each.result, "verdict": each.verdict or None}
        for each in plans
    ]
    replay = ("balance", "replay", ".", "0", "--question", PLANS, "--point")
    commands = [
        (f"To watch player 1 play the plan that {each.words}", pasteable(*replay, str(each.case)))
        for each in shown
    ]
    tables = [table, _use_table(measured, plans), *_tried_table(measured, training.tried)]
    drawn, summary = [chart] if chart else [], {PLANS: rows}
    return Section(TITLE, [finding], drawn, tables, _METHOD, summary=summary, commands=commands)


def _finding(measured: Plans, plans: Sequence[Plan], training: StoredTraining) -> Finding:
    best, *others = plans
    if not others:
        copies = len(training.tried) + len(training.adopted)
        text = f"Only one plan was found. Training tried {counted(copies, 'other way')} to play."
        action = (
            "If there should be more, try a stronger reward for something that players seldom do."
        )
        return Finding(text, "" if copies else NOT_TESTED, action=action)
    nearest, unit = others[0], POINTS if measured.payoffs else PERCENT
    gets = f"{'scores' if measured.payoffs else 'wins'} {unit.show(nearest.result.value)}"
    told = f"{gets}, where the best gets {unit.number(measured.fair)}"
    if viable := [each for each in others if each.verdict == VIABLE]:
        second = f"A plan that {viable[0].words} keeps up with the best."
        text = f"There is more than one way to win. {second}"
        return Finding(text, Verdict.NEGLIGIBLE, 40, interval=viable[0].result)
    if not all(each.verdict == LOSES for each in others):
        text = f"There may be a second way to win. A plan that {nearest.words} {told}."
        return Finding(text, Verdict.UNDECIDED, 30, action="Try more games, with --games.")
    if best.kinds and any(each.is_earlier for each in others):
        text = f"One plan dominates: it {best.words}. The best other plan found {told}."
        key = next((each.move for each in training.adopted if not each.column), best.kinds[0].name)
        action = f"If that plan should not win, try making “{key}” dearer or weaker, and run again."
        return Finding(text, Verdict.MATTERS, 90, interval=nearest.result, action=action)
    text = "No fixed plan that was tried keeps up with free play."
    text += f" The nearest {nearest.words}, and {told}."
    return Finding(text, "", 20, interval=nearest.result)


def _chart(measured: Plans, plans: Sequence[Plan]) -> Chart:
    return charts.dots(
        "How each plan fares" + ("" if measured.payoffs else " against the best"),
        [each.told(2) if each.case else BEST for each in plans],
        [each.result for each in plans],
        "Payoff" if measured.payoffs else "Games won",
        measured.unit,
        reference=measured.fair,
        bars=not measured.payoffs,
        note="The dashed line is what the best player gets among its equals.",
    )


def _table(measured: Plans, plans: Sequence[Plan]) -> Table:
    result = Column("Payoff" if measured.payoffs else "Wins", measured.unit)
    columns: Columns = ["Plan", "What sets it apart", result, "Verdict", "Where it came from"]
    rows: list[list[Cell]] = [
        [each.case, each.words, each.result, each.verdict or "cannot tell", each.origin]
        for each in plans
    ]
    return Table("The plans", columns, rows)


def _use_table(measured: Plans, plans: Sequence[Plan]) -> Table:
    times = measured.times.value
    spread = np.ptp(times, axis=0) / (times.max(axis=0) + 1)
    cards_first = np.lexsort((-spread, [not kind.card for kind in measured.kinds]))
    kinds = [kind for kind in cards_first if times[:, kind].max() >= 0.3][:_MOST_KINDS_SHOWN]
    columns = [Column(f"Plan {each.case}", Unit()) for each in plans]
    rows: list[list[Cell]] = [
        [measured.kinds[kind].name, *(float(times[each.case, kind]) for each in plans)]
        for kind in kinds
    ]
    return Table("Times in a game that each plan makes a move", ["Move", *columns], rows)


def _tried_table(measured: Plans, tried: Sequence[StoredPursuit]) -> Iterator[Table]:
    gain = Column("Gain", (PLAIN if measured.payoffs else SHARE).change)
    rows: list[list[Cell]] = [
        [each.words, each.games, Interval(each.gain.value, each.gain.low, each.gain.high)]
        for each in sorted(tried, key=lambda each: -each.gain.value)
    ]
    if rows:
        columns: Columns = ["A copy that", Column("Games of training", WHOLE), gain]
        note = "The gain is beside a copy that played freely. Wins are in percentage points."
        yield Table("What was tried last", columns, rows, note)


_METHOD = (
    "In training, copies of the best player so far had to make a move that it seldom made: once, "
    "several times, or whenever they could. Others had to take every card of a group, such as a "
    "faction. Those that improved were trained further, and one that won became the new best. "
    "Here the earlier bests, and the strongest of the last copies, each take one seat among "
    f"finished players.\n\nA plan is a variation unless {_DISTINCT:.0%} of its choices differ from "
    f"those of each stronger one. It is viable if it surely gets within {_BEHIND:.0%} of the "
    f"best's wins, or {_BEHIND_IN_PAYOFF:.0%} of a deviation in payoff. A copy is judged "
    "beside one that trained as briefly, but freely. A plan that needs two neglected moves at once "
    "may be missed."
)


def _best(context: Context) -> Case:
    """The experiment's own `learned`, if it seats one."""
    roster = context.roster
    labels = (each for each in context.base.strategies if roster.source_of(each).is_learned)
    return context.base.with_strategies(next(labels, "learned"))


def _cases(context: Context) -> Iterator[Case]:
    base, settings = _best(context), context.settings
    (label,), seats = base.strategies, players_of(settings)
    best, own = context.roster.strategy(label, base), ON_A_PLAN + label
    catalogue = catalogue_of(context.roster.game, settings, [best] * seats)
    # Where all win together, the others would carry one player, so all follow the plan.
    seated = (own, *[own if context.roster.game.won else label] * (seats - 1))
    weights = base.weights.get(label, {})
    base = replace(base, strategies=seated, notes=catalogue.model_dump())
    base = replace(base, weights={**base.weights, own: weights})
    yield base.labelled(origin=BEST)
    for number, plan in enumerate(best.weights.get("training", {}).get("plans", ())):
        about = plan.get("about") and StoredPursuit(**plan["about"])
        other = _FREE if plan.get("is_control") else _EARLIER
        case = base.labelled(origin=f"a copy that {about.words}" if about else other)
        yield replace(case, weights={**case.weights, own: {**weights, PLAN: number}})


def _load(roster: RosterView, case: Case) -> Loaded:
    return loaded_loop(roster.game, count_each, loaded_kinds(Catalogue(**case.notes)), PLANS)


WAYS_TO_WIN = Question(
    PLANS,
    "Is there more than one way to win? Each plan that training found meets the best.",
    _cases,
    games=2_400,
    method=Probe(probe_kinds, USE_COLUMNS, plays_whole_games=True),
    mirrored=True,
    adapted=True,
    repeated=False,
    watches_players=True,
    practice=lambda context: [_best(context)],
    load=_load,
    sections=[section],
)
