"""From a card game's own rules to a whole `Game`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, get_type_hints

import simulator.hooks as hooks
from simulator.card_kit.facts import card_facts, card_tags
from simulator.card_kit.layout import (
    Layout,
    card_name,
    changed_piles,
    fields_in,
    seat_in_words,
    table_in_words,
)
from simulator.card_kit.piles import MAX_DESIGNS, MAX_HIDDEN, CardState, CardTable
from simulator.card_kit.resolving import Resolver
from simulator.card_kit.words import Words, check_arguments
from simulator.card_kit.worlds import audit_cards, dealer, preparer, start_census, with_true_piles
from simulator.cards.interpreter import sides
from simulator.game import Game
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.records import Record, dtype_of, new
from simulator.luck import Stream
from simulator.settings import CARDS, Settings, language_of, sheets_of

_WRAPPED = ("set_up", "legal_moves", "apply", "after_texts", "imagine", "describe_move", "audit")
_NOT_WITH_TEXTS = ("is_legal", "random_move", "rules", "pack")


@dataclass(frozen=True, eq=False)
class CardGame(Game):
    wrapped_code: Sequence[Kernel] = ()
    """The game's own functions, which the kit's hide from `Game.signature`."""
    declared_words: str = ""
    has_usual_facts: bool = False
    changes_hands: Kernel | None = None

    @property
    def has_own_facts(self) -> bool:
        return not self.has_usual_facts

    @property
    def own_code(self) -> Kernel:
        return self.wrapped_code[0]

    @property
    def matches_cards(self) -> bool:
        return self.tags is card_tags

    def _definition(self) -> tuple[list[Kernel | None], list[object]]:
        code, declared = super()._definition()
        return [*code, *self.wrapped_code], [*declared, self.declared_words]


def card_game(
    *,
    settings: type[Settings],
    state: type[CardState],
    set_up: hooks.SetUp,
    legal_moves: hooks.LegalMoves,
    apply: hooks.Apply,
    words: Words | None = None,
    after_texts: hooks.AfterTexts | None = None,
    imagine: hooks.Imagine | None = None,
    describe_move: hooks.DescribeMove | None = None,
    audit: hooks.Audit | None = None,
    **parts: Any,
) -> Game:
    """A `Game`, with any of its other `parts`. The kit imagines and audits the piles, so `imagine`
    and `audit` are only for what else there is. It also gives the usual `facts` and words."""
    own = set_up, legal_moves, apply, after_texts, imagine, describe_move, audit
    for name, function in zip(_WRAPPED, own, strict=True):
        if function is not None or name in ("set_up", "legal_moves", "apply"):
            check_arguments(function, f"`{name}`", *hooks.arguments_of(name))
    layout = _checked_layout(state, imagine is not None)
    _check_columns(settings, words)
    code = [each for each in own[:5] if each]
    resolver = words and _resolver(words, settings, layout, after_texts or _nothing_follows, parts)
    if resolver:
        if refused := [name for name in _NOT_WITH_TEXTS if name in parts]:
            raise TypeError(f"a game with card texts cannot have `{refused[0]}`; leave it out")
        code += resolver.words._functions
        legal_moves, apply = resolver.legal_moves(legal_moves), resolver.apply(apply)

    def describe(state: Any, settings: Any, move: int) -> str:
        if resolver and state.table.interruption.decision:
            return resolver.describe(state.table, settings, move)
        return describe_move(state, settings, move) if describe_move else f"move {move}"

    def audit_all(state: Any, settings: Any) -> Iterator[str]:
        yield from audit_cards(layout, state, partial(card_name, settings))
        yield from audit(state, settings) if audit else ()

    def imagine_the_rest(true_state: Any, rules: Any, rng: Stream) -> Any:
        with_true_piles(layout, true_state, world := new(state))
        (imagine or _nothing_else)(world, rules, rng)
        return world

    prepare = preparer(layout)
    parts = {
        "narrate": lambda before, after, settings: changed_piles(layout, before, after, settings),
        "describe_table": lambda table, settings: table_in_words(layout, table, settings),
        "describe_seat": lambda me, settings: seat_in_words(layout, me, settings),
    } | parts
    game = CardGame(
        settings=settings,
        state=state,
        set_up=_setting_up(prepare, set_up, resolver.go_on if resolver else _nothing_follows),
        legal_moves=legal_moves,
        apply=apply,
        imagine=_imagining(dealer(layout, prepare), imagine or _nothing_else),
        describe_move=describe,
        audit=audit_all,
        own_worlds=imagine_the_rest if imagine else None,
        wrapped_code=code,
        declared_words=words._declared if words else "",
        changes_hands=words._zones.hook if words and words._zones else None,
        **parts,
    )
    if game.facts:
        return game
    facts, tags = card_facts(game, layout), game.tags or card_tags
    return replace(game, facts=facts, tags=tags, has_usual_facts=True)


def _resolver(
    words: Words, settings: Any, layout: Layout, after_texts: Kernel, parts: dict[str, Any]
) -> Resolver:
    """Its words follow the game's way to win."""
    team, lowest_wins = parts.get("team"), bool(parts.get("lowest_wins"))
    if team is not None:
        check_arguments(team, "`team`", *hooks.arguments_of("team"))
    words._settle(sheets_of(settings)[CARDS].row, bool(team), lowest_wins, bool(parts.get("won")))
    return Resolver(words, layout, after_texts, sides(team, -1 if lowest_wins else 1))


