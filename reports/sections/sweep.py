"""The main figures against whatever a sweep varies."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from reports.analysis.effects import Effect, Parameter, effects_on, parameters_of
from reports.analysis.figures import Figure, Figures
from reports.analysis.points import players_named, point_table
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Cell, Chart, Finding, Section, Shown, Table
from reports.page.words import SHARE_CHANGES, Unit, listed, written
from reports.statistics.estimates import Estimate, Verdict

_MOST_CHARTS = 8
_MOST_LINES = 5
_MOST_ROWS_OF_DOTS = 40
_METHOD = (
    "Every point is played on the same deals, so a change is measured deal by deal. It is the "
    "distance between the two values of a parameter at which the figure is lowest and highest; its "
    "interval allows for having picked those two, and for all the changes in the table.\n\n"
)
_AVERAGED = "Where several parameters vary, each one's effect is averaged over the others' values. "
_FITTED = (
    "Not every combination was played, so each figure is fitted as a sum of one curve for each "
    "parameter, a parabola where it has many values. What the fit misses widens the intervals. "
    "Parameters that act only together do not show. "
)


def sweep_section(run: RunData, figures: Figures) -> Section | None:
    if len(run.played_points) < 2:
        return None
    parameters = parameters_of(run)
    main = [each for name, each in figures.items() if each.main or name in run.manifest.targets]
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
    findings = [_finding(each, effects, drawn, len(parameters) > 1) for each in by_reach]
    tables = [_effect_table(effects), point_table(run, "Every point", main, every=True)]
    method = _METHOD + (_FITTED if fitted else _AVERAGED) + players_named(run)
    summary = {"effects": [_row(effect) for effect in effects]}
    return Section(title, findings, [*overview, *drawn.values()], tables, method, summary=summary)


def _to_draw(effects: Sequence[Effect]) -> list[Effect]:
    """Each parameter's largest effect, each figure's, and then any other that matters."""
    by_parameter = {effect.parameter: effect for effect in reversed(effects)}
    by_figure = {effect.figure: effect for effect in reversed(effects)}
    firsts = [each for each in effects if each in by_parameter.values()][: _MOST_CHARTS // 2]
    seconds = [each for each in effects if each in by_figure.values()]
    others = [each for each in effects if each.verdict == Verdict.MATTERS]
    return list(dict.fromkeys([*firsts, *seconds, *others]))[:_MOST_CHARTS]


def _ends(effect: Effect) -> list[str]:
    levels = (effect.levels[effect.start], effect.levels[effect.end])
    return [f"{level:.4g}" if isinstance(level, float) else written(level) for level in levels]


def _name(figure: Figure) -> str:
    return figure.title[0].lower() + figure.title[1:]


def _finding(
    parameter: Parameter, effects: Sequence[Effect], drawn: dict[Effect, Chart], averaged: bool
) -> Finding:
    own = [effect for effect in effects if effect.parameter is parameter]
    if not own:
        return Finding(
            f"There are too few points or games to tell what {parameter.name} does.",
            Verdict.UNDECIDED,
        )
    top, chart = own[0], drawn.get(own[0])
    if all(effect.verdict == Verdict.NEGLIGIBLE for effect in own):
        text = f"{parameter.name} moves none of the main figures by enough to matter."
        return Finding(text, Verdict.NEGLIGIBLE, 55, chart)
    if top.verdict == Verdict.NEGLIGIBLE:
        top = next(effect for effect in own if effect.verdict == Verdict.UNDECIDED)
    start, end = _ends(top)
    text = (
        f"Going from {parameter.name} = {start} to {end} changes {_name(top.figure)} by "
        f"{top.figure.unit.change.show(top.change)}"
        + (", on average over the rest of the sweep." if averaged else ".")
    )
    if also := [_name(each.figure) for each in own[1:] if each.verdict == Verdict.MATTERS]:
        text += f" It also moves {listed(also)}."
    rank = 75 if top.verdict == Verdict.MATTERS else 50
    # That more players change a game is no news.
    rank = 15 if parameter.name == "players" else rank
    return Finding(text, top.verdict, rank, drawn.get(top), top.change)


def _title(effect: Effect) -> str:
    figure, name = effect.figure, effect.parameter.name
    name = "the number of players" if name == "players" else name
    if effect.verdict == Verdict.NEGLIGIBLE:
        return f"{figure.title}: {name} makes no difference that matters"
    first, last = (effect.curve.value[place] for place in (effect.start, effect.end))
    (start, end), unit = _ends(effect), figure.unit
    doubt = ", but undecided" if effect.verdict == Verdict.UNDECIDED else ""
    moved = f"from {unit.number(first)} to {unit.number(last)}"
    return f"{figure.title}: {moved} as {name} goes from {start} to {end}{doubt}"


def _chart(effect: Effect, estimate: Estimate, parameters: Sequence[Parameter]) -> Chart:
    figure, parameter, title = effect.figure, effect.parameter, _title(effect)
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
        note = "Each dot is a point of the sweep, where the other parameters differ too."
        return lines(x, estimate[order], exact=fit, joined=False, note=note)
    series = _lines(effect, estimate, others)
    note = f"Averaged over {listed(each.name for each in others)}." if others else ""
    note = note if "" in series else "The title gives the average of the series."
    if parameter.numeric:
        return lines(effect.levels, series, note=note)
    labels = [written(level) for level in effect.levels[:_MOST_ROWS_OF_DOTS]]
    series = {label: each[: len(labels)] for label, each in series.items()}
    return charts.dots(title, labels, series, axis, unit, note=note)


def _lines(effect: Effect, estimate: Estimate, others: Sequence[Parameter]) -> dict[str, Estimate]:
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
    effects: Sequence[Effect], figures: Sequence[Figure], parameters: Sequence[Parameter]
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


def _effect_table(effects: Sequence[Effect]) -> Table:
    rows: list[list[Cell]] = [
        [
            effect.parameter.name,
            effect.figure.title,
            " to ".join(_ends(effect)),
            Shown(effect.change, effect.figure.unit.change),
            Shown(effect.figure.smallest, effect.figure.unit),
            effect.verdict,
        ]
        for effect in effects
    ]
    columns = ["Parameter", "Figure", "Going from", "Change", "Matters from", "Verdict"]
    return Table("What each parameter does", columns, rows, SHARE_CHANGES)


def _row(effect: Effect) -> dict[str, object]:
    return {
        "parameter": effect.parameter.name,
        "figure": effect.figure.name,
        "from": effect.levels[effect.start],
        "to": effect.levels[effect.end],
        "change": effect.change.value,
        "low": effect.change.low,
        "high": effect.change.high,
        "verdict": effect.verdict,
    }
