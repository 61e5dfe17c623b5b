"""Election-timer length: as watched in ordinary games, and against the market deck's size.

`election_timer` has plain games, with the columns `players`, `field` (who plays), `change` and
`to`. The market deck takes about eight sizes, from the smallest that the rules allow to the whole
list, and the window is halved and doubled. `election_timer_market` counts each game's market draws
by cause, less any that were delayed: `clean_up`, `purchases`, `free_cards` and `effects`.
`summary.json` gains `election_timer`, `deck_sizes` and `market_draws`.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from experiments.cases import Case
from experiments.magic_city.figures import (
    ROUNDS_THAT_MATTER,
    length,
    mean_election_draw,
    mean_purchases,
    timers_of,
)
from experiments.questions.question import Context, Question
from reports.analysis.answers import Answers, needs_every_case
from reports.analysis.figures import Figure, stall_rate
from reports.analysis.games import games_of
from reports.analysis.points import (
    at_point,
    players_named,
    point_table,
    record_table,
    shown_labels,
    value_range,
    which_is_which,
)
from reports.data import RunData
from reports.manifest import REPEAT
from reports.page import charts
from reports.page.parts import Cell, Cells, Chart, Claim, Column, Columns, Finding, Section, Table
from reports.page.words import PERCENT, ROUNDS, SHARE, WHOLE, Unit, listed, spelt, with_players
from reports.sections.general import stalls, usual_lengths
from reports.statistics.estimates import Estimate, mean, overall, rate, stack
from reports.statistics.tally import Histogram, tally
from simulator.magic_city.settings import MagicCity
from simulator.magic_city.state import MAX_MARKET_DECK

# How long the Election takes to come, as watched in ordinary games.


TIMER = "Election-timer length"
_FEWEST_GAMES_GOING = 50
_BY_ROUND = {
    "round": Column("Round"),
    "share": Column("Games that end in it", SHARE),
    "chance_of_ending": Column("Chance, once reached", SHARE),
}


def no_purchase_rounds(rules: Mapping[str, Any]) -> Histogram:
    """If nobody takes a market card, one is drawn each round, and the Election's place decides."""
    dealt = rules["players"] * rules["draft_size"] + 3 * rules["market_row_size"]
    last = rules["market_deck_size"] - dealt + 1
    rounds = np.minimum(np.arange(last - rules["election_window"], last + 1), rules["max_rounds"])
    return Histogram(*np.unique(rounds, return_counts=True))


def no_purchase_mean(rules: Mapping[str, Any]) -> float:
    curve = no_purchase_rounds(rules)
    return float(np.average(curve.values, weights=curve.counts))


def watched_section(run: RunData) -> Section:
    games, labels = games_of(run), shown_labels(run)
    rounds = games.length
    slowest = np.array([no_purchase_mean(run.rules(point)) for point in range(len(run.cases()))])
    unhurried = value_range(run, Estimate.exact(slowest), ROUNDS)
    title = "How long games last"
    series = {label: games.sums["lengths"][point] for point, label in labels.items()}
    exact = {label: no_purchase_rounds(run.rules(point)) for point, label in labels.items()}
    note = "Dashed: the exact curve if nobody takes a market card or moves the market."
    chart = charts.histogram(title, series, "Rounds", exact=exact, note=note)
    text = (
        f"Games last {value_range(run, rounds, ROUNDS)} on average."
        f"{which_is_which(run, rounds, ROUNDS)} If nobody took a market card, they would last "
        f"{unhurried}."
    )
    columns: list[Figure | tuple[Column, Cells]] = [
        (Column("Mean rounds", ROUNDS), rounds),
        (Column("Spread", ROUNDS), games.length_spread),
        (Column("Rounds with no purchases", ROUNDS), slowest),
        *(mean_election_draw, mean_purchases, replace(stall_rate, title="Stalled")),
    ]
    rows, asked = _round_rows(run), "election_timer" in run.manifest.series
    action = "" if asked else "To find the deck size for a wanted length, ask election_timer."
    command = action and run.command("--ask", "election_timer")
    return Section(
        TIMER,
        [
            Finding(text, rank=70, chart=chart, action=action, command=command),
            usual_lengths(run),
            *stalls(run),
        ],
        [chart, *_ending_chart(run)],
        [
            point_table(run, "Rounds", columns),
            record_table(run, "When the game ends", _BY_ROUND, rows),
        ],
        "The Election is one of the last cards of the market deck, each place equally likely. The "
        "market draws one card a round, which gives the exact no-purchase curve; each card taken "
        "draws one more. The chance of ending is the share of the games that reach a round which "
        f"end in it, shown while at least {_FEWEST_GAMES_GOING} do. A stalled game counts at the "
        f"round where it was stopped, and never as ending. {players_named(run)}",
        watched=True,
        summary={"timer_by_round": rows},
    )


