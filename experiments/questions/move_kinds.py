"""From a survey to a catalogue: few enough kinds of move, their peers, and the cards they name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from statistics import mean
from typing import NamedTuple
from zlib import crc32

from experiments.questions.move_survey import (
    ANY_BYTE,
    GAP,
    Survey,
    loses_card,
    move_names,
    read_words,
    shortest,
)
from experiments.questions.question import Loaded
from reports.analysis.moves import Catalogue, Kind
from reports.manifest import StoredPursuit
from reports.page.words import written
from simulator.engine import engine_of
from simulator.forks.kinds import (
    BY_BYTE,
    MOST_KEYS,
    MOST_KINDS,
    NO_PEERS,
    REHEARSAL,
    Kinds,
    drop_kind,
    key_of,
    move_of,
)
from simulator.game import Game, MoveWords
from simulator.hooks import Moves
from simulator.jit.kernels import Kernel
from simulator.jit.records import address_of, as_numpy, new
from simulator.ledger import Ledger
from simulator.play import Batch
from simulator.settings import Row, Settings, is_choice, language_of, sheets_of, word_for
from strategies.learned.network import rules_key
from strategies.strategy import Strategy

_FEWEST_PEERS, _FEWEST_UNLIKE_PEERS = 3, 4  # the kind itself included
_SHUT_OUT = 0.25  # of the peers that are passed over; with less, only their order is chosen
_NEARLY_ALL = 0.8  # of the offers: a verb that has them says nothing by itself
_LONG_WORDS = 45
_FEWEST_REWARDS = 3  # makings of a kind, before it is taken for a reward
_DECLINING = re.compile(r"\b(no|not|none|nothing|nobody|declines?)\b")


class Use(NamedTuple):
    chances: int
    made: int
    games: int
    """In which a seat had a chance; each seat counts."""
    games_made: int


class MoveKinds:
    def __init__(
        self, survey: Survey, sheets: Mapping[str, Sequence[str]], by_verb: bool = False
    ) -> None:
        """`sheets` has the names of each list's rows. With `by_verb`, a kind is a whole rule."""
        self.survey, self.by_verb = survey, by_verb
        self.sheet_of = {name: sheet for sheet, names in sheets.items() for name in names}
        self.move_names = move_names(survey.sightings, survey.views[1], survey.stated)
        self._parts = dict(survey.stated)
        said = (words for each in self.move_names.values() for words in each.words.values())
        self.label = {words: words for words in sorted(set(said))}
        """The kind of each wording, as kinds are merged."""
        self._offered = [
            {self._words(place, move) for move in position.legal}
            for place, position in enumerate(survey.positions)
        ]
        if by_verb:
            for family in self._families().values():
                self._merge([label for label in family if not self._declines(label)], GAP)
        else:
            self._merge_by_card()
            self._merge_giving_up()
        self._merge_until_few()

    def _words(self, position: int, move: int) -> str:
        """Empty for a move of no known kind."""
        if (telling := self.move_names.get(move)) is None:
            return ""
        views = self.survey.views[1]
        value = ANY_BYTE if telling.column is None else int(views[position, telling.column])
        return telling.words.get(value, "")

    def _offers(self, end: int | None = None) -> list[set[str]]:
        return [{self.label[words] for words in each if words} for each in self._offered[:end]]

    def _read(self, label: str) -> MoveWords:
        if label not in self._parts:
            self._parts[label] = read_words(label, [*self.sheet_of])
        return self._parts[label]

    def _families(self) -> dict[str, list[str]]:
        """The kinds of each verb."""
        families = defaultdict(list)
        for label in sorted(set(self.label.values())):
            families[self._read(label).verb].append(label)
        return families

    def _merge_by_object(self, labels: Iterable[str]) -> None:
        groups = defaultdict(list)
        for label in labels:
            groups[self._read(label).kind].append(label)
        for members in groups.values():
            self._merge(members, self._read(members[0]).object, GAP)

    def _merge(self, labels: Sequence[str], thing: str, rest: str = "") -> None:
        """Make one kind of these, which share a verb."""
        if len(labels) > 1:
            first = self._read(labels[0])
            takes = False if loses_card(first, self.sheet_of) else first.takes
            whole = MoveWords(first.verb, thing, rest, takes=takes)
            self._parts[str(whole)], merged = whole, set(labels)
            self.label = {w: str(whole) if k in merged else k for w, k in self.label.items()}

    def _merge_by_card(self) -> None:
        """What follows a card's name, such as where it is put, does not make another kind. Where
        the name comes first, what follows is the verb."""
        parts = {label: self._read(label) for label in self.label}
        self._merge_by_object(
            label
            for label, words in parts.items()
            if words.object in self.sheet_of and not label.startswith(words.object)
        )

    def _merge_giving_up(self) -> None:
        """The games are shared among the kinds, so discards must not crowd out the others."""
        labels = set(self.label.values())
        giving_up = {label for label in labels if loses_card(self._read(label), self.sheet_of)}
        if len(giving_up) > len(labels - giving_up):
            for family in self._families().values():
                self._merge([label for label in family if label in giving_up], GAP)

    def _merge_until_few(self) -> None:
        """The family that has the most kinds for its offers goes first: by object if that halves
        it, and otherwise whole."""
        spent: set[str] = set()
        while len(set(self.label.values())) > MOST_KINDS:
            counts, families = _counted(self._offers()), self._families()
            offers = {verb: 1 + sum(counts[k] for k in each) for verb, each in families.items()}
            large = [verb for verb in families if len(families[verb]) > 1 and verb not in spent]
            if not large:
                return
            verb = max(large, key=lambda verb: len(families[verb]) ** 3 / offers[verb])
            family = families[verb]
            if 2 <= len({self._read(label).kind for label in family}) <= len(family) / 2:
                self._merge_by_object(family)
            elif offers[verb] > _NEARLY_ALL * counts.total():
                spent.add(verb)
            else:
                self._merge(family, GAP)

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
                groups.append([k for k in family if forced[k] <= half and not self._gives_up(k)])
            else:
                unlike += [k for k in family if not forced[k] and not self._gives_up(k)]
        if len(unlike) >= _FEWEST_UNLIKE_PEERS:
            groups.append(unlike)
        rivals = [each for each in groups if len(each) >= _FEWEST_PEERS and self._compete({*each})]
        return {label: number for number, group in enumerate(rivals) for label in group}

    def _gives_up(self, label: str) -> bool:
        """A card, or the chance to do something."""
        return loses_card(self._read(label), self.sheet_of) or self._declines(label)

    def _declines(self, label: str) -> bool:
        """A "not" in a card's own name declines nothing."""
        words = self._read(label)
        said = label.replace(words.object, "") if words.object in self.sheet_of else label
        if label in self.survey.stated:
            said = words.verb
        return bool(_DECLINING.search(said))

    def rewards(self, direction: int) -> dict[str, str]:
        """Each kind that scores within the turn, by the kind that is its one alternative and only
        declines it. `direction` is what a point is worth."""
        positions, made, scored = self.survey.positions, Counter[str](), Counter[str]()
        beside: dict[str, Counter[frozenset[str]]] = defaultdict(Counter)
        after = None
        for place, offers in reversed([*enumerate(self._offers()[:-1])]):
            here, then = positions[place], positions[place + 1]
            if then.turn != here.turn:
                after = then.scores if then.turn[0] == here.turn[0] else None
            for label in offers:
                beside[label][frozenset(offers - {label})] += 1
            if after and (label := self.label.get(self._words(place, here.made), "")):
                seat = here.turn[2]
                made[label] += 1
                scored[label] += direction * (after[seat] - here.scores[seat]) > 0
        found = {}
        for label, count in made.items():
            ((others, times),) = beside[label].most_common(1)
            is_alone = len(others) == 1 and times >= _NEARLY_ALL * beside[label].total()
            pays = count >= _FEWEST_REWARDS and scored[label] >= _NEARLY_ALL * count
            if is_alone and pays and self._declines(min(others)) and not self._declines(label):
                found[min(others)] = label
        return found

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
        """The sheet and row for which a kind stands. One verb speaks for a whole sheet."""
        first = {
            k: place for place, offers in reversed([*enumerate(self._offers())]) for k in offers
        }
        in_order = sorted(labels, key=lambda label: first.get(label, len(self._offered)))
        heard = {self._read(words).object for words in self.label}
        cards: dict[str, tuple[str, str]] = {}
        for sheet in dict.fromkeys(self.sheet_of.values()):
            rows = {name for name in heard if self.sheet_of.get(name) == sheet}
            naming = [label for label in in_order if self._read(label).object in rows]
            cards |= {k: (sheet, row) for row, k in self._taking(naming, len(rows)).items()}
        return cards

    def _taking(self, labels: Sequence[str], rows: int) -> dict[str, str]:
        """By row, the kinds whose verb takes it, from kinds in the order of their first offers.

        Unless the game says which, that verb names most of the rows that any move names, competes,
        and is offered first. So "buys" comes before "plays", and an attack on a few is never it.
        """
        by_verb: dict[str, dict[str, str]] = defaultdict(dict)
        first_verbs: dict[str, str] = {}
        for label in labels:
            if not loses_card(words := self._read(label), self.sheet_of):
                by_verb[words.verb].setdefault(words.object, label)
                first_verbs.setdefault(words.object, words.verb)
        if stated := [label for label in labels if self._read(label).takes]:
            return {self._read(label).object: label for label in reversed(stated)}
        firsts = Counter(first_verbs.values())

        def rank(verb: str) -> tuple[bool, int, int, str]:
            competes = any(label in self._peers for label in by_verb[verb].values())
            return competes, firsts[verb], len(by_verb[verb]), verb

        wide = [verb for verb in by_verb if 2 * len(by_verb[verb]) >= rows]
        return by_verb[max(wide, key=rank)] if wide else {}

    @cached_property
    def _by_offers(self) -> list[str]:
        counts = _counted(self._offers())
        return sorted(set(self.label.values()), key=lambda label: (-counts[label], label))

    def uses(self) -> list[Use]:
        """In the catalogue's order, what the survey's players did where they had a choice."""
        offered, made = defaultdict[str, list[object]](list), defaultdict[str, list[object]](list)
        for place, offers in list(enumerate(self._offers()))[self.survey.by_chance :]:
            position = self.survey.positions[place]
            who = position.turn[0], position.turn[2]
            for label in offers if len(offers) > 1 else ():
                offered[label].append(who)
                if self.label.get(self._words(place, position.made)) == label:
                    made[label].append(who)
        return [
            Use(len(offered[k]), len(made[k]), len(set(offered[k])), len(set(made[k])))
            for k in self.listed
        ]

    @cached_property
    def listed(self) -> list[str]:
        """The kinds of the catalogue, in its order."""
        return sorted(self._by_offers[:MOST_KINDS])

    def catalogue(self) -> Catalogue:
        ease, by_offers, labels = _counted(self._by_chance), self._by_offers, self.listed
        names, cards = shortest(labels, self.survey.stated), self._cards(labels)
        kinds = [
            Kind(
                words=names[label] if GAP in label[:-1] or len(label) > _LONG_WORDS else label,
                name=names[label].removesuffix(f" {GAP}"),
                peers=self._peers.get(label, NO_PEERS),
                ease=ease[label],
                gives_up=self._gives_up(label),
                sheet=cards.get(label, ("", ""))[0],
                card=cards.get(label, ("", ""))[1],
            )
            for label in labels
        ]
        numbers, found = {label: number for number, label in enumerate(labels)}, {}
        for move, telling in self.move_names.items():
            own = {self.label[words] for words in telling.words.values()}
            if self.by_verb and len(own) == 1 and own <= numbers.keys():
                found[key_of(move)] = numbers[own.pop()]  # It holds for cards not yet seen there.
                continue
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


