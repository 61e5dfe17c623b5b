"""The verdicts of `check`, and of `tune`'s confirmation, in words."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from reports.page.parts import Section
from reports.page.words import counted, listed
from reports.sections.targets import METHOD, Judged, Status, by_target, section_of, worst

_MOST_LINES_FOR_A_TARGET = 12


def verdict_lines(judged: Sequence[Judged]) -> Iterator[str]:
    """A line for each target at each point; of many points, only the worst."""
    for target, own in by_target(judged):
        if len(own) > _MOST_LINES_FOR_A_TARGET:
            own.sort(
                key=lambda j: (list(Status).index(j.status), -target.distance(j.interval.value))
            )
        for each in own[:_MOST_LINES_FOR_A_TARGET]:
            word = each.status.upper() if each.status == Status.MISSED else each.status
            yield f"{word:<10} {each} [{counted(each.games, 'game')}]"
        if rest := own[_MOST_LINES_FOR_A_TARGET:]:
            yield f"{'':<10} {target.figure.name} at the other points: {_tallied(rest)}"
    yield from stall_notices(judged)


def stall_notices(judged: Sequence[Judged]) -> Iterator[str]:
    points = {each.point: each for each in judged}.values()
    if stalled := sum(each.stalled for each in points):
        games = counted(sum(each.games for each in points), "game")
        yield f"{stalled:,} of {games} stalled, and count as they stood at the cap on their length."


def _tallied(judged: Sequence[Judged]) -> str:
    counts = Counter(each.status for each in judged)
    return listed(f"{counts[status]:,} {status}" for status in Status if counts[status])


def targets_that_are(judged: Sequence[Judged], status: Status) -> list[str]:
    return [target.figure.name for target, own in by_target(judged) if worst(own) == status]


def check_text(judged: Sequence[Judged], error_rate: float, strict: bool) -> str:
    missed, open_ = (targets_that_are(judged, each) for each in (Status.MISSED, Status.UNDECIDED))
    ending = [f"Missed: {listed(missed)}."] if missed else []
    if open_:
        ending.append(f"Undecided: {listed(open_)}. {advice(judged)}")
    if open_ and not missed:
        ending.append("That fails with --strict." if strict else "That passes without --strict.")
    risk = f"The chance of any wrong verdict is at most {100 * error_rate:g}%."
    return "\n".join([*verdict_lines(judged), "", *(ending or ["Every target is met."]), risk])


def advice(judged: Sequence[Judged]) -> str:
    """What to do about the undecided."""
    needed = max(_games_needed(each) for each in judged if each.status == Status.UNDECIDED)
    if math.isfinite(needed):
        return f"About {float(f'{needed:.1g}'):,.0f} games a point (--games) should tell."
    return "More games (--games) may tell, unless a figure lies right on a bound."


def _games_needed(judged: Judged) -> float:
    interval = judged.interval
    arm, room = (interval.high - interval.low) / 2, abs(judged.target.distance(interval.value))
    return 2 * judged.games * max(1, arm / room) ** 2 if room > arm / 3 > 0 else math.inf


def check_section(judged: Sequence[Judged], error_rate: float) -> Section:
    return section_of(
        judged,
        f"{METHOD}\n\nEach point was judged whenever its games had doubled, until all its targets "
        "were decided. The intervals are widened for every look, target and point, so the chance "
        f"of any wrong verdict is at most {100 * error_rate:g}%.",
    )
