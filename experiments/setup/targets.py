"""What an experiment wants of its figures: `[targets]` and `[precision]`."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from experiments.files.errors import BadInput, Mistakes, shown
from experiments.questions.moves import move_names
from experiments.setup.experiment import (
    FEWEST_QUESTION_GAMES,
    Experiment,
    playable_points,
    with_needs,
)
from experiments.setup.experiment_file import DEFAULT_GAMES
from experiments.setup.points import dotted
from reports.analysis.figures import Figure, Figures
from reports.analysis.moves import QUESTION as MOVES
from reports.analysis.moves import USE, WORTH, is_of_one_kind, of_one_kind
from reports.sections.targets import Target, targets_of
from simulator.errors import did_you_mean
from simulator.game import MAX_PLAYERS


def check_goals(experiment: Experiment) -> Experiment:
    """Raises BadInput with every mistake. The result also asks the questions that they need."""
    file, place = experiment.file, experiment.source.place
    figures, mistakes, ranges = figures_of(experiment), Mistakes(), {}
    for name, wanted in dotted(file.targets):
        with mistakes.gathered(place("targets", name)):
            ranges[name] = _range(_figure(name, figures), wanted)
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
    plugin, playable = experiment.roster.plugin, playable_points(experiment, experiment.points[:1])
    rules = [point.settings(plugin.game).resolved() for _, point in playable]
    points = (p.settings(plugin.game) for _, p in playable_points(experiment, experiment.points))
    rows = {figure.name: figure for figure in plugin.report.row_figures(rules)}
    return plugin.figures(most, labels, points) | rows | _move_figures(experiment)


def _move_figures(experiment: Experiment) -> dict[str, Figure]:
    """Finding a game's moves takes some play, so it is done only if one is named."""
    file, game = experiment.file, experiment.roster.game
    named = [*dict(dotted(file.targets)), *file.precision]
    if not any(map(is_of_one_kind, named)) or MOVES not in experiment.roster.questions:
        return {}
    points = playable_points(experiment, experiment.points[:1])
    names = [name for _, point in points for name in move_names(game, point.settings(game))]
    return {key + name: of_one_kind(key + name) for name in names for key in (WORTH, USE)}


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
