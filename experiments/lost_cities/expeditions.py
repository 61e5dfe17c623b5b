"""Expeditions and handshakes, as watched in ordinary games."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from reports.analysis.figures import FigureList
from reports.analysis.games import games_of
from reports.analysis.points import (
    at_point,
    claim_at,
    each_point,
    players_named,
    point_table,
    record_table,
    shown_labels,
)
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Chart, Column, Finding, NotableGame, Section
from reports.page.words import PLAIN, POINTS, SHARE, WHOLE, counted
from reports.statistics.estimates import Estimate, Floats, mean, rate
from reports.statistics.tally import Measures, Rows, once, tally

# The expeditions table, scanned once, and the figures that come from it.


FIGURES = FigureList()


@once
def expeditions_of(run: RunData) -> dict[str, Any]:
    """Fold sums by point and by handshakes played."""
    groups, bonus_lengths = 1 + max(run.rule("handshakes")), np.array(run.rule("bonus_length"))
    one_length = len(set(bonus_lengths)) == 1

    def measure(rows: Rows) -> Measures:
        score, handshakes = rows["score"], rows["handshakes_played"]
        bonus_length = bonus_lengths[0] if one_length else bonus_lengths.take(rows.points)
        kinds = rows.by(handshakes, groups).by(rows["cards"] >= bonus_length, 2)
        return kinds.profile(
            score,
            "scores",
            started=np.ones_like,
            score=np.positive,
            negative=lambda x: x < 0,
            lost=lambda x: np.minimum(x, 0),
        ) | {"worst": rows.highest(-score * (handshakes > 0))}

    sums = tally(run, "expeditions", ["handshakes_played", "cards", "score"], measure)
    either = {name: sums[name].sum(axis=2) for name in ("started", "score", "negative", "lost")}
    return sums | either | {"bonus": sums["started"][:, :, 1]}


def _all(run: RunData, name: str) -> Floats:
    return expeditions_of(run)[name].sum(axis=1)  # type: ignore[no-any-return]


def _for_each_hand(run: RunData, total: Floats) -> Estimate:
    return mean(total, games_of(run).scores) / run.rule("deals")


@FIGURES.add("Expeditions started", PLAIN, 0.1, main=True)
def expeditions_started(run: RunData) -> Estimate:
    """Expeditions that a player starts in a deal."""
    return _for_each_hand(run, _all(run, "started"))


@FIGURES.add("Handshakes played", PLAIN, 0.1, main=True)
def handshakes_played(run: RunData) -> Estimate:
    """Handshakes that a player plays in a deal."""
    started = expeditions_of(run)["started"]
    return _for_each_hand(run, (started * np.arange(started.shape[1])[:, None]).sum(axis=1))


@FIGURES.add("Bonus rate", SHARE, 0.01, main=True)
def bonus_rate(run: RunData) -> Estimate:
    """The share of expeditions that earn the length bonus."""
    return rate(_all(run, "bonus"), _all(run, "started"))


@FIGURES.add("Losing expeditions", SHARE, 0.02)
def negative_rate(run: RunData) -> Estimate:
    """The share of expeditions that score below 0."""
    return rate(_all(run, "negative"), _all(run, "started"))


@FIGURES.add("Expedition score", POINTS, 1.0)
def mean_expedition_score(run: RunData) -> Estimate:
    """A started expedition's score, on average."""
    return mean(_all(run, "score"), _all(run, "started"))


# Handshakes and expeditions, as watched in ordinary games.


HANDSHAKE_RISK = "Handshake risk"
_ENOUGH_EXPEDITIONS = 30
_COLUMNS = {
    "handshakes": Column("Handshakes"),
    "expeditions": Column("Expeditions"),
    "mean_score": Column("Mean score", POINTS),
    "negative": Column("Score below 0", SHARE),
    "bonus": Column("Earn the bonus", SHARE),
    "worst_5_percent": Column("Worst 5% end at or below", WHOLE),
    "best_5_percent": Column("Best 5% reach", WHOLE),
}


def handshake_section(run: RunData) -> Section:
    labels, worst = shown_labels(run), expeditions_of(run)["worst"]
    rows = [row for point in labels for row in _rows(run, point)]
    drawn = [_distribution(run, rows[0]["point"]), _negative_chart(run)] if rows else []
    findings = [_finding(run, point, rows, drawn[-1] if drawn else None) for point in labels]
    why = f"The worst handshake loss: an expedition that scored {WHOLE.number(-worst.value)}"
    return Section(
        HANDSHAKE_RISK,
        findings,
        drawn,
        [record_table(run, "Expeditions by handshakes played", _COLUMNS, rows)],
        "Every started expedition is grouped by the handshakes on it. Players choose when to play "
        "one, and good players choose good hands, so this does not measure what a handshake does. "
        f"The question handshake_risk does, by playing the same position both ways. "
        f"{players_named(run)}",
        watched=True,
        summary={"handshakes_watched": rows},
        games=[NotableGame(why, worst.point, worst.game_id)] if worst.value > 0 else [],
    )


