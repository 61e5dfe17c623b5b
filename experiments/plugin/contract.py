"""Whether a `Game` is put together as the contract asks. Nothing is compiled or played here."""

import inspect
import re
from collections.abc import Iterator
from types import FunctionType
from typing import Any, get_args, get_type_hints

import numpy as np

from experiments.files.errors import BadInput
from experiments.files.lists import faults_in_sheets
from experiments.questions import GENERAL_QUESTIONS
from simulator.game import MAX_PLAYERS, Detail, Game, Table
from simulator.hooks import HOOKS, arguments_of
from simulator.jit.kernels import annotation_fault
from simulator.jit.records import Record, dtype_of, size_fault
from simulator.ledger import MAX_COLUMNS, MAX_DETAILS
from simulator.settings import Settings, sheets_of

_NEEDED = ("set_up", "legal_moves", "apply", "imagine")
# A varied parameter becomes a column, and an experiment's key.
_TAKEN = re.compile(
    r"point|game_id|turns|rounds|stalled|lead_changes|strategies|weights|(score|win|strategy)_\d"
)
_TAKEN_IF_JUDGED = re.compile(r"(win|margin|team|team_score|faction)_\d")

# A game of the first release may have a detail called "moves".
_QUESTION_TABLES = {question.name for question in GENERAL_QUESTIONS} - {"moves"}

_Fault = tuple[object, str]  # the class, field name or function at fault, and why


def check_contract(game: Game, file: str, source: str = "") -> None:
    """Raises BadInput with every mistake, each at its line of the source."""
    faults = [*_naming(game), *_settings(game), *_state(game), *_functions(game), *_details(game)]
    faults = faults or [*_way_to_win(game)]
    if faults:
        raise BadInput(*(f"{file}{_line(culprit, source)}: {why}" for culprit, why in faults))


def _line(culprit: object, source: str) -> str:
    if isinstance(culprit, FunctionType):
        return f", line {culprit.__code__.co_firstlineno}"
    word = re.escape(culprit.__name__ if isinstance(culprit, type) else str(culprit))
    found = re.search(rf"(?m)^[ \t]*(class {word}\b|{word} *[:=])", source)
    found = found or re.search(r"\bGame\(", source)
    return f", line {source.count(chr(10), 0, found.start()) + 1}" if found else ""


def _is_kind_of(value: object, base: type) -> bool:
    return isinstance(value, type) and issubclass(value, base)


def _naming(game: Any) -> Iterator[_Fault]:
    if not isinstance(game.name, str) or not game.name or not isinstance(game.title, str):
        yield "name", 'the name and the title must be text, as in name="night-ferry"'


def _settings(game: Game) -> Iterator[_Fault]:
    if not _is_kind_of(game.settings, Settings):
        yield "settings", "`settings` must be a class of yours, as in `class Rules(Settings)`"
        return
    fields = game.settings.model_fields
    if "players" not in fields:
        yield game.settings, 'the settings need `players: int = parameter(2, "players", 2, 4)`'
    for name in filter(_TAKEN.fullmatch, fields.keys() - {"rounds"}):
        yield name, f"the records already use the name {name!r}; call the parameter something else"
    yield from faults_in_sheets(game.settings)
    if game.rules is None and game.pack is None:
        yield from _plain_parameters(game.settings)
    elif game.pack is None or not _is_kind_of(game.rules, Record):
        yield "rules", "`rules`, a Record class, and `pack`, which fills one, go together"
    elif faults := list(_layout(game.rules)):
        yield from faults
    elif "players" not in get_type_hints(game.rules):
        yield game.rules, "the `rules` record needs `players: int`"


def _plain_parameters(settings: type[Settings]) -> Iterator[_Fault]:
    for name, field in settings.model_fields.items():
        if hasattr(np.record, name):
            yield name, f"numpy keeps the name {name!r} for itself; choose another"
        is_plain = field.annotation in (int, float, bool) or name in sheets_of(settings)
        if not (is_plain or settings.derived):
            cure = "make it one, or a `sheet`, or give the game `rules` and `pack`"
            yield name, f"the parameter {name!r} is not an int, a float or a bool; {cure}"


