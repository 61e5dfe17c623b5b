"""The card loop's questions, for any game with a list of cards.

`cards` prices every design in one batch, of twelve times the question's games. The cards swapped in
are extra copies, and with two players the rival gets some too. Its columns are `card`, `card_2`,
`card_3`, the same after `rival_`, and the first card's `type`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import ValidationError

from experiments.cases import Case, Value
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
from experiments.questions.card_worth import QUESTION, Deck, extremes
from experiments.questions.question import Context, Option, Question
from simulator.errors import guess_or_choices
from simulator.forks.fork import Fork
from simulator.forks.interventions import MOST_CHOSEN, swap_settings
from simulator.settings import Settings

CARDS_MENDED = 3
_FACTORS = (0.1, 0.2, 1 / 3, 0.5, 0.75, 1.5, 2, 3)
_SHARE_FOR_EACH, _MOST_SHARE = 0.15, 0.6  # of the swaps, for chosen cards


@dataclass(frozen=True)
class CardLoop:
    deck: Deck
    fork: Fork
    list_name: str
    """Its rows have a `name` and `copies`, and are the deck's last designs."""
    columns: Sequence[str]
    """Those whose numbers may be changed."""
    overrides: Sequence[Override] = ()
    brings: Sequence[str] = ()
    """The game's own questions that the deck's `usage` reads."""

    def names(self, settings: Settings) -> list[str]:
        return [design.name for design in self.deck.designs(settings.resolved())]

    def _swapping(
        self, case: Case, names: list[str], chosen: Sequence[str], share: float = 0, **labels: Value
    ) -> Case:
        """A version's number follows those of the designs."""
        numbers = [names.index(name) for name in chosen if name in names]
        share = share or min(_MOST_SHARE, _SHARE_FOR_EACH * len(numbers))
        designs = len(names) - int(labels.get("versions", 0))
        return case.labelled(self.fork.settings(**swap_settings(designs, numbers, share)), **labels)

    def _with_rows(self, context: Context, label: str, rows: Sequence[Settings]) -> Case:
        listed = Listed(label, tuple(rows), context.base.rules[self.list_name].stand_in)
        cleared: dict[str, Any] = {
            o.rule: {} for o in self.overrides if o.list_name == self.list_name
        }
        return context.base.with_rules(**cleared, **{self.list_name: listed})

    def _rows(self, context: Context) -> dict[str, Any]:
        rows: Any = edited_list(self.list_name, self.overrides, context.settings)
        return {row.name: row for row in rows}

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
        chosen = context.wishes["only_cards"]
        labels = {"only_cards": "\n".join(chosen)} if chosen else {}
        return [self._swapping(context.base, self.names(context.settings), chosen, 0, **labels)]

    def _pair_cases(self, context: Context) -> Iterator[Case]:
        answers, names = context.answers(QUESTION), self.names(context.settings)
        for one, other in likeliest_pairs(self.deck, answers) if answers else ():
            yield self._swapping(
                context.base, names, (one, other), _MOST_SHARE, one=one, other=other
            )

    def _version_cases(self, context: Context) -> Iterator[Case]:
        """A version has no copies, so it is met only where it is swapped in."""
        answers, rows = context.answers(QUESTION), self._rows(context)
        found = out_of_line(self.deck, answers) if answers else []
        with_numbers = [
            (name, each) for name in found if (each := versions(rows[name], self.columns))
        ]
        for name, edits in with_numbers[:CARDS_MENDED]:
            extra = [
                row.model_copy(update={"name": f"{name[:150]} (version {place + 1})", "copies": 0})
                for place, row in enumerate(edits)
            ]
            case = self._with_rows(context, f"versions of {name}", [*rows.values(), *extra])
            names = self.names(case.settings(context.roster.game))
            chosen = [name, *names[-len(extra) :]]
            yield self._swapping(case, names, chosen, _MOST_SHARE, edited=name, versions=len(extra))

    def _change_cases(self, context: Context) -> Iterator[Case]:
        answers, rows = context.answers("card_versions"), self._rows(context)
        if best := answers and best_versions(self.deck, answers):
            rows |= {
                name: versions(rows[name], self.columns)[place] for name, place in best.items()
            }
            case = self._with_rows(context, "suggested", [*rows.values()])
            yield self._swapping(
                case, self.names(context.settings), [*best], only_cards="\n".join(best)
            )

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


def versions(row: Settings, columns: Sequence[str]) -> list[Settings]:
    """The row with one number changed, where it can still be read; the smallest change first."""
    found: list[tuple[float, Settings]] = []
    for column in columns:
        cell = getattr(row, column)
        for number in re.finditer(r"\d+", text := str(cell)):
            old = int(number[0])
            tried = {old - 2, old - 1, old + 1, old + 2, *(round(old * each) for each in _FACTORS)}
            for new in sorted(each for each in tried - {old} if each >= 0):
                changed = type(cell)(f"{text[: number.start()]}{new}{text[number.end() :]}")
                with suppress(ValidationError):
                    version = type(row)(**dict(row) | {column: changed})
                    found.append((abs(new - old) / max(1, old), version))
    found.sort(key=lambda each: each[0])
    step = max(1, len(found) / (MOST_CHOSEN - 1))
    return [found[int(step * place)][1] for place in range(min(len(found), MOST_CHOSEN - 1))]