def _ending(run: RunData) -> Estimate:
    """By shown point and round, the chance that a game which has got there ends."""
    sums = timers_of(run)
    going = sums["reached"][:, ::-1].cumsum(axis=1)[:, ::-1]
    return rate(sums["ended"], going).where(going.sum(axis=-1) >= _FEWEST_GAMES_GOING)


def _ending_chart(run: RunData) -> list[Chart]:
    ending, labels = _ending(run), shown_labels(run)
    rounds = np.flatnonzero((ending.value > 0).any(axis=0))
    if len(rounds) < 2:
        return []
    rounds = np.arange(rounds[0], rounds[-1] + 1)
    likely = [
        f"round {np.argmax(chances >= 0.1)}{at_point(run, point)}"
        for point, chances in zip(labels, ending.value, strict=True)
        if (chances >= 0.1).any()
    ]
    title = "The chance that a round is the last "
    title += f"passes 10% in {listed(likely)}" if likely else "stays below 10%"
    series = {label: ending[place, rounds] for place, label in enumerate(labels.values())}
    return [charts.lines(title, rounds, series, "Round", "Chance of ending, once reached", SHARE)]


def _round_rows(run: RunData) -> list[dict[str, Any]]:
    ended, rows, ending = timers_of(run)["ended"], [], _ending(run)
    for place, point in enumerate(shown_labels(run)):
        rounds = np.flatnonzero(ended[place].any(axis=-1))
        shares = rate(ended[place, rounds], games_of(run).count[point]).intervals()
        chances = ending[place, rounds].intervals()
        rows += [
            {"point": point, "round": int(number), "share": share, "chance_of_ending": chance}
            for number, share, chance in zip(rounds, shares, chances, strict=True)
        ]
    return rows


# Election-timer length: rounds against the market deck's size, and what moves the market.


CAUSES = {
    "clean_up": "clean-up",
    "purchases": "purchases",
    "free_cards": "free cards",
    "effects": "card effects",
}
_MOST_LENGTHS = 30


@dataclass(frozen=True)
class Lengths:
    """Of one player count, from the smallest deck tried to the largest."""

    players: int
    cases: list[int]
    sizes: list[int]
    rounds: Estimate
    today: int

    @property
    def now(self) -> Estimate:
        return self.rounds[self.today]

    def size_for(self, rounds: float) -> int | None:
        """Between the two sizes tried that it lies between."""
        rising = np.maximum.accumulate(self.rounds.value)
        if not rising[0] - ROUNDS_THAT_MATTER / 2 <= rounds <= rising[-1] + ROUNDS_THAT_MATTER / 2:
            return None
        return round(float(np.interp(rounds, rising, self.sizes)))


def _field(answers: Answers) -> str:
    """Version 1.0 played several fields, of which `default` had the most sizes."""
    fields = answers.distinct("field")
    return "default" if "default" in fields else str(fields[0])


def lengths_of(answers: Answers) -> Iterator[Lengths]:
    sizes, field, rounds = answers.rule("market_deck_size"), _field(answers), answers.shown(length)
    for today in answers.where(field=field, change="none"):
        players = answers.values[today]["players"]
        others = answers.where(players=players, field=field, change="market_deck_size")
        cases = sorted([today, *others], key=sizes.__getitem__)
        tried = [sizes[case] for case in cases]
        yield Lengths(players, cases, tried, rounds[cases], cases.index(today))


@needs_every_case
def timer_section(answers: Answers) -> Section:
    found = [*lengths_of(answers)]
    chart, sizes, table = _chart(found), _size_rows(found), _table(answers)
    drawn, tables = [chart], [_size_table(found, sizes)]
    findings = [replace(_headline(answers, found, chart), look_up=tables[:1])]
    keys = ("players", "field", "change", "rounds", "percentile_5", "percentile_95")
    summary = {
        "election_timer": table.records(*keys, "no_purchases", "stalled"),
        "deck_sizes": sizes,
    }
    if answers.tables.columns("market"):
        finding, by_cause, causes = _causes(answers, found)
        findings, drawn, tables = [*findings, finding], [chart, by_cause], [*tables, causes]
        summary["market_draws"] = causes.records("players", *CAUSES)
    method = (
        "The same deals are played with market decks of several sizes. The size for a wanted "
        "length is read off between the two nearest ones that were tried. Each card that leaves "
        "the market draws another and brings the Election nearer; a card that an effect puts back "
        f"counts against the effects. {answers.account}"
    )
    findings += [finding for each in found for finding in _window(answers, each)]
    return Section(
        TIMER,
        findings,
        drawn,
        [*tables, table],
        method,
        summary=summary,
        commands=[*_example(answers, found)],
    )


