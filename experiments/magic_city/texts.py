"""What a report says of the lists' texts: those not simulated, chains cut short, and agendas."""

from collections.abc import Iterator

from experiments.magic_city.figures import points_of
from reports.analysis.points import at_point
from reports.data import RunData
from reports.page.parts import Column, Finding, Section, Table
from reports.page.words import POINTS, SHARE, counted, listed
from reports.statistics.estimates import by_size, mean, rate
from reports.statistics.tally import Measures, Rows, tally
from simulator.cards.steps import MAX_CHAIN
from simulator.magic_city.state import MAX_PLAYS

_MOST_NAMED = 30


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
    each = points.simultaneous()
    order = by_size(each)
    text = (
        f"Agendas bring {SHARE.show(share)} of all points{at_point(run, point)}. "
        f"{names[order[0]]} pays most, {POINTS.show(each[order[0]])}, and {names[order[-1]]} "
        f"least, {POINTS.show(each[order[-1]])}."
    )
    columns = [Column("Agenda"), Column("Points", POINTS), Column("Pays anything", SHARE)]
    table = Table.of("What each agenda pays", columns, [names, points, paid]).in_order(order)
    method = "What each agenda scored for the players who were dealt it, not what it cost them."
    summary = {"agendas": table.records("agenda", "points", "paid")}
    findings = [Finding(text, interval=share)]
    return Section("Secret agendas", findings, [], [table], method, summary=summary, watched=True)
