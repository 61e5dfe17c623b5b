"""Whether hurrying the Election pays, for a player that was trained to hurry.

`hurrying` forks at the first pick, with the columns `players` and `hurries`; `result_subject` is
the game's rounds. In some games of its training, one seat loses a tenth, or three tenths, of a
usual margin for each round. A heuristic cannot be trained so, and has no cases.
"""

from collections.abc import Iterator

import numpy as np

from experiments.cases import Case
from experiments.magic_city.figures import ROUNDS_THAT_MATTER, SHARE_THAT_MATTERS
from experiments.magic_city.timer import TIMER
from experiments.questions.question import Context, Question
from reports.analysis.answers import JOINT, NOT_TESTED, Answers, needs_every_case
from reports.analysis.forks import Forks
from reports.page import charts
from reports.page.parts import Claim, Column, Columns, Finding, Section, Table
from reports.page.words import PERCENT, ROUNDS, SHARE, WIN_GAIN, spelt
from reports.statistics.estimates import Interval, Verdict, mean
from simulator.forks.interventions import HASTE

CALM = "not at all"
_PAYS, _COSTS, _FREE = "pays", "costs wins", "neither pays nor costs"


@needs_every_case
def section(answers: Answers) -> Section:
    forks = Forks(answers)
    rounds = mean(forks.sums["all result"], forks.sums["forks"])
    cases = [case for case in forks.where() if forks.values[case]["hurries"] != CALM]
    counts, hastes = forks.column("players", cases), forks.column("hurries", cases)
    calm = [forks.where(players=count, hurries=CALM)[0] for count in counts]
    saved, gained = (rounds[calm] - rounds[cases]).intervals(), forks.wins[cases] - forks.wins[calm]
    wins, gains = gained + 1 / np.array(counts), gained.simultaneous()
    verdicts = [*map(_judged, gains, saved)]
    claims = [
        Claim(f"hurrying {haste} with {count} players", verdict, gain, WIN_GAIN)
        for haste, count, verdict, gain in zip(hastes, counts, verdicts, gains, strict=True)
    ]
    players = min(counts, key=lambda count: count != answers.run.rules()["players"])
    own = [place for place, count in enumerate(counts) if count == players]
    lead = _lead([verdicts[place] for place in own])
    chart = charts.curves(
        lead,
        {
            f"{count} players": [
                (0.0, Interval(1 / count, 1 / count, 1 / count)),
                *((saved[p].value, wins[p].interval()) for p, n in enumerate(counts) if n == count),
            ]
            for count in dict.fromkeys(counts)
        },
        "Rounds that one player's hurry cuts from the game",
        "That player's wins",
        SHARE,
        note="Each line starts at an even share, for a player who does not hurry.",
    )
    text = f"{lead}." + "".join(
        f" With {spelt(players)} players, one who ends the game {ROUNDS.show(saved[p].value)} "
        f"sooner wins {PERCENT.number(wins.value[p])}."
        for p in own
    )
    largest = max((gains[place] for place in own), key=lambda gain: abs(gain.value))
    finding = Finding(text, largest.verdict(SHARE_THAT_MATTERS), 40, chart, largest, claims)
    said = [verdict or "cannot tell" for verdict in verdicts]
    columns: Columns = ["Players", "Hurries", Column("Rounds cut", ROUNDS), Column("Wins", SHARE)]
    table = Table.of("Hurrying", [*columns, "Verdict"], [counts, hastes, saved, wins, said])
    method = (
        "In training, one seat was sometimes rewarded for a short game as well as for winning: a "
        "little, or a lot. Here a seat drawn by lot plays that way among ordinary rivals, and the "
        "same deal is played without it. Only wins are judged, since a shorter game has smaller "
        f"margins. The rivals are not told. {JOINT} {forks.account}"
    )
    rows = table.records("players", "hurries", "rounds_cut", "wins", "verdict")
    return Section(TIMER, [finding], [chart], [table], method, summary={"hurrying": rows})


def _judged(gain: Interval, saved: Interval) -> str:
    if saved.high < ROUNDS_THAT_MATTER / 2:
        return NOT_TESTED
    if gain.verdict(SHARE_THAT_MATTERS) == Verdict.NEGLIGIBLE:
        return _FREE
    return _PAYS if gain.low > 0 else _COSTS if gain.high < 0 else ""


def _lead(verdicts: list[str]) -> str:
    """From the mildest hurry to the hardest."""
    if _PAYS in verdicts:
        return "Hurrying the Election pays"
    if set(verdicts) == {NOT_TESTED}:
        return "Hurrying was not tested: the player found no way to shorten the game"
    if _COSTS in verdicts:
        is_all = verdicts[0] in (_COSTS, NOT_TESTED)
        return "Hurrying the Election costs wins" if is_all else "Much hurrying costs wins"
    return "Hurrying the Election neither surely pays nor costs"


HASTES = {"a little": 10, "hard": 30}


def haste_cases(context: Context) -> Iterator[Case]:
    """Only a player that learns can be trained to hurry."""
    if all(context.roster.source_of(label).is_learned for label in context.base.strategies):
        for base, settings in context.by_player_count():
            for name, haste in {CALM: 0, **HASTES}.items():
                yield base.labelled(
                    HASTE.settings(haste=haste), players=settings.players, hurries=name
                )


HURRYING = Question(
    "hurrying",
    "Whether a player who has been trained to hurry the Election wins more or less.",
    haste_cases,
    games=1_500,
    method=HASTE,
    adapted=True,
    practice_share=0.1,
    sections=[section],
)
