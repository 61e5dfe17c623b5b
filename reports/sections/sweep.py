"""The main figures against whatever a sweep varies."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from reports.analysis.figures import Figure, Figures
from reports.analysis.games import games_of
from reports.analysis.points import (
    Parameter,
    RuleEffect,
    effects_on,
    parameters_of,
    players_named,
    point_table,
)
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Cell, Chart, Finding, Section, Shown, Table
from reports.page.words import SHARE, SHARE_CHANGES, Unit, listed, rule_words, seat_name, written
from reports.sections.general import to_aim_for
from reports.sections.players import Adaptation, adaptation
from reports.sections.targets import targets_of, told_together
from reports.statistics.estimates import Estimate, Verdict, bonferroni

# The setting of a sweep at which the seats, teams or factions are most even.


_SIDES = {
    "seat_advantage": "seats",
    "seat_payoff_advantage": "seats",
    "team_advantage": "teams",
    "faction_advantage": "factions",
}
_MOST_CHARTED = 12

Setting = tuple[int, ...]  # a place in the levels of each rule


def fairest_settings(
    run: RunData, figures: Sequence[Figure], parameters: Sequence[Parameter]
) -> Iterator[tuple[Figure, Finding]]:
    """A designer picks the rules but not who plays, so each setting counts at its worst table."""
    rules = [each for each in parameters if not _is_about_players(each.name)]
    for figure in (each for each in figures if each.name in _SIDES and rules):
        estimate = figure.of(run)
        points: dict[Setting, list[int]] = defaultdict(list)
        for point in np.flatnonzero(np.isfinite(estimate.value)):
            points[tuple(rule.places[point] for rule in rules)].append(int(point))
        tables = max(map(len, points.values()), default=0)
        worst = [
            max(own, key=lambda point: estimate.value[point])
            for own in points.values()
            if len(own) == tables
        ]
        order = sorted(worst, key=lambda point: estimate.value[point])
        if order and np.ptp(estimate.value[order]) >= figure.smallest:
            found = _fairest_finding(run, figure, estimate, rules, order, tables > 1)
            if found:
                yield figure, found


def _is_about_players(name: str) -> bool:
    return name.partition(".")[0] in ("players", "strategies", "weights")


def _fairest_finding(
    run: RunData,
    figure: Figure,
    estimate: Estimate,
    rules: Sequence[Parameter],
    order: Sequence[int],
    is_worst_table: bool,
) -> Finding | None:
    """`order` has a point for each setting, the fairest first. None if they are not told apart."""

    def spelt(point: int) -> str:
        return listed((f"{r.name} = {written(r.levels[r.places[point]])}" for r in rules), 99)

    sizes = dict(zip(order, estimate[order].intervals(bonferroni(len(order))), strict=True))
    best, sides = order[0], _SIDES[figure.name]
    close = [point for point in order[1:] if not sizes[point].low > sizes[best].high]
    if len(close) == len(order) - 1:
        return None
    today = [at for at in order if all(r.levels[r.places[at]] == r.today for r in rules)]
    text = f"The {sides} are fairest with {spelt(best)}. {_edge(run, figure, estimate, best)}"
    if is_worst_table:
        text += " That is at the least fair of the tables that played it."
    if today and today != [best]:
        text += f" With today's rules the advantage is {figure.unit.show(sizes[today[0]].value)}."
    if close:
        others = f"; so may {len(close) - 1} more" if close[1:] else ""
        text += f" It may be as fair with {spelt(close[0])}{others}."
    if today and today[0] in (best, *close):
        action = f"Keep today's rules: none of these is surely fairer to the {sides}."
    elif sizes[best].verdict(figure.smallest) == Verdict.MATTERS:
        action = f"Try {spelt(best)}, and then values near it: even there the {sides} are uneven."
    else:
        action = f"Try {spelt(best)}."
    shown = list(dict.fromkeys([*order[: _MOST_CHARTED - 1], *today]))
    labels = [
        ", ".join(written(r.levels[r.places[at]]) for r in rules)
        + (" (today)" if at in today else "")
        for at in shown
    ]
    unit = figure.unit
    chart = charts.dots(
        f"{figure.title}, by {listed((rule.name for rule in rules), 99)}",
        labels,
        estimate[shown],
        f"{figure.title}, % points" if unit.percent else figure.title,
        unit,
        bars=True,
        note="Shorter is fairer.",
    )
    return Finding(text, Verdict.MATTERS, 82, chart, sizes[best], action=action)


def _edge(run: RunData, figure: Figure, estimate: Estimate, point: int) -> str:
    if figure.name != "seat_advantage":
        return f"There the advantage is {figure.unit.show(estimate.value[point])}."
    games = games_of(run)
    shares, fair = games.seat_wins.value[point], 1 / games.players[point]
    seat = int(np.nanargmax(np.abs(shares - fair).round(12)))
    return (
        f"There the {seat_name(seat)} wins {SHARE.number(shares[seat])} of games, where "
        f"{SHARE.number(fair)} is fair."
    )


_MOST_CHARTS = 8
_MOST_LINES = 5
_MOST_ROWS_OF_DOTS = 40
_METHOD = (
    "Every setting is played on the same deals, so a change is measured deal by deal. It is the "
    "distance between the two values of a parameter at which the figure is lowest and highest; its "
    "interval allows for having picked those two, and for all the changes in the table.\n\n"
)
_HELD = (
    "Where several parameters vary, the others are held at today's values if it matters there, and "
    "otherwise where it does most. So it is negligible only if it is so throughout. "
)
_FITTED = (
    "Not every combination was played, so each figure is fitted as a sum of one curve for each "
    "parameter, a parabola where it has many values. What the fit misses widens the intervals. "
    "If it misses by enough to matter, no parameter is called negligible. "
)


def sweep_section(run: RunData, figures: Figures) -> Section | None:
    if len(run.played_points) < 2:
        return None
    parameters = parameters_of(run, run.manifest.today)
    named = run.manifest.targets.keys() - told_together(targets_of(run.manifest.targets, figures))
    main = [each for name, each in figures.items() if each.main or name in named]
    estimates = {figure: figure.of(run) for figure in main}
    effects = [
        effect
        for figure, estimate in estimates.items()
        for effect in effects_on(figure, estimate, parameters, len(main) * len(parameters))
    ]
    effects.sort(key=lambda each: (each.verdict != Verdict.MATTERS, -abs(each.size)))
    drawn = {each: _chart(each, estimates[each.figure], parameters) for each in _to_draw(effects)}
    overview = [_overview(effects, main, parameters)] if len(parameters) > 1 and effects else []
    fitted = any(effect.fitted for effect in effects)
    title = "What the sweep changes"
    by_reach = dict.fromkeys([*(effect.parameter for effect in effects), *parameters])
    fairest = dict(fairest_settings(run, main, parameters))
    findings = [
        _finding(run, each, effects, drawn, len(parameters) > 1, fairest) for each in by_reach
    ]
    tables = [_effect_table(effects), point_table(run, "Every setting", main, every=True)]
    method = _METHOD + (_FITTED if fitted else _HELD) + players_named(run)
    summary = {"effects": [_row(run, each) for each in effects]}
    shown = [*(each.chart for each in fairest.values() if each.chart), *overview, *drawn.values()]
    return Section(title, [*fairest.values(), *findings], shown, tables, method, summary=summary)


def _to_draw(effects: Sequence[RuleEffect]) -> list[RuleEffect]:
    """Each parameter's leading effect, each figure's largest, and then any other that matters."""
    parameters = dict.fromkeys(effect.parameter for effect in effects)
    by_figure = {effect.figure: effect for effect in reversed(effects)}
    firsts = [_leading([e for e in effects if e.parameter is each]) for each in parameters]
    seconds = [each for each in effects if each in by_figure.values()]
    others = [each for each in effects if each.verdict == Verdict.MATTERS]
    return list(dict.fromkeys([*firsts[: _MOST_CHARTS // 2], *seconds, *others]))[:_MOST_CHARTS]


def _ends(effect: RuleEffect) -> list[str]:
    levels = (effect.levels[effect.start], effect.levels[effect.end])
    return [f"{level:.4g}" if isinstance(level, float) else written(level) for level in levels]


def _name(figure: Figure) -> str:
    return figure.title[0].lower() + figure.title[1:]


def _adapted(run: RunData, effect: RuleEffect) -> Adaptation | None:
    name = effect.parameter.name
    return None if _is_about_players(name) else adaptation(run, name, effect.figure.name)


def _finding(
    run: RunData,
    parameter: Parameter,
    effects: Sequence[RuleEffect],
    drawn: dict[RuleEffect, Chart],
    has_others: bool,
    settled: Collection[Figure],
) -> Finding:
    own = [effect for effect in effects if effect.parameter is parameter]
    if not own:
        return Finding(
            f"There are too few settings or games to tell what {parameter.name} does.",
            Verdict.UNDECIDED,
        )
    top, name = _leading(own), _rule(parameter)
    chart, players = drawn.get(top), _adapted(run, top)
    trust = players.words if players else ""
    if all(effect.verdict == Verdict.NEGLIGIBLE for effect in own):
        text = f"Changing {name} moves none of the main figures by enough to matter."
        action = "Of the values tried, pick the one that feels best at the table."
        return Finding(text, Verdict.NEGLIGIBLE, 55, chart, trust=trust, action=action)
    told = _as_told(top)
    text = _change(told, is_today=told.levels[told.start] == parameter.today)
    if top.held:
        text += f" That is with {_held(top)}."
    elif has_others:
        text += " That is an average over the rest of the sweep."
    if also := [_name(e.figure) for e in own if e.verdict == Verdict.MATTERS and e is not top]:
        text += f" It also moves {listed(also, 4)}."
    rank, action = 75, to_aim_for(top.figure.name, "value")
    if top.verdict != Verdict.MATTERS:
        rank, action = 50, "Play more games (--games) to tell whether that matters."
        if top.is_tangled:
            action = "Some rules act together, so vary this with a few others, without --sample."
    # That more players change a game is no news.
    rank, action = (15, "") if parameter.name == "players" else (rank, action)
    if top.figure in settled:  # The fairest setting is the one thing to try for it.
        rank, action = 0, ""
    return Finding(text, top.verdict, rank, chart, told.change, trust=trust, action=action)


def _as_told(effect: RuleEffect) -> RuleEffect:
    """From today's value, where that gives the same verdict."""
    other = effect.from_today
    return other if other and other.verdict == effect.verdict else effect


