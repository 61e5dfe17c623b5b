"""Each kind of move's use and worth, its verdict, and its named figures."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from pydantic import BaseModel

from reports.analysis.answers import NOT_TESTED, RARELY, Answers, answers_to
from reports.analysis.figures import Figure
from reports.analysis.forks import WINS_THAT_MATTER
from reports.data import RunData
from reports.manifest import GAMES, Manifest, StoredCase
from reports.page.words import SHARE, SHARE_POINTS
from reports.statistics.estimates import Estimate, Floats, Interval, bonferroni, mean, rate
from reports.statistics.tally import Measures, Rows, once, tally
from simulator.forks.kinds import COUNTS, KIND_COLUMNS, NO_PEERS
from simulator.play import WHOLE_WIN

# The kinds of move at one point, as the manifest keeps them in a case's `notes`.


QUESTION = "moves"
CARDS_TITLE = "Cards and moves"
WORTH, USE = "move_worth.", "move_use."


class Kind(BaseModel):
    words: str
    name: str
    """The words, less numbers that a rule may change, so that it is the same at every point."""
    peers: int = NO_PEERS
    """It competes with the kinds that have the same number."""
    ease: int = 0
    """How often random play was offered it."""
    sheet: str = ""
    card: str = ""
    """The row of that sheet for which it stands."""
    gives_up: bool = False
    """A card, or the chance to do something; so it is no fault if nobody wants to."""
    tag: int = 0
    """`learned` knows a ban on it by this."""
    is_tried: bool = False
    """A player was trained to make it, and did no better."""

    @property
    def title(self) -> str:
        return self.card or self.name

    def is_named_by(self, figure: str) -> bool:
        return figure.partition(".")[2] in (self.title, self.name, self.words)


class Catalogue(BaseModel):
    kinds: list[Kind]
    """In the order of the table's `kind` column."""
    left_out: list[str] = []
    """The rarest, where there were too many."""
    keys: list[int] = []
    found: list[int] = []
    arms: int = 0
    wanted: int = 0
    lapse: int = 0
    """This and the four before it are as in `Kinds`."""

    def keys_of(self, kind: int) -> list[int]:
        return [key for key, found in zip(self.keys, self.found, strict=True) if found == kind]

    def by_move(self) -> list[int]:
        """The kinds, in an order that their words have no part in."""
        return list(dict.fromkeys(found for found in self.found if found >= 0))

    def reordered(self, order: Sequence[int]) -> "Catalogue":
        numbers = {old: new for new, old in enumerate(order)}
        found = [numbers.get(each, each) for each in self.found]
        return self.model_copy(update={"kinds": [self.kinds[n] for n in order], "found": found})

    def grouped(self, groups: Mapping[str, Sequence[int]]) -> "Catalogue":
        """With each group of kinds as one kind, to be barred on every deal, and no others."""
        numbers = {kind: n for n, members in enumerate(groups.values()) for kind in members}
        kinds = [
            Kind(words=name, name=name, tag=-2 - n if others else self.kinds[first].tag)
            for n, (name, (first, *others)) in enumerate(groups.items())
        ]
        pairs = zip(self.keys, self.found, strict=True)
        found = {key: numbers.get(kind, kind) for key, kind in pairs if kind in numbers or kind < 0}
        keys, values = list(found), list(found.values())
        return Catalogue(kinds=kinds, keys=keys, found=values, arms=len(kinds), lapse=self.lapse)

    def only(self, kinds: Sequence[int]) -> dict[str, Any]:
        """The keys that tell these kinds' moves, as one kind, from all the rest."""
        return self.grouped({"": kinds}).model_dump(include={"keys", "found", "lapse"})


def cells_of(manifest: Manifest, case: StoredCase, kind: Kind) -> dict[str, Any]:
    """What its card's row says in this case; nothing, if it stands for no card."""
    rows = manifest.rows_of(case, kind.sheet) if kind.card else []
    row = next((each for each in rows if each["name"] == kind.card), {})
    return {column: cell for column, cell in row.items() if column != "name"}