def _headline(answers: Answers, found: list[Lengths], chart: Chart) -> Finding:
    """The designer has named no length, so none is advised."""
    first, *others = found
    claims = [
        Claim(f"rounds with {e.players} players", "", e.now.interval(), ROUNDS) for e in found
    ]
    rounds = [ROUNDS.show(float(first.now.value)), *(f"{e.now.value:.1f}" for e in others)]
    text = f"Games last {with_players(rounds, [each.players for each in found])}."
    weaker = answers.beside(ELECTION_TIMER.name + REPEAT + "players")
    if REPEAT not in answers.name and weaker.complete and weaker.lineup()[0] == "default":
        theirs = float(next(lengths_of(weaker)).now.value)
        if abs(theirs - first.now.value) >= ROUNDS_THAT_MATTER:
            text += (
                f" That is between strong players: {spelt(first.players)} weaker ones take "
                f"{ROUNDS.show(theirs)}."
            )
    text += f" Today's market deck has {listed(each.sizes[each.today] for each in found)} cards."
    action = (
        "If that suits you, leave it. For another length, look up its market deck in the table."
    )
    return Finding(text, "", 91, chart, first.now.interval(), claims, action=action)


def _example(answers: Answers, found: list[Lengths]) -> Iterator[tuple[str, str]]:
    """How to try a row of the table."""
    first = found[0]
    rounds = math.floor(first.now.value) + 2
    if size := first.size_for(rounds):
        rules = f"players={first.players}", f"market_deck_size={size}"
        command = answers.run.command("--set", rules[0], "--set", rules[1], "--ask", "none")
        if command and answers.source_of(first.cases[first.today])[0] is answers.run:
            yield f"To try a row, such as {rounds} rounds with {first.players} players", command


def _chart(found: list[Lengths]) -> Chart:
    first = found[0]
    slope = np.polyfit(first.sizes, first.rounds.value, 1)[0] if first.sizes[1:] else 0
    title = (
        f"With {first.players} players, every {1 / slope:.1f} cards add a round"
        if slope > 0.01
        else "Rounds by the size of the market deck"
    )
    return charts.curves(
        title,
        {f"{e.players} players": [*zip(e.sizes, e.rounds.intervals(), strict=True)] for e in found},
        "Cards in the market deck",
        "Rounds in a game",
        ROUNDS,
        ringed=[(each.sizes[each.today], float(each.now.value)) for each in found],
        note="A ring marks today's size.",
    )


