"""Rules that misfire: those that nobody uses, and rewards that are better declined.

`misfires` has the columns of `moves`, but its kinds are whole verbs. Only the first few are barred:
those that decline a reward, whose kinds are the `rewards` in the case's `notes`.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

from experiments.cases import Case
from experiments.questions.move_kinds import kinds_in_play, loaded_kinds, loaded_loop
from experiments.questions.question import (
    Context,
    Loaded,
    Probe,
    Question,
    RosterView,
    seated_in,
    without_search,
)
from reports.analysis.answers import NOT_TESTED, RARELY, Answers, needs_every_case
from reports.analysis.forks import WINS_THAT_MATTER
from reports.analysis.moves import FEWEST_DEALS, Catalogue, worth_of
from reports.analysis.moves import QUESTION as MOVES
from reports.page import charts
from reports.page.parts import Claim, Column, Columns, Finding, Section, Table
from reports.page.words import PERCENT, PLAIN, SHARE, SHARE_POINTS, listed
from reports.statistics.estimates import Estimate, Interval, bonferroni, mean
from simulator.forks.kinds import KIND_COLUMNS, bar_each, probe_kinds

TITLE = "Rules that misfire"
_SELDOM = 0.2  # times in a game, for one player
_OFTEN_OFFERED = 0.5  # likewise
_MOST_NAMED = 3
_UNUSED, _DECLINED = "hardly used", "better declined"


@needs_every_case
def section(answers: Answers) -> Section:
    worth = worth_of(answers)
    if worth.total("deals")[0].max(initial=0) < FEWEST_DEALS:
        return Section(TITLE, [answers.too_few()])
    kinds, deals = worth.catalogues[0].kinds, worth.sums["deals"][0]
    made, chances = (mean(worth.sums[name][0], deals) for name in ("taken", "choices"))
    shown = [n for n in made.value.argsort(kind="stable") if not kinds[n].gives_up]
    declined = dict(_declined(answers))
    findings = [*declined.values(), *_unused(answers, made, chances, declined)]
    columns: Columns = ["A player", Column("Times a game", PLAIN), Column("Of its chances", SHARE)]
    cells = [kinds[n].words for n in shown], made[shown], worth.use[0, shown]
    table = Table.of("How often each rule is used", columns, cells)
    method = (
        "Moves are grouped by their verb, and one player's are counted in each game. A rule is "
        f"hardly used if it is taken in under {RARELY:.0%} of its chances, and less than once in "
        f"{1 / _SELDOM:.0f} games. A reward is a move that scores, and whose one alternative is to "
        "decline it. The same deal is played again with a player who may not decline, and was not "
        f"trained for that. {answers.played_by}."
    )
    if unknown := worth.total("unknown")[0, 0] / max(1, worth.total("moves")[0, 0]):
        method += f" {SHARE.show(unknown)} of the moves made were too rare to have a known verb."
    return Section(
        TITLE,
        findings or [_no_alarm(answers, len(shown))],
        [each.chart for each in findings if each.chart],
        [table],
        method,
        summary={answers.name: table.records("move", "times", "use")},
    )


def _no_alarm(answers: Answers, kinds: int) -> Finding:
    if kinds < 2:
        action = "Give the game a describe_move, with a verb for each kind of move."
        return Finding("The moves' words do not tell its rules apart.", NOT_TESTED, action=action)
    text = "No rule is shown to go unused."
    if answers.cases()[0].notes["rewards"]:
        return Finding(f"{text} No reward is shown to be better declined.")
    return Finding(f"{text} No move was found that scores and can only be declined.")


def _declined(answers: Answers) -> Iterator[tuple[int, Finding]]:
    worth, rewards = worth_of(answers), answers.cases()[0].notes["rewards"]
    for declining, reward in enumerate(rewards):
        lost = worth.worth[0, declining].interval(bonferroni(len(rewards)))
        if not lost.low > 0:
            continue
        words, usual = worth.catalogues[0].kinds[reward].words, float(worth.wins[0])
        forced = Interval(usual - lost.value, usual - lost.high, usual - lost.low)
        text = (
            f"A reward is often better declined. A player who “{words}” whenever it can wins "
            f"{PERCENT.show(forced.value)} of games, in place of {PERCENT.show(usual)}."
        )
        labels, wins = ["when it chooses", "whenever it can"], [Interval(usual), forced]
        chart = charts.share_bars(f"A player who “{words}”", labels, wins, "Games won")
        claims = [Claim(f"wins lost by one who always “{words}”", _DECLINED, lost, SHARE_POINTS)]
        action = (
            "That makes it a real choice, so leave it. To make it a plain prize, let it cost less."
        )
        verdict = lost.verdict(WINS_THAT_MATTER)
        yield reward, Finding(text, verdict, 45, chart, lost, claims, action=action)


def _unused(
    answers: Answers, made: Estimate, chances: Estimate, told: Collection[int]
) -> Iterator[Finding]:
    """What `moves` has valued one by one is not told again."""
    worth, times = worth_of(answers), made.simultaneous()
    kinds, uses = worth.catalogues[0].kinds, worth.use[0].simultaneous()
    valued = [Catalogue(**case.notes).kinds for case in answers.run.cases(MOVES)[:1]]
    unused = [
        number
        for number, kind in enumerate(kinds)
        if times[number].high < _SELDOM
        and uses[number].high < RARELY
        and chances.value[number] >= _OFTEN_OFFERED
        and not (kind.gives_up or number in told)
    ]
    if new := [n for n in unused if not any(k.name == kinds[n].name for v in valued for k in v)]:
        named = listed((f"“{kinds[n].words}”" for n in new), _MOST_NAMED + 1)
        moves, they = ("moves", "they are") if new[1:] else ("move", "it is")
        text = f"These players hardly ever make the {moves} {named}. That is no proof {they} weak."
        claims = [Claim(f"times that one “{kinds[n].words}”", _UNUSED, times[n]) for n in new]
        action = "If it should be part of the game, try making it stronger. If not, cut the rule."
        yield Finding(text, "", 35, None, times[new[0]], claims, action=action)


def _cases(context: Context) -> list[Case]:
    case = without_search(context)
    found = kinds_in_play(context.roster.game, context.settings, seated_in(context, case), True)
    kinds = range(len(found.catalogue.kinds))
    order = [*found.rewards, *(kind for kind in kinds if kind not in found.rewards)]
    catalogue = found.catalogue.reordered(order)
    catalogue.wanted, catalogue.arms = len(found.rewards), len(order)
    rewards = [order.index(kind) for kind in found.rewards.values()]
    return [replace(case, notes=catalogue.model_dump() | {"rewards": rewards})]


def _load(roster: RosterView, case: Case) -> Loaded:
    kinds = loaded_kinds(Catalogue(**case.notes))
    kinds.spares_others = True
    return loaded_loop(roster.game, bar_each, kinds, MOVES)


MISFIRES = Question(
    "misfires",
    "Which rules does nobody use, and which rewards are better declined?",
    _cases,
    games=2_000,
    method=Probe(probe_kinds, KIND_COLUMNS),
    adapted=True,
    repeated=False,
    watches_players=True,
    practice=lambda context: [without_search(context)],
    load=_load,
    sections=[section],
)
