"""Each kind of move's use and worth, and whether it is dominant or dead."""

from dataclasses import dataclass

import numpy as np

from reports.analysis.answers import NOT_TESTED, RARELY, Answers
from reports.cards.worth import WINS_THAT_MATTER
from reports.manifest import GAMES
from reports.moves.catalogue import Catalogue, Kind
from reports.statistics.estimates import Estimate, Floats, Interval, bonferroni, mean, rate
from reports.statistics.tally import Measures, Rows, once, tally
from simulator.forks.kinds import COUNTS, KIND_COLUMNS, NO_PEERS
from simulator.play import WHOLE_WIN

DOMINANT, ESSENTIAL, DEAD, NO_CHOICE = "dominant", "essential", "dead", "never a choice"
UNUSED = "unused"  # by players who were told how to play, and so may never have tried it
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
        players = answers.manifest.strategies
        self._have_learned = any(players[label].training for label in answers.strategies)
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
                return DEAD if self._have_learned else UNUSED
            return ""

        rows = [
            Valued(kind, use[at], worth[at], margin[at], leads[at], verdict(at), may[at])
            for at, kind in enumerate(self.catalogues[case].kinds)
        ]
        return sorted(rows, key=lambda row: -row.worth.value if row.worth.known else np.inf)


@once
def worth_of(answers: Answers) -> Worth:
    return Worth(answers)