def _leading(effects: Sequence[RuleEffect]) -> RuleEffect:
    """Of one parameter's, largest first. A game's length goes first, as the rest follow from it."""
    matter = [each for each in effects if each.verdict == Verdict.MATTERS]
    lengths = (e for e in matter if e.figure.is_length)
    undecided = (each for each in effects if each.verdict == Verdict.UNDECIDED)
    return next(chain(lengths, matter, undecided, effects))


def _held(effect: RuleEffect) -> str:
    return listed(
        (f"{rule_words(name)} = {written(value)}" for name, value in effect.held.items()), 99
    )


def _rule(parameter: Parameter) -> str:
    return "the number of players" if parameter.name == "players" else rule_words(parameter.name)


def _change(effect: RuleEffect, is_today: bool) -> str:
    figure, parameter, (start, end) = effect.figure, effect.parameter, _ends(effect)
    first, last = (effect.curve.value[place] for place in (effect.start, effect.end))
    verb = "raise" if last > first else "lower"
    verb = f"{verb}s" if effect.change.low > 0 or effect.change.high < 0 else f"may {verb}"
    size = replace(figure.unit.change, signed=False).show(abs(effect.change.value))
    today = (
        "" if is_today or parameter.today is None else f" Today it is {written(parameter.today)}."
    )
    former = f"today's {start}" if is_today else start
    return (
        f"Setting {_rule(parameter)} to {end}, in place of {former}, {verb} {_name(figure)} by "
        f"{size}.{today} The figure goes from {figure.unit.number(first)} to "
        f"{figure.unit.number(last)}."
    )