# Each kind of move's use and worth, and whether it is dominant or dead.


DOMINANT, ESSENTIAL, DEAD, NO_CHOICE = "dominant", "essential", "dead", "never a choice"
FAR_ABOVE = 0.3  # of a player's usual wins, beyond what the middle peer is worth
TIMES_A_PEER = 2.5
FEWEST_DEALS = 30
_HALF_OF_ALL = 0.5


@dataclass(frozen=True)
class Valued:
    """One kind at one point."""

    kind: Kind
    use: Interval
    worth: Interval
    margin: Interval
    lead: Interval
    """Its worth less that of its middle peer, with limits that hold for all kinds at once."""
    verdict: str
    may_dominate: bool
    """More games could yet show it."""


class Worth:
    """Estimates are by case and kind. Each case has kinds of its own."""

    def __init__(self, answers: Answers) -> None:
        self.catalogues = [Catalogue(**case.notes) for case in answers.cases()]
        self.size = max([1, *(len(each.kinds) for each in self.catalogues)])
        self.sums = sums = tally(answers, GAMES, KIND_COLUMNS, self._measure)
        deals = sums["deals"]
        known = (self.total("deals") >= 2) & (self.total("offered") > 0)
        self.use = rate(sums["taken"], sums["offered"])
        self.worth = mean(sums["wins lost"], deals).where(known)
        self.margin = mean(sums["margin lost"], deals).where(known)
        self.wins = mean(sums["wins"].sum(axis=1), deals.sum(axis=1)).value
        self.lead = self._lead()
        self.level = bonferroni(int(known.sum()))
        self._preferred = rate(sums["preferred"], sums["contests"])

    def _measure(self, rows: Rows) -> Measures:
        by = rows.by(rows["kind_barred"], self.size)
        free, barred = (rows[f"sixtieths_{arm}"] / WHOLE_WIN for arm in ("free", "barred"))
        return {
            "deals": by.sums(),
            "wins": by.sums(free),
            "wins lost": by.sums(free - barred),
            "margin lost": by.sums(rows["margin_free"] - rows["margin_barred"]),
            **{name: by.sums(rows[f"{name}_free"]) for name in COUNTS},
            **{name: by.sums(rows[f"{name}_barred"]) for name in ("overruled", "lapsed")},
            **{
                f"score {arm} {power}": by.sums(rows[f"score_{arm}"].astype(float) ** power)
                for arm in ("free", "barred")
                for power in (1, 2)
            },
        }

    def total(self, name: str) -> Floats:
        return np.asarray(self.sums[name].sum(axis=-1))

    def _lead(self) -> Estimate:
        """Of two in the middle, the peer that is worth more."""
        middle, values = np.full(self.worth.shape, -1), self.worth.value
        for case, catalogue in enumerate(self.catalogues):
            groups = np.array([kind.peers for kind in catalogue.kinds], int)
            is_known = np.isfinite(values[case, : len(groups)])
            for kind in np.flatnonzero(groups != NO_PEERS):
                peers = np.flatnonzero((groups == groups[kind]) & is_known)
                peers = peers[peers != kind]
                if len(peers) > 1:
                    middle[case, kind] = peers[np.argsort(values[case, peers])[len(peers) // 2]]
        cases = np.arange(len(middle))[:, None]
        return (self.worth - self.worth[cases, middle]).where(middle >= 0)

    def far(self, case: int) -> float:
        """The lead that makes a kind stand out."""
        return max(WINS_THAT_MATTER, FAR_ABOVE * float(np.nan_to_num(self.wins[case])))

    @property
    def could_dominate(self) -> Floats:
        """It is worth several of its middle peer, and is preferred to peers as hard to get. One
        that the game cannot do without, since nothing else scores or ends it, is left out."""
        deals = np.maximum(1, self.total("deals"))

        def spread(arm: str) -> Floats:
            return (
                self.total(f"score {arm} 2") / deals - (self.total(f"score {arm} 1") / deals) ** 2
            )

        alone_scores = (spread("barred") < 1e-9) & (spread("free") > 1e-9)
        alone_ends = self.total("lapsed") > _HALF_OF_ALL * deals
        is_several = self.worth.value >= TIMES_A_PEER * (self.worth.value - self.lead.value)
        is_preferred = self._preferred.limits()[0] > _HALF_OF_ALL
        return np.asarray(is_several & is_preferred & ~alone_scores & ~alone_ends)

    def at(self, case: int) -> list[Valued]:
        """The most valuable first."""
        use, worth, margin = (
            each[case].intervals() for each in (self.use, self.worth, self.margin)
        )
        uses, worths, leads = (
            each[case].intervals(self.level) for each in (self.use, self.worth, self.lead)
        )
        deals, choices = self.total("deals")[case], self.total("choices")[case]
        could, far = self.could_dominate[case], self.far(case)

        may = [bool(each and lead.high >= far) for each, lead in zip(could, leads, strict=True)]

        def verdict(at: int) -> str:
            if not worth[at].known:
                return NOT_TESTED
            if deals[at] < FEWEST_DEALS:
                return ""
            if not choices[at]:
                return NO_CHOICE
            if could[at] and leads[at].low >= far:
                return DOMINANT
            if worths[at].low >= far and not could[at]:
                return ESSENTIAL
            is_idle = uses[at].high < RARELY and worth[at].value < WINS_THAT_MATTER
            if is_idle and not self.catalogues[case].kinds[at].gives_up:
                return DEAD if self.catalogues[case].kinds[at].is_tried else NOT_TESTED
            return ""

        rows = [
            Valued(kind, use[at], worth[at], margin[at], leads[at], verdict(at), may[at])
            for at, kind in enumerate(self.catalogues[case].kinds)
        ]
        return sorted(rows, key=lambda row: -row.worth.value if row.worth.known else np.inf)


@once
def worth_of(answers: Answers) -> Worth:
    return Worth(answers)


# Move values as named figures, for targets, `tune`, sweeps and `compare`.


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


def of_one_kind(name: str, cards: Collection[str], main: bool = False, subject: str = "") -> Figure:
    title, estimate = name.partition(".")[2], partial(_value, name)
    if name.startswith(USE):
        about = "the share of its chances that players take"
        words = f"Use of “{title}”", about, SHARE, _USE_THAT_MATTERS
    else:
        about = "the share of wins that a player who is barred from it loses"
        words = f"Worth of “{title}”", about, SHARE_POINTS, WINS_THAT_MATTER
    verdict = partial(_verdict, name) if name.startswith(WORTH) else lambda run, point: ""
    figure = Figure(name, *words, estimate, QUESTION, main, subject=subject, verdict=verdict)
    return replace(figure, of_card=figure.title.split()[0]) if title in cards else figure


def of_each_kind(run: RunData, named: Iterable[str] = ()) -> list[Figure]:
    """With any others that are `named`. A card that differs between the points is a main figure."""
    cells: dict[str, list[str]] = {}
    for case in run.cases(QUESTION) if QUESTION in run.manifest.series else ():
        for kind in Catalogue(**case.notes).kinds:
            cells.setdefault(kind.title, []).append(repr(cells_of(run.manifest, case, kind)))
    sheets = (each for lists in run.manifest.lists.values() for each in lists.values())
    cards = {row.get("name", "") for sheet in sheets for row in sheet.rows}
    figures = {name: of_one_kind(name, cards) for name in named if is_of_one_kind(name)}
    figures |= {
        key + title: of_one_kind(key + title, cards, len(set(said)) > 1, said[0])
        for title, said in cells.items()
        for key in (WORTH, USE)
    }
    return list(figures.values())
