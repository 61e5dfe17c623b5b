"""What an experiment wants of its figures: `[targets]` and `[precision]`."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from experiments.cases import Case
from experiments.files.errors import BadInput, Mistakes, log, shown
from experiments.plugin.plugin import outline_of
from experiments.questions.move_kinds import catalogue_of
from experiments.setup.experiment import (
    FEWEST_QUESTION_GAMES,
    Experiment,
    playable_points,
    with_needs,
)
from experiments.setup.experiment_file import DEFAULT_GAMES
from experiments.setup.levers import EVERY, NAMED_EVERY
from experiments.setup.points import dotted
from reports.analysis.figures import Figure, Figures
from reports.analysis.moves import QUESTION as MOVES
from reports.analysis.moves import USE, WORTH, is_of_one_kind, of_one_kind
from reports.sections.targets import Target, targets_of
from simulator.errors import did_you_mean
from simulator.game import MAX_PLAYERS
from simulator.settings import Settings


def check_goals(experiment: Experiment) -> Experiment:
    """Raises BadInput with every mistake. The result also asks the questions that they need."""
    file, place = experiment.file, experiment.source.place
    figures, mistakes = figures_of(experiment), Mistakes()
    ranges: dict[str, list[float | None]] = {}
    given = dict(dotted(file.targets))
    for name, wanted in given.items():
        with mistakes.gathered(place("targets", name)):
            if name.partition(".")[2] == EVERY:
                if name not in figures:
                    cards = _every_card(name, figures)
                    ends = _range(cards[0], wanted)
                    ranges |= {each.name: ends for each in cards if each.name not in given}
                    continue
                log.warning("%s: %s", place("targets", name), NAMED_EVERY)
            figure = _figure(name, figures)
            is_covered = figure.card and f"{name.partition('.')[0]}.{EVERY}" in given
            if not (is_covered and wanted == [-math.inf, math.inf]):
                ranges[name] = _range(figure, wanted)
    for name, error in file.precision.items():
        written = experiment.source.content.get("precision", {})
        in_file = isinstance(written, Mapping) and written.get(name) is error
        with mistakes.gathered(place("precision", name) if in_file else f"--precision {name}"):
            _figure(name, figures)
            if not _is_number(error) or not 0 < error < math.inf:
                raise BadInput(f"must be an error above 0, such as 0.05, not {shown(error)}")
    mistakes.raise_any()
    needed = questions_for(experiment, (figures[name] for name in [*ranges, *file.precision]))
    return replace(experiment, questions={**experiment.questions, **needed}).with_keys(
        targets=ranges
    )


def figures_of(experiment: Experiment) -> dict[str, Figure]:
    by_count = {repr(point.rules.get("players")): point for point in experiment.points}
    most = max((n for n, _ in playable_points(experiment, by_count.values())), default=MAX_PLAYERS)
    labels = dict.fromkeys(label for point in experiment.points for label in point.lineup(most))
    plugin, rules = experiment.roster.plugin, [each.resolved() for each in _each_sheet(experiment)]
    points = (p.settings(plugin.game) for _, p in playable_points(experiment, experiment.points))
    rows = {figure.name: figure for figure in outline_of(plugin).row_figures(rules)}
    return plugin.figures(most, labels, points) | rows | _move_figures(experiment)


def _each_sheet(experiment: Experiment) -> list[Settings]:
    """Those of the first point, and of one point for each other set of sheets."""
    firsts: dict[object, Case] = {}
    for point in experiment.points:
        firsts.setdefault(
            tuple(point.rules[n].label for n in experiment.roster.plugin.lists), point
        )
    points = playable_points(experiment, firsts.values())
    return [point.settings(experiment.roster.game) for _, point in points]


def _move_figures(experiment: Experiment) -> dict[str, Figure]:
    """Finding a game's moves takes some play, so it is done only if one is named."""
    file, game = experiment.file, experiment.roster.game
    named = [*dict(dotted(file.targets)), *file.precision]
    if not any(map(is_of_one_kind, named)) or MOVES not in experiment.roster.questions:
        return {}
    every = _each_sheet(experiment)
    kinds = catalogue_of(game, every[0]).kinds if every else []
    sheets = dict.fromkeys(kind.sheet for kind in kinds if kind.card)
    rows = [row for settings in every for sheet in sheets for row in getattr(settings, sheet)]
    # A card may cost too much for random play ever to be offered it, so any with copies counts.
    cards = {kind.card for kind in kinds} | {row.name for row in rows if getattr(row, "copies", 1)}
    names = [*(row.name for row in rows), *(n for kind in kinds for n in (kind.name, kind.words))]
    return {key + name: of_one_kind(key + name, cards) for name in names for key in (WORTH, USE)}


