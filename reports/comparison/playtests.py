"""What playtests say of a simulation: whether they fit it, and which players they are like."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy

from reports.comparison.placing import (
    FEWEST_SIMULATED,
    LEAD,
    LENGTH,
    SCORE,
    WON,
    Gap,
    Placed,
    Placing,
    Playtest,
    WinGap,
    line_ups,
    scores_of,
    setting_label,
    simulated_at,
)
from reports.data import RunData
from reports.manifest import Outcome
from reports.page import charts
from reports.page.parts import Cell, Chart, Column, Columns, Finding, Section, Shown, Table
from reports.page.words import PERCENT, POINTS, WHOLE, Unit, counted, listed
from reports.statistics.estimates import LEVEL, Interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from reports.statistics.tally import Histogram

_CLEARLY_CLOSER = 5  # in log likelihood; more than usual, since the measures go together
_MOST_ROWS_CHARTED = 8
_MOST_DOTS = 200  # in a row of a chart
_FIT_METHOD = (
    "Each playtest is placed among the simulated games with its player count and setting. Its "
    "length, its average score and its winner's lead each get a rank there, so the order of the "
    "scores does not matter. A measure differs if those ranks lean one way by more than luck "
    "explains (van der Waerden's test). Wins are counted, less any ties, and tested exactly. With "
    "nothing amiss, at most about one sheet in twenty is flagged.\n\n"
    "The games count as independent. One group that plays again and again is less evidence than "
    "so many different groups, and people who are learning a game play otherwise than they will."
)


@dataclass(frozen=True)
class Playtests:
    """A sheet of playtests beside one game's run."""

    run: RunData
    games: Sequence[Playtest]
    line_ups: Mapping[str, Sequence[int]]
    """For each line-up of simulated players, the point that is like each game."""

    @cached_property
    def placings(self) -> list[Placing]:
        """The closest to the people comes first."""
        found = [Placing.of(self.run, name, self.games, at) for name, at in self.line_ups.items()]
        return sorted(found, key=lambda each: -each.log_likelihood)

    @property
    def closest(self) -> Placing:
        return self.placings[0]

    @property
    def fewest_simulated(self) -> int:
        """The games at the least played of the points that are compared with."""
        played = self.run.games_played
        return min(played[point] for points in self.line_ups.values() for point in points)

    @cached_property
    def sections(self) -> list[Section]:
        points = self.line_ups[self.closest.label]
        found = [self._fit(), self._likeness(), minutes_section(self.run, self.games, points)]
        return [each for each in found if each]

    @property
    def summary(self) -> dict[str, Any]:
        gaps = [
            {"measure": g.measure, "gap": g.size, "differs": g.differs, "shows_from": g.shows_from}
            for g in self.closest.gaps
        ]
        places = [
            {"row": each.game.row, "point": each.point, "measure": gap.measure}
            | {"value": each.value, "place": each.among.place(each.value)}
            for gap in self._ranked
            for each in gap.placed
        ]
        return {
            "game": self.run.manifest.game.name,
            "games": len(self.games),
            "differs": self.closest.differs,
            "compared_with": self.closest.label,
            "most_alike": self.most_alike,
            "gaps": gaps,
            "places": places,
            "odd_rows": self.closest.odd_rows,
        }

    @property
    def _ranked(self) -> list[Gap]:
        """The measures in which a game has a place among the simulated ones."""
        return [gap for gap in self.closest.gaps if gap.measure != WON]

    def _name(self, measure: str) -> str:
        game = self.run.manifest.game
        return {
            WON: wins_name(game.outcome),
            LENGTH: game.length.capitalize(),
            SCORE: "Average score",
            LEAD: "Lead of the best score",
        }[measure]

    def _unit(self, measure: str) -> Unit:
        if measure == WON:
            return PERCENT
        return Unit(self.run.manifest.game.length) if measure == LENGTH else POINTS

    def _roughly(self, gap: Gap, size: float) -> str:
        return replace(self._unit(gap.measure), digits=int(size < 10)).show(size)

    def _fit(self) -> Section:
        gaps, outcome = self._ranked, self.run.manifest.game.outcome
        drawn = {gap.measure: self._chart(gap) for gap in self.closest.gaps}
        differing = sorted((gap for gap in gaps if gap.differs), key=lambda gap: -abs(gap.z))
        findings = [
            self._difference(gap, drawn[gap.measure], first=gap is differing[0])
            for gap in differing
        ]
        if gaps and not self.closest.differs:
            findings = [self._no_difference(drawn[gaps[0].measure])]
        wins = self.closest.gaps[0]
        if isinstance(wins, WinGap) and (wins.differs or outcome.cooperative or not gaps):
            findings.insert(0, wins_finding(wins, outcome, drawn[WON]))
        tables = [self._gap_table(), self._game_table()]
        title = "Your games among the simulated ones"
        return Section(title, [*findings, *self._odd()], [*drawn.values()], tables, _FIT_METHOD)

    def _difference(self, gap: Gap, chart: Chart, first: bool) -> Finding:
        more = gap.z > 0
        # One wild figure can swell or turn a mean, and not the ranks.
        agrees = (gap.size.value > 0) == more and not self._likely_slips
        size = f"about {self._roughly(gap, abs(gap.size.value))} " if agrees else ""
        claims = {
            LENGTH: f"they are {size}{'longer' if more else 'shorter'}",
            SCORE: f"people score {size}{'more' if more else 'less'}",
            LEAD: f"the best score's lead is {size}{'wider' if more else 'narrower'}",
        }
        text = f"Your games differ from the simulated ones: {claims[gap.measure]}."
        trust = (
            f"That is more than luck explains in {counted(len(gap.placed), 'game')}, but it may "
            "belong to this group of people."
        )
        if not first:
            text = claims[gap.measure].replace("they", "your games").capitalize() + "."
            action = "Look for one cause of both differences, such as a rule played otherwise."
            return Finding(text, "", 99, chart, gap.size, action=action)
        action = (
            "Check that the run has the rules and cards that you played. If it has, these "
            "simulated players are unlike your people, so rely less on the run's figures."
        )
        return Finding(text, "", 100, chart, gap.size, trust=trust, action=action)

    def _no_difference(self, chart: Chart) -> Finding:
        gaps, count = self._ranked, len({each.game.row for each in self.closest.placed})
        shows = "shows" if count == 1 else "show"
        text = f"Your {counted(count, 'game')} {shows} no clear difference from the simulated ones."
        hidden = [
            f"{self._roughly(gap, gap.shows_from)} in {what}"
            for gap in gaps
            if gap.shows_from and (what := {LENGTH: "length", SCORE: "score"}.get(gap.measure))
        ]
        trust = "That does not prove the simulation right."
        if hidden:
            trust += f" A gap of up to {' or '.join(hidden)} could go unnoticed."
        action = f"Keep recording: {4 * count:,} games would show gaps half as large."
        return Finding(text, "", 100, chart, trust=trust, action=action)

    @property
    def _likely_slips(self) -> list[int]:
        """If most games are odd, the gap has said so."""
        rows = self.closest.odd_rows
        return [] if self.closest.differs and 4 * len(rows) > len(self.games) else rows

    def _odd(self) -> Iterator[Finding]:
        """It comes first if a difference may rest on it."""
        if rows := self._likely_slips:
            which = f"Row {rows[0]} is" if len(rows) == 1 else f"Rows {listed(rows, 3)} are"
            action = "Look for a slip in the sheet, or a rule that was played otherwise."
            rank = 101 if self.closest.differs else 80
            yield Finding(f"{which} far from nearly every simulated game.", "", rank, action=action)

    def _chart(self, gap: Gap) -> Chart:
        if isinstance(gap, WinGap):
            return wins_chart(gap, self.run.manifest.game.outcome)
        by_point: dict[int, list[Placed]] = defaultdict(list)
        for each in sorted(gap.placed, key=lambda each: each.point):
            by_point[each.point].append(each)
        rows = {
            setting_label(self.run, point): (own[0].among.histogram, [each.value for each in own])
            for point, own in by_point.items()
        }
        usual = sum(each.is_usual for each in gap.placed)
        name = self._name(gap.measure)
        title = f"{name}: {usual:,} of your {len(gap.placed):,} in the usual range"
        if gap.differs:
            leaning = sum((each.among.place(each.value) - 0.5) * gap.z > 0 for each in gap.placed)
            side = "above" if gap.z > 0 else "below"
            title = f"{name}: {leaning:,} of your {len(gap.placed):,} {side} the simulated middle"
        return _among(title, rows, name)

    def _gap_table(self) -> Table:
        def row(gap: Gap) -> list[Cell]:
            unit = self._unit(gap.measure)
            bare = replace(unit, name="")
            return [
                self._name(gap.measure),
                len(gap.placed),
                Shown(float(np.mean([each.value for each in gap.placed])), bare),
                Shown(float(np.mean([each.among.mean for each in gap.placed])), bare),
                Shown(gap.size, unit.change),
                Shown(gap.shows_from, bare),
                "differs" if gap.differs else "no clear difference",
            ]

        means = [Column(name, POINTS) for name in ("Yours", "Simulated")]
        columns: Columns = ["Measure", "Games", *means, "Gap", Column("Shows from", POINTS)]
        note = "So many games find a gap as large as “Shows from” four times in five."
        rows = [row(gap) for gap in self.closest.gaps]
        return Table("On average", [*columns, "Verdict"], rows, note)

    def _game_table(self) -> Table:
        gaps = self._ranked
        by_row = [{each.game.row: each for each in gap.placed} for gap in gaps]

        def cells(placed: Placed | None) -> list[Cell]:
            return [placed.value, float(placed.among.place(placed.value))] if placed else [None] * 2

        rows: list[list[Cell]] = [
            [game.row, game.players, *(c for found in by_row for c in cells(found.get(game.row)))]
            for game in self.games
        ]
        columns: Columns = ["Row", "Players"]
        for name in (self._name(gap.measure) for gap in gaps):
            columns += [Column(name, POINTS), Column(f"{name}: place", PERCENT)]
        if any(game.won is not None for game in self.games):
            columns.append(self._name(WON))
            for row, game in zip(rows, self.games, strict=True):
                row.append(game.won)
        note = "A place is the share of simulated games that are lower: 50% is the middle."
        return Table("Game by game", columns, rows, note)

    @cached_property
    def _candidates(self) -> tuple[dict[str, float], Chart] | None:
        """The log likelihood of the playtests under each, and a chart of them."""
        return self._of_line_ups() if len(self.placings) > 1 else self._of_seats()

    @property
    def most_alike(self) -> list[str]:
        """The closest of the run's players, and then those that cannot be told from them."""
        fits = self._candidates[0] if self._candidates else {}
        lead = _CLEARLY_CLOSER if self.fewest_simulated >= FEWEST_SIMULATED else np.inf
        close = (name for name in fits if max(fits.values()) - fits[name] < lead)
        return sorted(close, key=lambda name: -fits[name])

    def _likeness(self) -> Section:
        title = "Which players your people resemble"
        if self._candidates is None:
            text = f"This run has only {self.closest.label}, so it cannot say who is most alike."
            action = "Repeat its sweep with --vary strategies=default,learned,random to find out."
            return Section(title, [Finding(text, rank=40, action=action)])
        (fits, chart), (first, *rivals) = self._candidates, self.most_alike
        _, *others = ranked = sorted(fits, key=lambda name: -fits[name])
        text = f"Of this run's players, your people are most like {first}."
        action = f"For questions about your table, go by the games of {first}."
        if rivals:
            text = (
                f"So far your people look most like {first}, but could as well be like {rivals[0]}."
            )
            action = "Record more games. Meanwhile, rely on what holds for both."
        elif self.closest.differs:
            action = "The run still differs from your games, so try it with other strategies."
        trust = "This goes by results alone. People may reach them by quite other moves."
        standings = ["closest", *("as close" if n in rivals else "further off" for n in others)]
        table = Table.of("From most alike to least", ["Players", "Standing"], [ranked, standings])
        method = (
            "Each candidate's simulated results are summed up as normal curves, and the closest "
            "is the one under which the playtests are likeliest. Another counts as close unless "
            "it makes them about 150 times less likely. Strategies that shared a table are told "
            "apart by their scores alone."
        )
        finding = Finding(text, rank=70, chart=chart, trust=trust, action=action)
        return Section(title, [finding], [chart], [table], method)

    def _of_line_ups(self) -> tuple[dict[str, float], Chart]:
        """The chart has the measure that tells them apart best, at the most played setting."""

        def spread(place: int) -> float:
            return float(np.ptp([each.gaps[place].z for each in self.placings]))

        place = max(range(len(self.closest.gaps)), key=spread)
        gap = self.closest.gaps[place]
        fits = {each.label: each.log_likelihood for each in self.placings}
        if isinstance(gap, WinGap):
            labels = ["Your games", *(_bare(each.label) for each in self.placings)]
            means = (np.mean([p.among.mean for p in e.gaps[place].placed]) for e in self.placings)
            shares = [gap.share, *(Interval(float(mean)) for mean in means)]
            return fits, charts.share_bars(self._name(WON), labels, shares, "Share of games won")
        ((point, _),) = Counter(each.point for each in gap.placed).most_common(1)
        own = [at for at, each in enumerate(gap.placed) if each.point == point]
        values = [gap.placed[at].value for at in own]
        rows = {
            _bare(each.label): (each.gaps[place].placed[own[0]].among.histogram, values)
            for each in self.placings
        }
        name = self._name(gap.measure)
        chart = _among(f"{name} with {setting_label(self.run, point)}", rows, name)
        return fits, chart

    def _of_seats(self) -> tuple[dict[str, float], Chart] | None:
        """Of the strategies that sat at every table of the only line-up."""
        scored = [each for gap in self.closest.gaps if gap.measure == SCORE for each in gap.placed]
        points = Counter(each.point for each in scored)
        tables = [self.run.cases()[point].strategies for point in points]
        names = [name for name in self.run.strategies if all(name in each for each in tables)]
        scores = {(at, name): scores_of(self.run, at, name) for at in points for name in names}
        if not scored or len(names) < 2 or not all(s.histogram.total for s in scores.values()):
            return None

        def fit(name: str) -> float:
            """The scores at one table go together, so they count as one observation."""
            return sum(
                scores[each.point, name].log_likelihood(score) / each.game.players
                for each in scored
                for score in each.game.scores
            )

        ((point, _),) = points.most_common(1)
        values = [score for each in scored if each.point == point for score in each.game.scores]
        rows = {name: (scores[point, name].histogram, values) for name in names}
        chart = _among(f"Scores with {setting_label(self.run, point)}", rows, "Score")
        return {f"the {name} player": fit(name) for name in names}, chart