_MOVES_FOR_A_DEAL, _FEWEST_ARMS, _MOST_ARMS = 2_000, 4, 32
_LAPSE_IN_GAMES, _LAPSE_IN_MOVES = 3, 50  # beyond the longest game that was seen


class Surveyed(NamedTuple):
    catalogue: Catalogue
    uses: list[Use]
    rewards: dict[int, int]
    """Each kind that scores, by the kind that declines it."""


_surveyed: dict[object, Surveyed] = {}


def kinds_in_play(
    game: Game, settings: Settings, players: Sequence[Strategy] = (), by_verb: bool = False
) -> Surveyed:
    """With no players, from random play alone."""
    seated = tuple((each.decide, crc32(repr(each.weights).encode())) for each in players)
    if (key := (game, rules_key(settings), seated, by_verb)) not in _surveyed:
        survey = Survey(game, settings, players)
        rows = {n: [row.name for row in getattr(settings, n)] for n in sheets_of(game.settings)}
        kinds = MoveKinds(survey, rows, by_verb)
        found = kinds.catalogue()
        arms = round(_MOVES_FOR_A_DEAL / max(1, mean(survey.lengths)))
        found.arms = min(len(found.kinds), _MOST_ARMS, max(_FEWEST_ARMS, arms))
        found.lapse = _LAPSE_IN_GAMES * survey.longest + _LAPSE_IN_MOVES
        # A ban goes by a move that random play finds, as those are the bans that are practised.
        by_chance = {move for each in survey.positions[: survey.by_chance] for move in each.legal}
        for number, kind in enumerate(found.kinds):
            kind.tag = min(
                found.keys_of(number), key=lambda k: move_of(k) not in by_chance, default=0
            )
        pairs = kinds.rewards(-1 if game.lowest_wins else 1).items() if by_verb else ()
        numbers = {label: number for number, label in enumerate(kinds.listed)}
        rewards = {numbers[a]: numbers[b] for a, b in pairs if {a, b} <= numbers.keys()}
        _surveyed[key] = Surveyed(found, kinds.uses(), rewards)
    return _surveyed[key]


