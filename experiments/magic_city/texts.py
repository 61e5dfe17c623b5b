"""What a report says of the lists' texts: those not simulated, chains cut short, and agendas."""

from collections.abc import Iterator

from experiments.cases import Case
from experiments.files.lists import shipped_list
from experiments.magic_city import lists
from experiments.magic_city.figures import points_of
from experiments.questions.question import Context, Question
from reports.analysis.answers import Answers
from reports.analysis.figures import mean_margin
from reports.analysis.points import at_point
from reports.data import RunData
from reports.page.parts import Column, Finding, Section, Table
from reports.page.words import POINTS, SHARE, counted, listed
from reports.statistics.estimates import Verdict, by_size, mean, rate
from reports.statistics.tally import Measures, Rows, tally
from simulator.cards.steps import MAX_CHAIN
from simulator.magic_city.state import MAX_PLAYS

AGENDAS_TITLE = "Secret agendas"
_MOST_NAMED = 30
_UNEVEN = 0.25  # of the usual winning margin


def notices(run: RunData) -> Iterator[str]:
    if names := _not_simulated(run):
        yield (
            f"Not simulated, in whole or in part: {listed(names, _MOST_NAMED)}. Those texts do "
            "nothing here, so no figure says what they are worth."
        )
    if "cut_chains" in run.tables.columns("games"):
        sums = tally(run, "games", ["cut_chains"], _cut_games)
        if cut := round(sums["cut"].sum()):
            first = sums["first"]
            yield (
                f"In {cut:,} of {counted(sum(run.games_played), 'game')}, a chain was cut short "
                f"at {MAX_CHAIN} triggers or {MAX_PLAYS} plays, so some cards may loop without "
                f"end. One is game {first.game_id}{at_point(run, first.point)}."
            )


def _cut_games(rows: Rows) -> Measures:
    return {"cut": rows.sums(rows["cut_chains"] > 0), "first": rows.highest(rows["cut_chains"])}


def _not_simulated(run: RunData) -> list[str]:
    lists = (each for by_label in run.manifest.lists.values() for each in by_label.values())
    texts = [
        (str(next(iter(row.values()))), row.get("effect") or row.get("reward", ""))
        for each in lists
        for row in each.rows
    ]
    texts += [each for changed in run.rule("card_effect") for each in changed.items()]
    return list(dict.fromkeys(name for name, text in texts if "not simulated" in text.lower()))


def agenda_section(run: RunData) -> Section | None:
    point = next((point for point in run.played_points if run.rules(point)["agendas"]), None)
    if point is None:
        return None
    names = [row["agenda"] for row in run.rules(point)["agendas"]]

    def measure(rows: Rows) -> Measures:
        by, points = rows.by(rows.codes("agenda", names), len(names)), rows["agendas"]
        return {"dealt": by.sums(), "points": by.sums(points), "paid": by.sums(points > 0)}

    sums = tally(run, "points", ["agenda", "agendas"], measure)
    points = mean(sums["points"], sums["dealt"])[point]
    paid = rate(sums["paid"], sums["dealt"])[point]
    share = rate(points_of(run)["agendas"], points_of(run)["all"])[point].interval()
    order = by_size(each := points.intervals())
    most, least = each[order[0]], each[order[-1]]
    text = (
        f"Agendas bring {SHARE.show(share.value)} of all points{at_point(run, point)}. "
        f"{names[order[0]]} pays most, {POINTS.show(most.value)}, and {names[order[-1]]} "
        f"least, {POINTS.show(least.value)}."
    )
    action = ""
    if isinstance(run, Answers):
        text = f"There are none today, so our example list was tried. {text}"
    wide = _UNEVEN * mean_margin.of(run).value[point]
    is_even, is_uneven = most.high - least.low < wide, most.low - least.high > wide
    verdict = "" if is_even or is_uneven else Verdict.UNDECIDED
    if is_uneven:
        action = "That gap is dealt by luck, and can decide a game. Even them out, or do without."
    columns = [Column("Agenda"), Column("Points", POINTS), Column("Pays anything", SHARE)]
    table = Table.of("What each agenda pays", columns, [names, points, paid]).in_order(order)
    method = "What each agenda scored for the players who were dealt it, not what it cost them."
    summary = {"agendas": table.records("agenda", "points", "paid")}
    findings = [Finding(text, verdict, interval=share, action=action)]
    return Section(AGENDAS_TITLE, findings, [], [table], method, summary=summary, watched=True)


def _with_agendas(context: Context) -> list[Case]:
    """A game that has its own is told of from its plain games."""
    example = shipped_list(lists.AGENDAS, "example")
    return [] if context.settings.agendas else [context.base.with_rules(agendas=example)]


AGENDAS = Question(
    "secret_agendas",
    "What secret agendas would bring, from an example list.",
    _with_agendas,
    games=2_000,
    details=("points",),
    adapted=True,
    repeated=False,
    sections=[agenda_section],
)