def _layout(record: Any) -> Iterator[_Fault]:
    try:
        dtype_of(record)
    except (TypeError, ValueError, NameError, RecursionError) as error:
        field = re.match(r"\w+\.(\w+)", str(error))
        yield field[1] if field else record, str(error)


def _state(game: Game) -> Iterator[_Fault]:
    if not _is_kind_of(game.state, Record):
        yield "state", "`state` must be a class of yours, as in `class State(Record)`"
        return
    if faults := list(_layout(game.state)):
        yield from faults
        return
    if fault := size_fault(dtype_of(game.state)):
        yield _largest_field(dtype_of(game.state)), f"the state {fault}"
    hints = get_type_hints(game.state)
    if not _is_kind_of(hints.get("table"), Table):
        yield game.state, "the state needs a field `table`, of a class that extends `Table`"
    if not any(_is_kind_of(each, Record) for each in get_args(hints.get("seats"))):
        yield game.state, "the state needs `seats: Array[Hand] = array(4)`, Hand being a Record"


def _largest_field(record: np.dtype[Any]) -> str:
    name = max(record.names or (), key=lambda name: record[name].itemsize)
    return _largest_field(record[name].base) if record[name].base.names else name


def _functions(game: Game) -> Iterator[_Fault]:
    for name in HOOKS:
        function, arguments = getattr(game, name, None), arguments_of(name)
        if function is None and name not in _NEEDED:
            continue
        wanted = f"`{name}` must be a plain function that takes ({', '.join(arguments)})"
        if not isinstance(function, FunctionType):
            yield name, wanted
        elif fault := annotation_fault(function):
            yield function, fault
        elif len(inspect.signature(function).parameters) != len(arguments):
            yield function, wanted
    own = game.heuristic
    if own is not None and not (
        isinstance(own, FunctionType) and own.__code__.co_argcount in (4, 5)
    ):
        yield "heuristic", "`heuristic` must be a plain function that takes (table, me, rules, rng)"


def _way_to_win(game: Game) -> Iterator[_Fault]:
    for one, many in (("team", "teams"), ("faction", "factions")):
        names = getattr(game, many)
        if not isinstance(names, list | tuple) or not all(isinstance(n, str) and n for n in names):
            yield many, f'`{many}` must be a list of names, as in {many}=["North", "South"]'
        elif bool(names) != bool(getattr(game, one)):
            why = f"`{many}`, a list of names, and `{one}`, which gives a seat's, go together"
            yield many if names else one, why
        elif names and not 2 <= len(set(names)) == len(names):
            yield many, f"`{many}` needs two names or more, each of them once"
        elif one == "team" and len(names) > MAX_PLAYERS:
            yield many, f"the limit is {MAX_PLAYERS} teams"
    if game.won and (game.team or game.tie_break):
        rivalry = "team" if game.team else "tie_break"
        yield rivalry, f"with `won` all players win or lose together, so `{rivalry}` has no use"
    if not game.is_judged:
        return
    if len(game.details) == MAX_DETAILS:
        yield "details", f"with a way to win or factions, the limit is {MAX_DETAILS - 1} details"
    columns = (name for detail in game.details if detail.name == "games" for name in detail.columns)
    for name in filter(_TAKEN_IF_JUDGED.fullmatch, [*game.settings.model_fields, *columns]):
        yield name, f"the records already use the name {name!r}; choose another"


def _details(game: Any) -> Iterator[_Fault]:
    details = game.details
    if not isinstance(details, list | tuple) or not all(isinstance(d, Detail) for d in details):
        yield "details", "`details` must be a list of Detail(name, columns)"
    elif len(details) > MAX_DETAILS or any(len(d.columns) > MAX_COLUMNS for d in details):
        yield "details", f"the limit is {MAX_DETAILS} details, of {MAX_COLUMNS} columns each"
    elif not all(re.fullmatch(r"\w+", str(detail.name)) for detail in details):
        yield "details", "a detail's name becomes a folder's; use letters, digits and _"
    elif taken := {d.name for d in details} & _QUESTION_TABLES:
        yield "details", f"{min(taken)!r} is a question's table; give the detail another name"
    elif details and game.record is None:
        yield "details", "`details` need a `record` function to fill them"
