"""The card loop's questions, for any game with a list of cards.

`cards` prices every design in one batch, of twelve times the question's games. The cards swapped in
are extra copies, and with two players the rival gets some too. Its columns are `card`, `card_2`,
`card_3`, the same after `rival_`, and the first card's `type`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pydantic import ValidationError

from experiments.cases import BadRules, Case, Value
from experiments.files.errors import BadInput, shown
from experiments.files.lists import Listed, Override, edited_list
from experiments.questions.card_sections import (
    best_versions,
    changes_section,
    likeliest_pairs,
    out_of_line,
    pairs_section,
    values_section,
)
from experiments.questions.card_worth import QUESTION, UNDERRATED, Deck, extremes
from experiments.questions.question import Context, Option, Question
from simulator.errors import guess_or_choices
from simulator.forks.fork import Fork
from simulator.forks.interventions import MOST_CHOSEN, swap_settings
from simulator.game import players_of
from simulator.settings import CARDS, Settings, sheets_of

CARDS_MENDED = 3
_FACTORS = (0.1, 0.2, 1 / 3, 0.5, 0.75, 1.5, 2, 3)
_LEAPS = (4, 6, 8, 12, 16)  # for a card that is so weak that it may need them
_COUNTING = re.compile(r"copies|(^|_)count$|quantity|qty|start")
_SHARE_FOR_EACH, _MOST_SHARE = 0.15, 0.6  # of the swaps, for chosen cards


@dataclass(frozen=True)
class CardLoop:
    deck: Deck
    """Its last designs are the rows of the list `cards`."""
    fork: Fork | None
    columns: Sequence[str]
    """Those whose numbers may be changed."""
    overrides: Sequence[Override] = ()
    brings: Sequence[str] = ()
    """The game's own questions that the deck's `usage` reads."""
    underrated: Callable[[Any], list[str]] = lambda settings: []
    """The cards that may be worth far more when they are bought than when they are swapped in."""

    def names(self, settings: Settings) -> list[str]:
        return [design.name for design in self.deck.designs(settings.resolved())]

    def _swapping(
        self, context: Context, case: Case, chosen: Sequence[str], share: float, **labels: Value
    ) -> Case:
        """A version's number follows those of the designs."""
        settings = case.settings(context.roster.game)
        names = self.names(settings)
        numbers = [names.index(name) for name in chosen if name in names]
        share = share or min(_MOST_SHARE, _SHARE_FOR_EACH * len(numbers))
        designs = len(names) - int(labels.get("versions", 0))
        if underrated := self.underrated(settings):
            case = replace(case, notes={UNDERRATED: underrated})
        return case.labelled(swap_settings(designs, numbers, share), **labels)

    def _with_rows(self, context: Context, label: str, rows: Sequence[Settings]) -> Case:
        listed = Listed(label, tuple(rows), context.base.rules[CARDS].stand_in)
        cleared: dict[str, Any] = {o.rule: {} for o in self.overrides if o.list_name == CARDS}
        return context.base.with_rules(**cleared, **{CARDS: listed})

    def _rows(self, context: Context) -> dict[str, Any]:
        rows: Any = edited_list(CARDS, self.overrides, context.settings)
        return {row.name: row for row in rows}

    def _versions(self, context: Context) -> dict[str, list[Settings]]:
        """For each card that is out of line and has a number to change, the furthest first."""
        answers, rows = context.answers(QUESTION), self._rows(context)
        sheet = sheets_of(context.roster.game.settings).get(CARDS)
        most = min(MOST_CHOSEN - 1, sheet.most - len(rows) if sheet else MOST_CHOSEN)
        found = {
            name: versions(rows[name], self.columns, most, _LEAPS if sheet and gap < 0 else ())
            for name, gap in (out_of_line(self.deck, answers) if answers else {}).items()
        }
        return {name: edits for name, edits in found.items() if edits}

    def _read_names(self, value: Any, settings: Settings) -> list[str]:
        offered = self.names(settings)
        if isinstance(value, str):
            value = [value] if value in offered else [name.strip() for name in value.split(",")]
        if not isinstance(value, list) or len(value) > MOST_CHOSEN:
            raise BadInput(f"must be the names of up to {MOST_CHOSEN} cards, not {shown(value)}")
        for name in map(str, value):
            if name not in offered:
                raise BadInput(f"there is no card {name!r}{guess_or_choices(name, offered)}")
        return list(dict.fromkeys(map(str, value)))

    def _value_cases(self, context: Context) -> list[Case]:
        if players_of(context.settings) == 1 and not context.roster.game.won:
            return []  # Nobody wins, and a card is judged by wins.
        chosen = context.wishes["only_cards"]
        labels = {"only_cards": "\n".join(chosen)} if chosen else {}
        return [self._swapping(context, context.base, chosen, 0, **labels)]

    def _pair_cases(self, context: Context) -> Iterator[Case]:
        answers = context.answers(QUESTION)
        for one, other in likeliest_pairs(self.deck, answers) if answers else ():
            pair = one, other
            yield self._swapping(context, context.base, pair, _MOST_SHARE, one=one, other=other)

    def _version_cases(self, context: Context) -> Iterator[Case]:
        """A version has no copies, so it is met only where it is swapped in."""
        rows = self._rows(context)
        for name, edits in [*self._versions(context).items()][:CARDS_MENDED]:
            none = {c: type(cell)(0) for c, cell in rows[name] if is_count(c, cell)}
            names = [f"{name[:150]} (version {place + 1})" for place in range(len(edits))]
            extra = [
                row.model_copy(update=none | {"name": new})
                for new, row in zip(names, edits, strict=True)
            ]
            case = self._with_rows(context, f"versions of {name}", [*rows.values(), *extra])
            with suppress(BadRules):
                yield self._swapping(
                    context, case, [name, *names], _MOST_SHARE, edited=name, versions=len(extra)
                )

    def _change_cases(self, context: Context) -> Iterator[Case]:
        answers, edits = context.answers("card_versions"), self._versions(context)
        found = best_versions(self.deck, answers) if answers else {}
        if best := {name: place for name, place in found.items() if edits.get(name, [])[place:]}:
            rows = self._rows(context) | {name: edits[name][place] for name, place in best.items()}
            case = self._with_rows(context, "suggested", [*rows.values()])
            with suppress(BadRules):
                yield self._swapping(context, case, [*best], 0, only_cards="\n".join(best))

    @property
    def questions(self) -> list[Question]:
        follow_up: Callable[..., Question] = partial(
            Question,
            method=self.fork,
            adapted=True,
            repeated=False,
            practice=lambda context: [context.base],
        )
        return [
            Question(
                QUESTION,
                "What each card adds to a deck, in wins and in points, at every point.",
                self._value_cases,
                games=4_000,
                share_per_case=12,
                method=self.fork,
                brings=(*self.brings, "card_pairs", "card_changes"),
                wishes={
                    "only_cards": Option("the cards to price, where not all", (), self._read_names)
                },
                at_every_point=True,
                on_other_lists=False,
                adapted=True,
                sections=[partial(values_section, self.deck)],
                figures=extremes(self.deck),
            ),
            follow_up(
                "card_pairs",
                "Which cards are stronger together than apart.",
                self._pair_cases,
                games=1_500,
                needs=(QUESTION,),
                sections=[pairs_section],
            ),
            follow_up(
                "card_versions",
                "What the cards furthest out of line are worth with other numbers.",
                self._version_cases,
                games=8_000,
                needs=(*self.brings, QUESTION),
            ),
            follow_up(
                "card_changes",
                "Whether the smallest change that brings a card into line holds on fresh deals.",
                self._change_cases,
                games=6_000,
                needs=("card_versions",),
                sections=[partial(changes_section, self.deck)],
            ),
        ]


def is_count(column: str, cell: Any) -> bool:
    """Whether it tells how many copies are dealt."""
    return isinstance(cell, int) and bool(_COUNTING.search(column))


def versions(
    row: Settings, columns: Sequence[str], most: int = MOST_CHOSEN - 1, leaps: Sequence[int] = ()
) -> list[Settings]:
    """The row with one number changed, where it can still be read; the smallest change first."""
    found: list[tuple[float, Settings]] = []
    for column in columns:
        cell = getattr(row, column)
        for number in re.finditer(r"\d+", text := str(cell)):
            old = int(number[0])
            tried = {old - 2, old - 1, old + 1, old + 2}
            tried |= {round(old * each) for each in (*_FACTORS, *leaps)}
            for new in sorted(each for each in tried - {old} if each >= 0):
                changed = type(cell)(f"{text[: number.start()]}{new}{text[number.end() :]}")
                with suppress(ValidationError):
                    version = type(row)(**dict(row) | {column: changed})
                    found.append((abs(new - old) / max(1, old), version))
    found.sort(key=lambda each: each[0])
    count = min(len(found), most)
    return [found[place * len(found) // count][1] for place in range(count)]