def _checked_layout(state: Any, has_imagine: bool) -> Layout:
    is_state = isinstance(state, type) and issubclass(state, CardState)
    hints = get_type_hints(state) if is_state else {}
    table = hints.get("table")
    if not (isinstance(table, type) and issubclass(table, CardTable) and "seats" in hints):
        raise TypeError(
            "`state` must extend CardState, with `seats`, and a `table` that extends CardTable"
        )
    for record, base in ((state, CardState), (table, CardTable)):
        _check_names(record, base)
    if not dtype_of(state)["seats"].shape:
        raise TypeError("the state needs `seats: Array[Seat] = array(4)`, Seat being a Record")
    layout = Layout(state)
    if not any(place.is_face_up or place.is_held for place in layout.places):
        raise TypeError("the table or a seat needs a field that is a Pile")
    if len(layout.hidden) > MAX_HIDDEN:
        raise TypeError(
            f"a game has at most {MAX_HIDDEN} piles off the table, not {len(layout.hidden)}"
        )
    known = ("table", "unused", *get_type_hints(CardState))
    for path, is_pile in fields_in(dtype_of(state)):
        if not (is_pile or has_imagine or path[0] in known or path[-1] == "unused"):
            field = next(step for step in reversed(path) if isinstance(step, str))
            raise TypeError(
                f"{field!r} is hidden and is no Pile, so the kit cannot imagine it; put it on the "
                "table if everyone knows it, or give card_game an `imagine` that makes it up"
            )
    return layout


def _check_names(record: type[Record], base: type[Record]) -> None:
    for own in record.__mro__[: record.__mro__.index(base)]:
        if taken := own.__annotations__.keys() & base.__annotations__.keys():
            raise TypeError(f"{base.__name__} already has a field {min(taken)!r}; rename yours")


def _check_columns(settings: Any, words: Words | None) -> None:
    if not (isinstance(settings, type) and issubclass(settings, Settings)):
        raise TypeError("`settings` must be a class of yours, as in `class Rules(Settings)`")
    sheets = sheets_of(settings)
    if CARDS in sheets and sheets[CARDS].most > MAX_DESIGNS:
        raise ValueError(f"the sheet of cards has room for at most {MAX_DESIGNS} rows")
    found = {
        (name, language)
        for name, each in sheets.items()
        for field in getattr(each.row, "model_fields", {}).values()
        if (language := language_of(field)) and language.is_text
    }
    wanted = {(CARDS, words._language)} if words and (words._verbs or words._zones) else set()
    if found != wanted or (words and not wanted):
        raise TypeError(
            "card texts need a verb, `words=words` in card_game, and a field such as "
            f"`effect: str = words.column()`, in the rows of a sheet called `{CARDS}`"
        )


def _setting_up(prepare: Kernel, own: Kernel, go_on: Kernel) -> Kernel:
    @kernel
    def set_up(state: Any, rules: Any, luck: int) -> None:
        prepare(state, luck)
        start_census(state.table.census)
        own(state, rules, luck)
        go_on(state, rules)

    return set_up


def _imagining(deal: Kernel, own: Kernel) -> Kernel:
    @kernel
    def imagine(world: Any, rules: Any, rng: Stream) -> None:
        deal(world, rng)
        own(world, rules, rng)

    return imagine


@kernel
def _nothing_follows(state: Any, rules: Any) -> None:
    pass


@kernel
def _nothing_else(world: Any, rules: Any, rng: Stream) -> None:
    pass