def catalogue_of(game: Game, settings: Settings, players: Sequence[Strategy] = ()) -> Catalogue:
    return kinds_in_play(game, settings, players).catalogue


def with_tried(catalogue: Catalogue, players: Sequence[Strategy], rules: str) -> Catalogue:
    """Marks each kind that a copy of every player was trained to make by these rules, in vain."""

    def is_tried(kind: int, player: Strategy) -> bool:
        tried = (
            StoredPursuit(**each) for each in player.weights.get("training", {}).get("tried", ())
        )
        keys = set(catalogue.keys_of(kind))
        own = [p for p in tried if p.rules.startswith(rules) and not p.column and keys & {*p.keys}]
        return bool(own) and not any(each.is_open for each in own)

    kinds = [
        kind.model_copy(update={"is_tried": all(is_tried(number, each) for each in players)})
        for number, kind in enumerate(catalogue.kinds)
    ]
    return catalogue.model_copy(update={"kinds": kinds})


def word_columns(catalogue: Catalogue, settings: Settings) -> list[str]:
    """Those that may sort cards into groups, such as a faction."""
    sheets = dict.fromkeys(kind.sheet for kind in catalogue.kinds if kind.card)
    fields = (
        f for name in sheets for f in sheets_of(type(settings))[name].row.model_fields.items()
    )
    return [
        column
        for column, field in dict(fields).items()
        if column != "name" and (field.annotation is str or is_choice(field.annotation))
        if not ((language := language_of(field)) and language.is_text)
    ]