def _bare(label: str) -> str:
    """A line-up without "the" and "players", for the edge of a chart."""
    return " ".join(word for word in label.split() if word not in ("the", "player", "players"))


def _among(title: str, rows: Mapping[str, tuple["Histogram", Sequence[float]]], axis: str) -> Chart:
    """The simulated range of each row, with a diamond for each of the people's values."""
    shown = dict(list(rows.items())[:_MOST_ROWS_CHARTED])
    ranges = charts.ranges(title, {label: each for label, (each, _) in shown.items()}, axis)
    simulated, people = charts.COLOURS[:2]

    def draw(axes: "Axes") -> None:
        ranges.draw(axes)
        for row, (_, values) in enumerate(shown.values()):
            dots = np.sort(values[:_MOST_DOTS])
            # Equal values are stacked, so that none hides another.
            level = np.arange(len(dots)) - np.searchsorted(dots, dots)
            at = row - 0.17 - level * min(0.07, 0.25 / max(1, level.max()))
            axes.plot(dots, at, "D", color=people, markersize=6, mec="white", mew=0.6)

    told = (
        f"{label}: {listed((f'{v:.4g}' for v in own), 12)}" for label, (_, own) in shown.items()
    )
    return replace(
        ranges,
        draw=draw,
        alt=f"{ranges.alt} Your games, {'; '.join(told)}.",
        height=ranges.height + 26 * len(shown),
        legend=[("Simulated", simulated), ("Your games", people)],
    )