def _chart(effect: RuleEffect, estimate: Estimate, parameters: Sequence[Parameter]) -> Chart:
    figure, parameter = effect.figure, effect.parameter
    title = f"{figure.title}, by {_rule(parameter)}"
    title += "" if parameter.today is None else f" (today {written(parameter.today)})"
    unit, others = figure.unit, [each for each in parameters if each is not parameter]
    axis = f"{figure.title}, % points" if unit.percent and unit.name else figure.title
    lines = partial(
        charts.lines,
        title,
        x_axis=parameter.name,
        y_axis=axis,
        unit=unit,
        least_span=2 * figure.smallest,
    )
    if effect.fitted and parameter.numeric:
        order = np.argsort(parameter.places)
        x = np.array(parameter.levels)[parameter.places[order]]
        fit = {"Fitted": np.interp(x, effect.levels, effect.curve.value)}
        note = "Each dot is a setting of the sweep, where the other parameters differ too."
        return lines(x, estimate[order], exact=fit, joined=False, note=note)
    series = _lines(effect, estimate, others)
    note = f"Averaged over {listed(each.name for each in others)}." if others else ""
    note = f"With {_held(effect)}." if effect.held else note
    note = note if "" in series else ""
    if parameter.numeric:
        return lines(effect.levels, series, note=note)
    labels = [written(level) for level in effect.levels[:_MOST_ROWS_OF_DOTS]]
    series = {label: each[: len(labels)] for label, each in series.items()}
    return charts.dots(title, labels, series, axis, unit, note=note)