def cards_by(column: str, catalogue: Catalogue, settings: Settings) -> dict[str, list[int]]:
    """The kinds that take a card, by each label in its cell of a column, as it is first spelt."""
    groups: dict[str, list[int]] = {}
    spellings: dict[str, str] = {}
    for number in catalogue.by_move():
        if (kind := catalogue.kinds[number]).card:
            for label in _labels(getattr(settings, kind.sheet), kind.card, column):
                spelt = label if column == "name" else spellings.setdefault(label.casefold(), label)
                groups.setdefault(spelt, []).append(number)
    return groups


def _labels(rows: Sequence[Row], card: str, column: str) -> Sequence[str]:
    row = next(row for row in rows if row.name == card)
    field = type(row).model_fields.get(column)
    if field and (language := language_of(field)) and language.labels_in:
        return language.labels_in(rows, row, column)
    return [cell] if (cell := written(word_for(getattr(row, column, "")))) else []


def loaded_kinds(catalogue: Catalogue) -> Kinds:
    kinds = new(Kinds, arms=catalogue.arms, wanted=catalogue.wanted, lapse=catalogue.lapse)
    kinds.count, kinds.length = len(catalogue.kinds), len(catalogue.keys)
    kinds.itself = address_of(kinds)
    as_numpy(kinds.keys)[: kinds.length] = catalogue.keys
    as_numpy(kinds.found)[: kinds.length] = catalogue.found
    for place, kind in enumerate(catalogue.kinds):
        kinds.tags[place], kinds.peers[place], kinds.ease[place] = kind.tag, kind.peers, kind.ease
    return kinds


def with_drop(game: Game, kinds: Kinds) -> Kinds:
    """Ready to bar a kind."""
    table, seat, _ = (engine := engine_of(game)).view
    kinds.drop = engine.compile(drop_kind, (table, seat, Moves, Kinds, int), "bans").address
    return kinds


def loaded_loop(game: Game, loop: Kernel, kinds: Kinds, name: str) -> Loaded:
    """The settings with which `probe_kinds` calls a loop that also takes these kinds."""
    engine, kinds = engine_of(game), with_drop(game, kinds)
    compiled = engine.compile(loop, (Batch, game.state, engine.view[2], Ledger, Kinds), name)
    return Loaded(REHEARSAL.settings(kinds=kinds.itself, loop=compiled.address), kinds, None)