def _every_card(name: str, figures: Figures) -> list[Figure]:
    cards = [each for each in figures.values() if each.card]
    if found := [each for each in cards if each.name == name.removesuffix(EVERY) + each.card]:
        return found
    offered = dict.fromkeys(f'{each.name.partition(".")[0]}."{EVERY}"' for each in cards)
    if offered:
        raise BadInput(f"there is no such figure for each card; try {' or '.join(offered)}")
    raise BadInput(
        f'"{EVERY}" stands for every card of a sheet that a move takes, and this figure has none; '
        f'write {USE}"{EVERY}" or {WORTH}"{EVERY}" in a game with such a sheet, or name one move'
    )


def required_targets(experiment: Experiment) -> list[Target]:
    if not experiment.file.targets:
        example = next(iter(figures_of(experiment)))
        raise BadInput(
            f"{experiment.source.path or experiment.source.name} has no design targets. Give an "
            f"experiment file a [targets] table with lines such as {example} = [12, 15]; "
            "`balance list` shows the figures"
        )
    return targets_of(experiment.file.targets, figures_of(experiment))


def with_target_questions(experiment: Experiment) -> Experiment:
    """With just the questions that its targets need."""
    figures = (target.figure for target in required_targets(experiment))
    context = replace(experiment, questions=questions_for(experiment, figures))
    return context.with_keys(second_opinions=False)


def questions_for(experiment: Experiment, figures: Iterable[Figure]) -> dict[str, int]:
    """The games for each case of each question behind these figures, in the order to ask them."""
    offered, file = experiment.roster.plugin.questions, experiment.file
    written = experiment.source.content.get("games", DEFAULT_GAMES)
    scale = file.games / written if type(written) is int and written > 0 else 1
    names = with_needs(offered, (figure.question for figure in figures if figure.question))
    return {
        name: experiment.questions.get(name)
        or max(
            FEWEST_QUESTION_GAMES, round(file.question_games.get(name, offered[name].games) * scale)
        )
        for name in names
    }


def _figure(name: str, figures: Figures) -> Figure:
    if name not in figures:
        nearest = did_you_mean(name, figures)
        raise BadInput(f"there is no such figure{nearest} (`balance list` shows them all)")
    return figures[name]


def _range(figure: Figure, wanted: Any) -> list[float | None]:
    """An open end becomes None, which the manifest can hold."""
    if not isinstance(wanted, list) or len(wanted) != 2 or not all(map(_is_number, wanted)):
        raise BadInput(
            f"must be a lowest and a highest value, such as [12, 15] or [0.25, inf], "
            f"not {shown(wanted)}"
        )
    low, high = wanted
    if low > high:
        raise BadInput(f"the lower number comes first: write [{high}, {low}]")
    if math.isinf(low) and math.isinf(high):
        raise BadInput("at least one end must be a number")
    if figure.unit.percent and any(1 < abs(end) < math.inf for end in wanted):
        raise BadInput("a share is a fraction: write 0.25 for 25%, or inf for an open end")
    if figure.unit.percent and low == high:
        around = [max(0, low - 0.001) if low >= 0 else low - 0.001, min(1, high + 0.001)]
        raise BadInput(
            "no number of games can show that a share is exactly one value; give it some room, "
            f"as in [{around[0]:g}, {around[1]:g}]"
        )
    return [end if math.isfinite(end) else None for end in wanted]


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and (abs(value) < 1e300 or abs(value) == math.inf)