def _size_rows(found: list[Lengths]) -> list[dict[str, Any]]:
    least = math.floor(min(each.rounds.value.min() for each in found))
    most = math.ceil(max(each.rounds.value.max() for each in found))
    return [
        {"rounds": rounds, "players": each.players, "market_deck_size": size}
        for rounds in range(least, most + 1, 1 + (most - least) // _MOST_LENGTHS)
        for each in found
        if (size := each.size_for(rounds))
    ]


def _size_table(found: list[Lengths], rows: list[dict[str, Any]]) -> Table:
    sizes = {(row["rounds"], row["players"]): row["market_deck_size"] for row in rows}
    cells: list[list[Cell]] = [
        [rounds, *(sizes.get((rounds, each.players)) for each in found)]
        for rounds in dict.fromkeys(row["rounds"] for row in rows)
    ]
    columns = (f"{each.players} players (today {each.sizes[each.today]})" for each in found)
    note = (
        "A dash: no deck that the rules and the card list allow. A size outside 60 to 100 departs "
        "from the designer's notes."
    )
    return Table("The market deck for a wanted length", ["Rounds", *columns], cells, note)


def market_draws(answers: Answers) -> Estimate:
    """In a game, by case and cause."""
    sums = tally(answers, "market", [*CAUSES], lambda rows: {n: rows.sums(rows[n]) for n in CAUSES})
    return stack([mean(sums[name], answers.games.count) for name in CAUSES])


def _causes(answers: Answers, found: list[Lengths]) -> tuple[Finding, Chart, Table]:
    cases, words = [each.cases[each.today] for each in found], [*CAUSES.values()]
    draws = market_draws(answers)[cases]
    shares = (draws[0] / draws[0].sum()).intervals()
    most = 1 + int(draws.value[0, 1:].argmax())
    title = f"Beside clean-up, {words[most]} move the market most"
    names = [f"{each.players} players" for each in found]
    chart = charts.stacked(title, names, words, draws.value, "Market cards drawn in a game")
    told = listed(
        f"{word} {PERCENT.number(s.value)}" for word, s in zip(words, shares, strict=True)
    )
    claims = [
        Claim("the main cause beside clean-up", words[most]),
        *(Claim(f"draws caused by {w}", "", s, SHARE) for w, s in zip(words, shares, strict=True)),
    ]
    text = f"{title}. With {found[0].players} players the shares of its draws are: {told}."
    columns: Columns = ["Players", *(Column(word.capitalize(), Unit()) for word in words)]
    cells: list[Cells] = [[each.players for each in found]]
    cells += [draws[:, place] for place in range(len(words))]
    table = Table.of("Market cards drawn in a game, by cause", columns, cells)
    return Finding(text, "", 0, chart, claims=claims), chart, table


def _window(answers: Answers, lengths: Lengths) -> Iterator[Finding]:
    today, games = lengths.cases[lengths.today], answers.games
    cases = answers.where(field=_field(answers), change="election_window", players=lengths.players)
    for case in cases[-1:]:
        longer, spread = (
            (e[case] - e[today]).interval() for e in (games.length, games.length_spread)
        )
        text = (
            f"Shuffling the Election into the last {answers.values[case]['to']} cards, in place of "
            "today's "
            f"{answers.rules(today)['election_window']}, changes the length by "
            f"{ROUNDS.change.show(longer)} with {lengths.players} players, and its standard "
            f"deviation by {ROUNDS.change.show(spread)}."
        )
        claim = Claim("the change from that window", "", longer, ROUNDS.change)
        yield Finding(text, overall([longer, spread], ROUNDS_THAT_MATTER), 0, None, longer, [claim])


def _table(answers: Answers) -> Table:
    cases = range(len(answers.values))
    lengths = (games_of(run).sums["lengths"][at] for run, at in map(answers.source_of, cases))
    ends = np.array([each.quantile([0.05, 0.95]) for each in lengths])
    changed = [f"{has['change']} = {has['to']}" if "to" in has else "" for has in answers.values]
    columns: dict[Column | str, Cells] = {
        "Players": answers.column("players"),
        "Played by": answers.column("field"),
        "Rule changed": changed,
        Column("Mean rounds", ROUNDS): answers.shown(length),
        Column("Short game (5%)", WHOLE): ends[:, 0],
        Column("Long game (95%)", WHOLE): ends[:, 1],
        Column("Rounds with no purchases", ROUNDS): [
            no_purchase_mean(answers.rules(c)) for c in cases
        ],
        "Stalled": answers.stalled,
    }
    return Table.of("Rounds to the Election", columns, columns.values())


DECK_STEP = 10


def timer_cases(context: Context) -> Iterator[Case]:
    """Today's deck, then others from the smallest that the rules allow to the whole list."""
    field = " and ".join(dict.fromkeys(context.base.strategies))
    for base, settings in context.by_player_count():
        players, deck, window = settings.players, settings.deck_size, settings.election_window
        yield base.labelled(players=players, field=field, change="none")
        levers = [("market_deck_size", size) for size in _deck_sizes(settings) if size != deck]
        if players == context.settings.players:
            levers += [("election_window", size) for size in (window // 2 or 5, 2 * window or 10)]
        for name, value in levers:
            changed = base.with_rules(**{name: value})
            yield changed.labelled(players=players, field=field, change=name, to=value)


def _every_size(context: Context) -> Iterator[Case]:
    """For `learned` to practise on, so that it is ready for any size that the report names."""
    yield from timer_cases(context)
    for base, settings in () if context.repeat else context.by_player_count():
        yield from (base.with_rules(market_deck_size=size) for size in allowed_sizes(settings))


def allowed_sizes(settings: MagicCity) -> range:
    deck = settings.deck_size
    least = deck - settings.cards_after_set_up + settings.election_window
    most = min(sum(card.copies for card in settings.designs), MAX_MARKET_DECK, 2 * deck)
    return range(least, most + 1)


def _deck_sizes(settings: MagicCity) -> list[int]:
    deck, sizes = settings.deck_size, allowed_sizes(settings)
    least, most = sizes[0], sizes[-1]
    step = DECK_STEP * max(1, round((most - least) / (8 * DECK_STEP)))
    between = [size for size in range(deck % step, most, step) if size > least + step // 3]
    return sorted({least, *between, most})


ELECTION_TIMER = Question(
    "election_timer",
    "How many rounds a game lasts at each size of market deck, and what moves the market.",
    timer_cases,
    games=1_000,
    details=("market",),
    brings=("hurrying",),
    adapted=True,
    practice=_every_size,
    practice_share=0.15,
    sections=[timer_section],
)