def _rows(run: RunData, point: int) -> Iterator[dict[str, Any]]:
    sums = expeditions_of(run)
    for handshakes, started in enumerate(sums["started"][point]):
        if started.any():
            worst, best = sums["scores"][point, handshakes].quantile([0.05, 0.95])
            yield {
                "point": point,
                "handshakes": handshakes,
                "expeditions": int(started.sum()),
                "mean_score": mean(sums["score"][point, handshakes], started).interval(),
                "negative": rate(sums["negative"][point, handshakes], started).interval(),
                "bonus": rate(sums["bonus"][point, handshakes], started).interval(),
                "worst_5_percent": worst,
                "best_5_percent": best,
            }


def _ends(rows: list[dict[str, Any]], point: int) -> list[dict[str, Any]]:
    """The fewest and the most handshakes that were seen often enough to speak of."""
    own = [row for row in rows if row["point"] == point]
    common = [row for row in own if row["expeditions"] >= _ENOUGH_EXPEDITIONS]
    own = common if len(common) > 1 else own
    return [own[0], own[-1]] if len(own) > 1 else []


def _with(row: dict[str, Any]) -> str:
    return counted(row["handshakes"], "handshake") if row["handshakes"] else "no handshake"


def _finding(run: RunData, point: int, rows: list[dict[str, Any]], chart: Chart | None) -> Finding:
    where = at_point(run, point)
    if not (ends := _ends(rows, point)):
        played = any(row["handshakes"] for row in rows if row["point"] == point)
        what = "Too few expeditions were started" if played else "No handshake was played"
        return Finding(f"{what}{where}, so there is nothing to compare.")
    few, many = ends
    claim = f"Expeditions with {_with(many)} end below zero {_share(many)} of the time"
    text = f"{claim_at(run, point, claim)} With {_with(few)}, {_share(few)} do."
    if many["negative"].high < few["negative"].low:
        text += " Good hands make handshakes look safe."
    first = point == next(iter(shown_labels(run)))
    action = "To see what a handshake itself wins and loses, ask handshake_risk."
    action *= first and "handshake_risk" not in run.manifest.series
    command = action and run.command("--ask", "handshake_risk")
    return Finding(text, "", 70 * first, chart, many["negative"], action=action, command=command)


def _share(row: dict[str, Any]) -> str:
    return SHARE.number(row["negative"].value)


def _distribution(run: RunData, point: int) -> Chart:
    sums = expeditions_of(run)
    groups = range(sums["started"].shape[1])
    scores = {counted(n, "handshake"): sums["scores"][point, n] for n in groups}
    ends = _ends(list(_rows(run, point)), point)
    spans = (
        f"{WHOLE.number(row['worst_5_percent'])} to {WHOLE.number(row['best_5_percent'])} with "
        + _with(row)
        for row in ends
    )
    title = f"Nine expeditions in ten score {', and '.join(spans)}" if ends else "Expedition scores"
    note = f"Played{at_point(run, point)}." if at_point(run, point) else ""
    return charts.ranges(title, scores, "Expedition score", note)


def _negative_chart(run: RunData) -> Chart:
    sums, labels = expeditions_of(run), shown_labels(run)
    negative = rate(sums["negative"], sums["started"])
    return charts.share_bars(
        "How often an expedition ends below zero",
        [counted(n, "handshake") for n in range(negative.shape[1])],
        {label: negative[point] for point, label in labels.items()},
        "Expeditions that end below 0",
    )


def expedition_section(run: RunData) -> Section:
    started, handshakes, bonus = (figure.of(run) for figure in FIGURES[:3])
    findings = [
        Finding(f"Expeditions that a player starts in a deal: {each_point(run, started, PLAIN)}."),
        Finding(f"Handshakes that a player plays in a deal: {each_point(run, handshakes, PLAIN)}."),
        Finding(f"Expeditions that earn the length bonus: {each_point(run, bonus, SHARE)}."),
    ]
    table = point_table(run, "Expeditions", FIGURES)
    method = f"An expedition counts once it has a card, even a lone handshake. {players_named(run)}"
    return Section("Expeditions", findings, tables=[table], method=method, watched=True)
