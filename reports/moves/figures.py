"""Move values as named figures, for targets, `tune`, sweeps and `compare`."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from reports.analysis.answers import Answers, answers_to
from reports.analysis.figures import Figure
from reports.cards.worth import WINS_THAT_MATTER
from reports.data import RunData
from reports.moves.catalogue import QUESTION, USE, WORTH, Catalogue, cells_of
from reports.moves.worth import worth_of
from reports.page.words import SHARE, SHARE_POINTS
from reports.statistics.estimates import Estimate

_USE_THAT_MATTERS = 0.05


def _strongest(answers: Answers) -> Estimate:
    worth = worth_of(answers)
    leads = (worth.lead * worth.could_dominate).largest()
    return leads if np.isfinite(leads.value).any() else Estimate.exact(np.zeros(leads.shape))


FIGURES = [
    Figure(
        "strongest_move",
        "The strongest move",
        "the most wins that a move is worth beyond its peers, the essential ones aside; for any "
        f"one move or card, name {WORTH}NAME or {USE}NAME",
        SHARE_POINTS,
        WINS_THAT_MATTER,
        _strongest,
    )
]


def is_of_one_kind(name: str) -> bool:
    return name.startswith((WORTH, USE))


def _places(name: str, answers: Answers) -> list[int]:
    """By case; -1 where there is no such kind."""
    return [
        next((at for at, kind in enumerate(each.kinds) if kind.is_named_by(name)), -1)
        for each in worth_of(answers).catalogues
    ]


def _value(name: str, answers: Answers) -> Estimate:
    worth, places = worth_of(answers), np.array(_places(name, answers))
    values = (worth.worth if name.startswith(WORTH) else worth.use)[np.arange(len(places)), places]
    return values.where(places >= 0)


def _verdict(name: str, run: RunData, point: int) -> str:
    rows = worth_of(answers_to(run, QUESTION)).at(point)
    return next((row.verdict for row in rows if row.kind.is_named_by(name)), "")


def of_one_kind(name: str, main: bool = False, subject: str = "") -> Figure:
    title, estimate = name.partition(".")[2], partial(_value, name)
    if name.startswith(USE):
        about = "the share of its chances that players take"
        words = f"Use of “{title}”", about, SHARE, _USE_THAT_MATTERS
    else:
        about = "the share of wins that a player who is barred from it loses"
        words = f"Worth of “{title}”", about, SHARE_POINTS, WINS_THAT_MATTER
    verdict = partial(_verdict, name) if name.startswith(WORTH) else lambda run, point: ""
    return Figure(name, *words, estimate, QUESTION, main, subject=subject, verdict=verdict)


def of_each_kind(run: RunData, named: Iterable[str] = ()) -> list[Figure]:
    """With any others that are `named`. A card that differs between the points is a main figure."""
    cells: dict[str, list[str]] = {}
    for case in run.cases(QUESTION) if QUESTION in run.manifest.series else ():
        for kind in Catalogue(**case.notes).kinds:
            cells.setdefault(kind.title, []).append(repr(cells_of(run.manifest, case, kind)))
    figures = {name: of_one_kind(name) for name in named if is_of_one_kind(name)}
    figures |= {
        key + title: of_one_kind(key + title, len(set(said)) > 1, said[0])
        for title, said in cells.items()
        for key in (WORTH, USE)
    }
    return list(figures.values())