def _lines(
    effect: RuleEffect, estimate: Estimate, others: Sequence[Parameter]
) -> dict[str, Estimate]:
    """A series for each value of the one other parameter, if they are few."""
    few = len(others) == 1 and len(others[0].levels) <= _MOST_LINES
    if effect.fitted or not few or not np.isfinite(estimate.value).all():
        return {"": effect.curve}
    (other,), order = others, np.argsort(effect.parameter.places)
    return {
        f"{other.name} = {written(level)}": estimate[order[other.places[order] == place]]
        for place, level in enumerate(other.levels)
    }


def _overview(
    effects: Sequence[RuleEffect], figures: Sequence[Figure], parameters: Sequence[Parameter]
) -> Chart:
    sizes = np.full((len(parameters), len(figures)), np.nan)
    undecided = np.zeros(sizes.shape, bool)
    for effect in effects:
        cell = parameters.index(effect.parameter), figures.index(effect.figure)
        sizes[cell], undecided[cell] = effect.size, effect.verdict == Verdict.UNDECIDED
    top = effects[0]
    return charts.heat_map(
        f"Which parameters move which figures: {top.parameter.name} moves {_name(top.figure)} most"
        if top.verdict == Verdict.MATTERS
        else "Which parameters move which figures: none is shown to matter",
        sizes,
        [parameter.name for parameter in parameters],
        [figure.title for figure in figures],
        "",
        "",
        Unit(digits=0 if np.nanmax(np.abs(sizes)) >= 10 else 1),
        deepest=10,
        faint=undecided,
        note="The change as the parameter goes up, in multiples of the smallest change that "
        "matters: beyond 1 or −1 it matters. Brackets mean undecided; a blank, too few games.",
    )


def _effect_table(effects: Sequence[RuleEffect]) -> Table:
    is_held = any(effect.held for effect in effects)
    rows: list[list[Cell]] = [
        [
            effect.parameter.name,
            effect.figure.title,
            " to ".join(_ends(effect)),
            Shown(effect.change, effect.figure.unit.change),
            Shown(effect.figure.smallest, effect.figure.unit),
            effect.verdict,
            *([_held(effect) or "the others averaged"] if is_held else []),
        ]
        for effect in map(_as_told, effects)
    ]
    columns = ["Parameter", "Figure", "Going from", "Change", "Matters from", "Verdict"]
    columns += ["With"] if is_held else []
    return Table("What each parameter does", columns, rows, SHARE_CHANGES)


def _row(run: RunData, effect: RuleEffect) -> dict[str, object]:
    players = _adapted(run, effect)
    return {
        "parameter": effect.parameter.name,
        "figure": effect.figure.name,
        "from": effect.levels[effect.start],
        "to": effect.levels[effect.end],
        "change": effect.change.value,
        "low": effect.change.low,
        "high": effect.change.high,
        "verdict": effect.verdict,
        "with": dict(effect.held),
        "adapted": players and players.adapted,
        "bound": players and players.is_bound,
    }