_LEADING = 102  # above every other finding of the page


def _who(outcome: Outcome) -> str:
    if outcome.cooperative:
        return "Your people"
    return outcome.teams[0] if outcome.teams else "The first player"


def wins_name(outcome: Outcome) -> str:
    return "Games won" if outcome.cooperative else f"{_who(outcome)} wins"


def wins_chart(gap: WinGap, outcome: Outcome) -> Chart:
    title = f"{_who(outcome)} won {gap.wins:,} of {counted(len(gap.placed), 'game')}"
    shares = [gap.share, Interval(gap.expected)]
    return charts.dots(
        title,
        ["Your games", "Simulated"],
        shares,
        "Share of games won",
        PERCENT,
        bars=True,
        note="The line shows how far luck may have moved your share.",
    )


def wins_finding(gap: WinGap, outcome: Outcome, chart: Chart) -> Finding:
    """It opens the page of a co-operative game, whose first question is how hard it is."""
    simulated = f"the simulation's {PERCENT.show(gap.expected)}"
    rank = _LEADING if outcome.cooperative else 100
    if not gap.differs:
        text = f"{chart.title}, which is not clearly different from {simulated}."
        trust = f"A gap of up to {100 * gap.shows_from:.0f} percentage points could go unnoticed."
        action = f"Keep recording: {4 * len(gap.placed):,} games would show a gap half as large."
        return Finding(text, "", rank, chart, gap.size, trust=trust, action=action)
    text = f"{chart.title}, clearly {'more' if gap.z > 0 else 'fewer'} than {simulated}."
    trust = "That is more than luck explains, but it may belong to this group of people."
    action = "Check that the run has the rules that you played. If it has, go by your own games "
    action += "for how hard the game is." if outcome.cooperative else "for who has the advantage."
    return Finding(text, "", rank, chart, gap.size, trust=trust, action=action)


