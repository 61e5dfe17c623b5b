"""The suggested challenge list, market decks and score track, and their trial together.

`challenge_lists` plays the printed points and lists that go a `step` of the way to the fair ones,
at each player count. The boldest is kept that leaves no source with most of the points, and does
not double the length. `suggested_challenges` plays the `printed` and that `suggested` list (column
`challenge_list`) on fresh deals, with market decks that keep today's length.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from experiments.cases import Case
from experiments.files.lists import Listed
from experiments.files.sheets import write_list
from experiments.magic_city import figures, scores
from experiments.magic_city.challenges import CHALLENGE_VALUES
from experiments.magic_city.demand import ABOUT_RIGHT, FairPrices, fair_prices
from experiments.magic_city.figures import (
    challenge_share,
    class_words,
    classes_of,
    completions_per_offer,
    length,
    offers_of,
    source_shares,
)
from experiments.magic_city.timer import allowed_sizes
from experiments.questions.question import Context, Question
from reports.analysis.answers import Answers, answers_to, needs_every_case
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Cells, Chart, Claim, Column, Finding, Section, Table
from reports.page.words import PERCENT, ROUNDS, SHARE, listed, spelt, with_players
from reports.statistics.estimates import Estimate, Floats, Interval, rate
from simulator.magic_city.settings import MagicCity

SUGGESTED_FILE = "suggested-challenges.csv"
STEPS = (1.0, 0.6, 0.3)  # of the way from the printed points to the fair ones
_MOST_OF_THE_POINTS, _TOO_LONG = 0.5, 2.0
_ROOM = 0.02  # below half of the points, so that the trial on other deals passes too
_NOTICED = 0.75  # rounds; a smaller change of length gets no other market deck
_NEAR_ENOUGH = 1 / 3  # of the wanted share, to either side


def is_kept(prices: FairPrices) -> Floats:
    """By class: the games give no reason to change its printed points."""
    classes = prices.classes
    low, high = classes.found.limits()
    is_right = np.array(classes.verdicts) == ABOUT_RIGHT
    return np.asarray(is_right & (low <= classes.printed) & (classes.printed <= high))


def points_at(prices: FairPrices, step: float = 1.0) -> list[int]:
    """Whole numbers, kept within bands so that no harder class ever pays less."""
    challenges, demand = prices.challenges, prices.demand
    printed = np.maximum(1, challenges.printed)
    fair = np.where(np.isnan(challenges.found.value), printed, challenges.found.value)
    fair = np.where(is_kept(prices) @ demand.members, printed, fair)
    for place in np.flatnonzero(prices.classes.is_beyond):
        # No price will do, so it stays a rare feat, and only keeps its lead over the class below.
        rise = (demand.by_class(fair) / demand.by_class(printed))[place - 1] if place else 1
        fair[demand.members[place]] = printed[demand.members[place]] * max(1, rise)
    points = printed * (fair / printed) ** step
    levels = np.maximum.accumulate(np.maximum(1, demand.by_class(points)))
    edges = [1, *(round(np.sqrt(low * high)) for low, high in pairwise(levels)), np.inf]
    for members, (low, high) in zip(demand.members, pairwise(edges), strict=True):
        points[members] = _rounded(points[members].clip(low, high))
    return [int(each) for each in points]


def _rounded(points: Floats) -> Floats:
    """So that their sum stays. At prices near 2, rounding all one way would change demand much."""
    whole = np.floor(points)
    whole[np.argsort(whole - points, kind="stable")[: round((points - whole).sum())]] += 1
    return whole


def fault_of(run: RunData, cases: Sequence[int], today: Floats, room: float = 0) -> str:
    """Why the rules of these cases must not be recommended; empty if they may."""
    shares, rounds = source_shares(run).value[list(cases)], length(run).value[list(cases)]
    if np.nan_to_num(shares).max() > _MOST_OF_THE_POINTS - room:
        source = [*figures.SOURCES.values()][int(np.nanargmax(shares.max(axis=0)))]
        return f"{source.lower()} would give {PERCENT.number(np.nanmax(shares))} of all points"
    return "games would last twice as long" if (rounds >= _TOO_LONG * today).any() else ""


def step_of(answers: Answers) -> float:
    """The boldest that is sound. If none is, the trial shows what is wrong with the fair prices."""
    lists = answers_to(answers.run, LISTS.name)
    for step in STEPS if lists.complete else ():
        today = lists.games.length.value[lists.where(step=0)]
        if not fault_of(lists, lists.where(step=step), today, _ROOM):
            return step
    return STEPS[0]


def suggested_points(answers: Answers) -> list[int]:
    """From the answers to `challenge_values`. Once a list has been tried, it is that one."""
    prices, trial = fair_prices(answers), answers_to(answers.run, TRIAL.name)
    if not trial.complete:
        return points_at(prices, step_of(answers))
    tried = {row["letters"]: row["points"] for row in trial.rules(1)["challenges"]}
    return [tried[letters] for letters in prices.challenges.names]


def reasons(answers: Answers) -> list[str]:
    """By challenge, why its suggested points are not simply its fair price, rounded."""
    prices = fair_prices(answers)
    fair, is_rare = prices.challenges.fair.value, prices.classes.is_beyond @ prices.demand.members
    members = prices.demand.members
    stays, is_alone = is_kept(prices) @ members, members.sum(axis=1) @ members == 1

    def reason(place: int, whole: int, suggested: int) -> str:
        if is_rare[place] or np.isnan(fair[place]):
            return "left as a rare feat" if is_rare[place] else "no fair price was found"
        if abs(suggested - fair[place]) <= 0.5:
            return ""
        if stays[place] and suggested == prices.challenges.printed[place]:
            return "its class is about right as printed"
        if abs(suggested - fair[place]) < 1 and not is_alone[place]:
            return "rounded to keep its class's average"
        if suggested != whole:
            return "the fair price would unbalance the game"
        return "kept in order of difficulty"

    pairs = zip(points_at(prices), suggested_points(answers), strict=True)
    return [reason(place, *each) for place, each in enumerate(pairs)]


def _tried(trial: Answers) -> list[int]:
    """The cases with the suggested list. The first has the players that it was priced for."""
    return trial.where(challenge_list="suggested")


def _by_players(trial: Answers) -> list[int]:
    return sorted(_tried(trial), key=lambda case: len(trial.lineup(case)))


def _fault(trial: Answers) -> str:
    """Today's length is known here only for the first; the others' decks are sized to keep it."""
    today = np.full(len(_tried(trial)), np.inf)
    today[0] = trial.games.length.value[0]
    return fault_of(trial, _tried(trial), today)


def advice(answers: Answers) -> tuple[str, str]:
    """What to try, and its command, from the answers to `challenge_values`."""
    prices = fair_prices(answers)
    if suggested_points(answers) == prices.challenges.printed.tolist():
        return "Keep the printed points.", ""
    if not (trial := answers.beside(TRIAL.name)).complete:
        return "Try the points in the table of what each challenge should pay.", ""
    if fault := _fault(trial):
        return f"No list is recommended: with fair prices, {fault}. Change the cards first.", ""
    classes, points = prices.classes, np.array(suggested_points(answers))
    levels, words = prices.demand.by_class(points), np.array([*map(class_words, classes.names)])
    is_same = prices.demand.members @ (points != prices.challenges.printed) == 0
    changed = np.flatnonzero(~classes.is_beyond & ~is_same)
    ends = dict.fromkeys((*changed[:1], *changed[-1:]))
    told = " up to ".join(f"{round(levels[n], 1):g} for {words[n]}" for n in ends)
    text = "Try the suggested list" + (f", which pays about {told}." if told else ".")
    if len(changed) == 1 and is_same.sum() == len(words) - 1:
        text += " The others stay as printed."
    elif kept := [*words[is_same & ~classes.is_beyond]]:
        text += f" It leaves {listed(kept)} as printed."
    if rare := [*words[classes.is_beyond]]:
        text += f" It leaves {listed(rare)} as rare feats."
    if decks := _other_decks(trial):
        sizes = with_players([*map(str, decks.values())], [*decks])
        text += f" To keep the length, use a market deck of {sizes}."
    if track := _longer_track(trial):
        text += f" Use a score track of {track}."
    return text, _command(trial)


def _other_decks(trial: Answers) -> dict[int, int]:
    """By player count; none if all stay as they are."""
    cases = _by_players(trial)
    if not any(trial.values[case].get("resized") for case in cases):
        return {}
    return {len(trial.lineup(case)): trial.rules(case)["market_deck_size"] for case in cases}


def _longer_track(trial: Answers) -> int | None:
    track = scores.track_for(trial)
    return track if track > trial.rules()["score_track"] else None


def _command(trial: Answers) -> str:
    rules = [f"challenges=./{SUGGESTED_FILE}"]
    if any(trial.run.rule("challenge_points")):  # They would override the list.
        rules.append("challenge_points={}")
    rules += [f"market_deck_size.{count}={size}" for count, size in _other_decks(trial).items()]
    if track := _longer_track(trial):
        rules.append(f"score_track={track}")
    return trial.run.command(*(word for rule in rules for word in ("--set", rule)), "--ask", "none")


def _by_class(run: RunData, point: int) -> Estimate:
    sums, members, place = offers_of(run), classes_of(run)[1], run.shown_points.index(point)
    return rate(members @ sums["completed"][place], members @ sums["offers"][place])


@needs_every_case
def section(answers: Answers) -> Section:
    classes = classes_of(answers)[0]
    before, after = _by_class(*answers.source_of(0)), _by_class(answers, 1)
    before = before if before.shape == after.shape else _by_class(answers, 0)
    in_all, share = (
        answers.shown(each.of)[:2] for each in (completions_per_offer, challenge_share)
    )
    wanted = answers_to(answers.run, "challenge_values").values[0].get("completion_share")
    chart = charts.share_bars(
        "Offers completed, with the printed points and with the suggested list",
        [*map(class_words, classes)],
        {"printed points": before, "suggested list": after},
        "Offers completed",
        band=wanted and (wanted * (1 - _NEAR_ENOUGH), wanted * (1 + _NEAR_ENOUGH)),
        note="The grey band is near the share that fair prices aim for." if wanted else "",
    )
    method = (
        "The suggested list has the fair prices in whole numbers, moved where needed so that a "
        "harder class never pays less. If those would leave one source with most of the points, it "
        "goes only part of the way. It is tried on deals that had no part in setting it, together "
        "with any other market deck, by players who trained on many lists and decks. "
        + answers.account
    )
    keys = ("challenge_list", "completions_per_offer", "challenge_share")
    summary = Table.of("", keys, [answers.column(keys[0])[:2], in_all, share]).records(*keys)
    trial, table = Table.of("", keys, [classes, before, after]), _game_table(answers)
    findings = [_trial(answers, wanted, chart)] if wanted else []
    return Section(
        CHALLENGE_VALUES,
        [*findings, *_the_game_then(answers)],
        [chart],
        [table],
        method,
        summary={
            "suggested_challenges": summary,
            "suggested_completions": trial.records("class", "printed", "suggested"),
            "suggested_game": table.records(
                "players", "market_deck_size", "rounds", "challenge_share", "largest_source"
            ),
        },
        files={SUGGESTED_FILE: write_list(MagicCity(**answers.rules(1)).challenges)},
    )


def _game_table(trial: Answers) -> Table:
    cases = _by_players(trial)
    columns: dict[Column | str, Cells] = {
        "Players": [len(trial.lineup(case)) for case in cases],
        "Market deck": [trial.rules(case)["market_deck_size"] for case in cases],
        Column("Rounds", ROUNDS): trial.games.length[cases],
        Column("Points from challenges", SHARE): challenge_share.of(trial)[cases],
        Column("Points from the largest source", SHARE): source_shares(trial).largest()[cases],
    }
    return Table.of("The game with the suggested changes", columns, columns.values())


def _the_game_then(trial: Answers) -> Iterator[Finding]:
    share, rounds = trial.shown(challenge_share.of).intervals(), trial.shown(length).intervals()
    if share[0].known and share[1].known:
        shares = source_shares(trial).value[1]
        largest = [*figures.SOURCES.values()][int(shares.argmax())].lower()
        text = (
            f"With the suggested changes and {len(trial.lineup())} players, games last "
            f"{ROUNDS.show(rounds[1].value)}, where today's last {ROUNDS.number(rounds[0].value)}. "
            f"Challenges give {SHARE.number(share[1].value)} of all points, in place of "
            f"{SHARE.number(share[0].value)}. The largest source is {largest}."
        )
        answer = "unsound" if _fault(trial) else "sound"
        claims = [
            Claim("the challenges' share of points, with that list", answer, share[1], SHARE),
            Claim("rounds, with that list", "", rounds[1], ROUNDS),
        ]
        yield Finding(text, interval=share[1], claims=claims)


def _trial(trial: Answers, wanted: float, chart: Chart) -> Finding:
    classes, done = classes_of(trial)[0], _by_class(trial, 1).intervals()

    def span(case: int) -> str:
        shares = [each.value for each in _by_class(trial, case).intervals() if each.known] or [0]
        return f"{PERCENT.number(min(shares))} to {PERCENT.number(max(shares))}"

    def judged(share: Interval) -> str:
        if abs(share.value - wanted) <= _NEAR_ENOUGH * wanted:
            return "near the aim"
        return "too often" if share.value > wanted else "too seldom" if share.known else ""

    claims = [
        Claim(f"{class_words(name)} completed", judged(share), share, SHARE)
        for name, share in zip(classes, done, strict=True)
    ]
    off = [
        f"{class_words(name)} {claim.answer}"
        for name, claim in zip(classes, claims, strict=True)
        if claim.answer.startswith("too")
    ]
    text = (
        f"The suggested list was tried on fresh deals. With {spelt(len(trial.lineup()))} players, "
        f"each class was completed in {span(1)} of its offers"
        + (f", which misses the aim: {listed(off)}." if off else ".")
    )
    if others := {len(trial.lineup(case)): span(case) for case in _tried(trial)[1:]}:
        spans = with_players([*others.values()], [*others])
        text += f" One list cannot suit every player count: it is {spans}."
    return Finding(text, chart=chart, claims=claims)


# The cases. Second opinions try the same list, since it is the one on offer.


def _priced(context: Context) -> Answers | None:
    found = answers_to(context.earlier, "challenge_values") if context.earlier else None
    has_prices = (
        found and found.complete and np.isfinite(fair_prices(found).classes.found.value).any()
    )
    return found if has_prices and context.settings.open_challenges else None


def _tables(context: Context) -> list[tuple[Case, MagicCity]]:
    """The experiment's own player count comes first."""
    own = context.settings.players
    return sorted(context.by_player_count(), key=lambda table: table[1].players != own)


