"""From a survey to a catalogue: few enough kinds of move, their peers, and the cards they name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from experiments.plugin.questions.moves.survey import Survey
from experiments.plugin.questions.moves.telling import ANY_BYTE, tellings
from experiments.plugin.questions.moves.wording import GAP, coarser, named_in, shortest, verbs_of
from reports.moves.catalogue import Catalogue, Kind
from simulator.forks.kinds import BY_BYTE, MOST_KEYS, MOST_KINDS, NO_PEERS, key_of

_FEWEST_PEERS, _FEWEST_UNLIKE_PEERS = 3, 4  # the kind itself included
_SHUT_OUT = 0.25  # of the peers that are passed over; with less, only their order is chosen
_NEARLY_ALL = 0.8  # of the offers: a verb that has them says nothing by itself
_LONG_WORDS = 45
_DECLINING = re.compile(r"\b(no|not|none|nothing|nobody)\b")


class Sorting:
    def __init__(self, survey: Survey, sheets: Mapping[str, Sequence[str]]) -> None:
        """`sheets` has the names of each list's rows."""
        self.survey = survey
        self.sheet_of = {name: sheet for sheet, names in sheets.items() for name in names}
        self.tellings = tellings(survey.sightings, survey.views[1])
        said = (words for each in self.tellings.values() for words in each.words.values())
        self.label = {words: words for words in sorted(set(said))}
        """The kind of each wording, as kinds are merged."""
        self._offered = [
            {self._words(place, move) for move in position.legal}
            for place, position in enumerate(survey.positions)
        ]
        self._merge_by_card()
        self._merge_until_few()

    def _words(self, position: int, move: int) -> str:
        """Empty for a move of no known kind."""
        if (telling := self.tellings.get(move)) is None:
            return ""
        views = self.survey.views[1]
        value = ANY_BYTE if telling.column is None else int(views[position, telling.column])
        return telling.words.get(value, "")

    def _offers(self, end: int | None = None) -> list[set[str]]:
        return [{self.label[words] for words in each if words} for each in self._offered[:end]]

    def _families(self) -> dict[str, list[str]]:
        families = defaultdict(list)
        for label, verb in verbs_of(sorted(set(self.label.values()))).items():
            families[verb].append(label)
        return families

    def _merge(self, into: Mapping[str, str]) -> None:
        self.label = {words: into.get(label, label) for words, label in self.label.items()}

    def _merge_by_card(self) -> None:
        """What follows a card's name, such as where it is put, does not make another kind."""
        found = {label: named_in(label, [*self.sheet_of]) for label in self.label}
        cut = {label: label[: at.end()] for label, at in found.items() if at and at.start()}
        counts = Counter(cut.values())
        self._merge({label: f"{to} {GAP}" for label, to in cut.items() if counts[to] > 1})

    def _merge_until_few(self) -> None:
        """The family that has the most kinds for its offers goes first."""
        spent: set[str] = set()
        while len(set(self.label.values())) > MOST_KINDS:
            counts, families = _counted(self._offers()), self._families()
            offers = {verb: 1 + sum(counts[k] for k in each) for verb, each in families.items()}
            large = [verb for verb in families if len(families[verb]) > 1 and verb not in spent]
            if not large:
                return
            verb = max(large, key=lambda verb: len(families[verb]) ** 3 / offers[verb])
            into = coarser(families[verb], verb)
            if len({*into.values()}) == 1 and offers[verb] > _NEARLY_ALL * counts.total():
                spent.add(verb)
            else:
                self._merge(into)

    @cached_property
    def _by_chance(self) -> list[set[str]]:
        return self._offers(self.survey.by_chance)

    @cached_property
    def _peers(self) -> dict[str, int]:
        """Kinds with one verb, or those with a verb each, if taking one means giving up others.

        What is left when nothing else can be done, such as ending the turn, has no peers.
        """
        forced = _counted(each for each in self._by_chance if len(each) == 1)
        groups, unlike = [], []
        for family in self._families().values():
            if len(family) >= _FEWEST_PEERS:
                half = sum(forced[label] for label in family) / 2
                groups.append([k for k in family if forced[k] <= half and not self._declines(k)])
            else:
                unlike += [k for k in family if not forced[k] and not self._declines(k)]
        groups += [unlike] * (len(unlike) >= _FEWEST_UNLIKE_PEERS)
        rivals = [each for each in groups if len(each) >= _FEWEST_PEERS and self._compete({*each})]
        return {label: number for number, group in enumerate(rivals) for label in group}

    def _declines(self, label: str) -> bool:
        """A "not" in a card's own name declines nothing."""
        name = named_in(label, [*self.sheet_of])
        return bool(_DECLINING.search(label.replace(name[0], "") if name else label))

    def _compete(self, group: set[str]) -> bool:
        positions, passed, lost = self.survey.positions, 0, 0
        for place, (offers, then) in enumerate(pairwise([*self._by_chance, set()])):
            if (made := self.label.get(self._words(place, positions[place].made))) in group:
                others = (offers & group) - {made}
                goes_on = bool(then) and positions[place].turn == positions[place + 1].turn
                passed += len(others)
                lost += len(others - then if goes_on else others)
        return lost >= _SHUT_OUT * max(1, passed)

    def _cards(self, labels: Sequence[str]) -> dict[str, tuple[str, str]]:
        """The one kind that stands for each row: where several name it, that of the family which
        competes, names the most rows, and is offered first. So "buys" comes before "plays"."""
        sheet_of = self.sheet_of
        named = {k: at[0] for k in labels if (at := named_in(k, [*sheet_of]))}
        # Where all moves begin alike, what tells them apart may be the card, which is no verb.
        verbs = {k: verb[: k.index(named[k])] for k, verb in verbs_of(labels).items() if k in named}
        offers = self._offers()
        sizes = Counter(verbs[label] for label in named)
        first = {k: place for place in reversed(range(len(offers))) for k in offers[place]}
        earliest = {named[k]: k for k in sorted(named, key=lambda k: -first.get(k, len(offers)))}
        firsts = Counter(verbs[label] for label in earliest.values())
        ranked = sorted(
            named, key=lambda k: (k in self._peers, firsts[verbs[k]], sizes[verbs[k]], verbs[k])
        )
        chosen = {named[label]: label for label in ranked}
        best = {sheet_of[named[k]]: verbs[k] for k in ranked}
        return {k: (sheet_of[n], n) for n, k in chosen.items() if verbs[k] == best[sheet_of[n]]}

    def catalogue(self) -> Catalogue:
        counts, ease = _counted(self._offers()), _counted(self._by_chance)
        by_offers = sorted(set(self.label.values()), key=lambda label: (-counts[label], label))
        labels = sorted(by_offers[:MOST_KINDS])
        names, cards = shortest(labels), self._cards(labels)
        kinds = [
            Kind(
                words=names[label] if GAP in label[:-1] or len(label) > _LONG_WORDS else label,
                name=names[label].removesuffix(f" {GAP}"),
                peers=self._peers.get(label, NO_PEERS),
                ease=ease[label],
                **dict(zip(("sheet", "card"), cards.get(label, ("", "")), strict=True)),
            )
            for label in labels
        ]
        numbers, found = {label: number for number, label in enumerate(labels)}, {}
        for move, telling in self.tellings.items():
            if telling.column is not None:
                found[key_of(move)] = BY_BYTE - self.survey.views[0][telling.column]
            for value, words in telling.words.items():
                if self.label[words] in numbers:
                    found[key_of(move, value)] = numbers[self.label[words]]
        keys = sorted([*found][:MOST_KEYS])
        return Catalogue(
            kinds=kinds,
            left_out=sorted(by_offers[MOST_KINDS:]),
            keys=keys,
            found=[found[key] for key in keys],
        )


def _counted(offers: Iterable[Iterable[str]]) -> Counter[str]:
    return Counter(label for each in offers for label in each)