_TITLE = "Length in minutes"
_MOST_CHARTED = 12
_METHOD = (
    "The pace is the timed games' minutes over their length, for each player count. Simulated "
    "lengths are multiplied by it. A player count that was never timed takes the pace of all "
    "timed games, where a round takes longer in proportion to the players and a turn does not. "
    "Time for setting up and teaching is spread over the game, so leave it out of the sheet."
)


def pace(minutes: Sequence[float], lengths: Sequence[float]) -> Interval:
    """The ratio of the sums. One game gives it no interval."""
    count, value = len(minutes), sum(minutes) / sum(lengths)
    if count < 2:
        return Interval(value, count=count)
    spread = np.std(np.subtract(minutes, np.multiply(value, lengths)), ddof=1) / np.mean(lengths)
    reach = float(scipy.special.stdtrit(count - 1, (1 + LEVEL) / 2) * spread) / math.sqrt(count)
    return Interval(value, max(0.0, value - reach), value + reach, count)


def minutes_section(
    run: RunData, games: Sequence[Playtest], points: Sequence[int]
) -> Section | None:
    """`points` has the one that is like each game. Their line-up's other settings are told too."""
    name = run.manifest.game.length
    timed = [(game.players, game.minutes, game.length) for game in games if game.minutes]
    paced = [(players, minutes, length) for players, minutes, length in timed if length]
    if not timed:
        return None
    if not paced:
        text = (
            f"Your timed games took {np.mean([each[1] for each in timed]):.0f} minutes on average."
        )
        action = f"Record their {name} too, to have the simulated lengths in minutes."
        return Section(_TITLE, [Finding(text, rank=60, action=action)])

    def pace_with(players: int) -> Interval:
        own = [each for each in paced if each[0] == players]
        lengths = [n * (seats / players if name == "rounds" else 1) for seats, _, n in own or paced]
        found = pace([each[1] for each in own or paced], lengths)
        return found if own else Interval(found.value)  # a guess has no interval

    shown = next(each for each in line_ups(run).values() if points[0] in each)
    paces = {point: pace_with(len(run.cases()[point].strategies)) for point in shown}
    lengths = {point: simulated_at(run, point)[LENGTH] for point in shown}
    means = {point: paces[point].scaled(lengths[point].mean) for point in shown}
    timed_at = [at for at, game in zip(points, games, strict=True) if game.minutes and game.length]
    main = max(timed_at, key=timed_at.count)
    players, each = len(run.cases()[main].strategies), name.removesuffix("s")
    speed = paces[main].value
    takes = f"{speed:.1f} minutes" if speed >= 1 else f"{60 * speed:.0f} seconds"
    text = (
        f"With {players} players a {each} takes {takes}, so a simulated game would last about "
        f"{means[main].value:,.0f} minutes."
    )
    own = [game.minutes or 0 for at, game in zip(points, games, strict=True) if at == main]
    trust = (
        f"That pace is from {counted(paces[main].count, 'timed game')}. Your own took "
        f"{np.mean([each for each in own if each]):,.0f} minutes on average."
    )
    cut = max(1, round(lengths[main].mean / 5))
    action = (
        f"If that is too long, try rules that cut {counted(cut, each)}: that would save about "
        f"{counted(round(cut * speed), 'minute')}."
    )
    charted = sorted(shown, key=lambda point: point not in points)[:_MOST_CHARTED]
    chart = charts.dots(
        "An average simulated game, at your people's pace",
        [setting_label(run, point) for point in sorted(charted)],
        [means[point] for point in sorted(charted)],
        "Minutes",
        WHOLE,
        bars=True,
        note="A player count that you did not time is a guess from the others."
        if any(not paces[point].count for point in charted)
        else "",
    )
    rows: list[list[Cell]] = [
        [
            *(setting_label(run, point), paces[point].count, paces[point], means[point]),
            *(paces[point].value * end for end in lengths[point].usual),
        ]
        for point in shown
    ]
    minutes = (Column(each, WHOLE) for each in ("Average", "Short game", "Long game"))
    columns: Columns = ["Setting", "Games timed", Column(f"Minutes a {each}", Unit(digits=2))]
    note = (
        "At that pace, one game in twenty is shorter than the short, and one longer than the long."
    )
    table = Table("Minutes, setting by setting", [*columns, *minutes], rows, note)
    finding = Finding(text, "", 60, chart, means[main], trust=trust, action=action)
    summary = {"minutes": table.records("setting", "timed", "pace", "mean", "short", "long")}
    return Section(_TITLE, [finding], [chart], [table], _METHOD, summary=summary)