def _by_letters(answers: Answers, step: float) -> dict[str, int]:
    prices = fair_prices(answers)
    return dict(zip(prices.challenges.names, points_at(prices, step), strict=True))


def list_cases(context: Context) -> Iterator[Case]:
    if answers := _priced(context):
        lists = {step: _by_letters(answers, step) for step in STEPS}
        for base, settings in _tables(context):
            yield base.labelled(players=settings.players, step=0.0)
            for step, points in lists.items():
                case = base.with_rules(challenge_points=points)
                yield case.labelled(players=settings.players, step=step)


def trial_cases(context: Context) -> Iterator[Case]:
    if not (answers := _priced(context)):
        return
    points, cards = _by_letters(answers, step_of(answers)), context.settings.challenges
    rows = tuple(card.model_copy(update={"points": points[card.letters]}) for card in cards)
    yield context.base.labelled(challenge_list="printed", resized=False)
    for base, settings in _tables(context):
        size = _deck_for_todays_length(answers, settings)
        case = base.with_rules(challenges=Listed("suggested", rows), challenge_points={})
        case = case.with_rules(market_deck_size=size)
        yield case.labelled(challenge_list="suggested", resized=size != settings.deck_size)


def _deck_for_todays_length(answers: Answers, settings: MagicCity) -> int:
    """The rounds go by the cards that must be drawn before the Election."""
    lists, sizes = answers_to(answers.run, LISTS.name), allowed_sizes(settings)
    cases = [lists.where(players=settings.players, step=step) for step in (0, step_of(answers))]
    if not (lists.complete and all(cases)):
        return settings.deck_size
    today, then = (float(lists.games.length.value[each[0]]) for each in cases)
    if abs(then - today) < _NOTICED:
        return settings.deck_size
    draws = settings.cards_after_set_up + 1 - settings.election_window / 2
    return min(max(settings.deck_size + round(draws * (today / then - 1)), sizes[0]), sizes[-1])


LISTS = Question(
    "challenge_lists",
    "How far towards the fair prices a list can go before it unbalances the game.",
    list_cases,
    games=400,
    details=("points",),
    needs=("challenge_values",),
    adapted=True,
    repeated=False,
    practice=lambda context: [],
)
TRIAL = Question(
    scores.TRIAL,
    "What the suggested challenge list, market decks and track do together, on fresh deals.",
    trial_cases,
    games=2_000,
    details=("challenges", "points"),
    needs=(LISTS.name,),
    adapted=True,
    sections=[section],
)
