"""Which points of a run are like a playtest: the same table and rules, whoever plays."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from reports.data import RunData
from reports.page.words import the_players, written

PLAYERS = "players"
Setting = Mapping[str, str]  # by rule, its value as an experiment file has it


def _seats_players(run: RunData, name: str) -> bool:
    """Whether a varied key says who plays, and not what the rules are."""
    of_a_tournament = run.is_tournament and name in ("one", "field")
    return of_a_tournament or name == "strategies" or name.startswith("weights.")


def varied_rules(run: RunData) -> list[str]:
    """Without the player count."""
    return [name for name in run.varied if name != PLAYERS and not _seats_players(run, name)]


def fixed_rules(run: RunData) -> list[str]:
    """Those that are not varied, with the cells of lists, such as `card_cost.Smithy`."""
    return [name for name in _rule_values(run, 0) if name != PLAYERS and name not in run.varied]


def _rule_values(run: RunData, point: int) -> dict[str, Any]:
    rules, lists = run.rules(point), run.manifest.lists
    rows = [row for name in lists for row in rules[name] if "name" in row]
    values: dict[str, Any] = {}
    for rule, value in rules.items():
        if isinstance(value, Mapping):
            column = next((c for row in rows for c in row if rule.endswith(f"_{c}")), None)
            cells = {row["name"]: row[column] for row in rows if column in row} | dict(value)
            values |= {f"{rule}.{key}": cell for key, cell in cells.items()}
        elif rule not in lists:
            values[rule] = value
    return values


def setting_at(run: RunData, point: int, also: Iterable[str] = ()) -> Setting:
    """The player count, the varied rules, and these fixed ones."""
    values = run.values[point]
    rules = {name: written(values[name]) for name in varied_rules(run) if name in values}
    if fixed := [name for name in also if name != PLAYERS and name not in rules]:
        known = _rule_values(run, point)
        rules |= {name: written(known.get(name, "none")) for name in fixed}
    return {PLAYERS: str(len(run.cases()[point].strategies))} | rules


def setting_label(run: RunData, point: int) -> str:
    """As in "3 players, draft_size = 8"."""
    players, *rules = setting_at(run, point).items()
    return ", ".join([f"{players[1]} players", *(f"{name} = {value}" for name, value in rules)])


def line_ups(run: RunData) -> dict[str, list[int]]:
    """The played points of each line-up, under a label such as "the default player"."""
    keys = [name for name in run.varied if _seats_players(run, name)]
    found: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for point in run.played_points:
        found[tuple(map(run.values[point].get, keys))].append(point)

    def label(points: list[int]) -> str:
        values = run.values[points[0]]
        if run.is_tournament:
            return f"{values['one']} against {values['field']}"
        names = (name for point in points for name in run.cases()[point].strategies)
        weights = [f"{k.rpartition('.')[2]} = {written(values[k])}" for k in keys if "." in k]
        return the_players(names) + f" ({', '.join(weights)})" * bool(weights)

    return {label(points): points for points in found.values()}
