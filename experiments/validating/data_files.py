"""What was understood of an experiment."""

from typing import Any

from experiments.files.errors import log
from experiments.plugin.cases import Listed, column_value
from experiments.setup.experiment import Experiment
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_study
from experiments.setup.tune_table import order_of
from experiments.validating.code_files import play_a_few
from experiments.validating.list_files import lists_of

_LINEUPS_TRIED = 10


def experiment_file(name: str) -> dict[str, Any]:
    parts = [_experiment(part) for part in load_study(name, Changes()).parts]
    return parts[0] if len(parts) == 1 else {"kind": "study", "parts": parts}


def _experiment(experiment: Experiment) -> dict[str, Any]:
    file, points = experiment.file, experiment.points
    _try_own_strategies(experiment)
    if file.tune:
        _check_order(experiment)
    return {
        "kind": "experiment",
        "game": experiment.cast.game.name,
        "games": file.games,
        "seed": file.seed,
        "points": len(points),
        "strategies": list(experiment.base.strategies),
        "rules": {name: _plain(value) for name, value in experiment.base.rules.items()},
        "vary": {
            key: list(dict.fromkeys(p.values[key] for p in points)) for key in points[0].values
        },
        "questions": dict(experiment.questions),
        **{key: getattr(file, key) for key in ("weights", "targets", "precision", "tune")},
        "lists": lists_of(experiment),
    }


def _check_order(experiment: Experiment) -> None:
    order = order_of(experiment)
    order.start()
    for breach in order.breaches():
        log.warning("The current design breaks the order, which `tune` will mend: %s", breach)


def _plain(value: Any) -> Any:
    return column_value(value) if isinstance(value, Listed) else value


def _try_own_strategies(experiment: Experiment) -> None:
    cast = experiment.cast
    by_lineup = {point.strategies: point for point in experiment.points}
    own = [p for labels, p in by_lineup.items() if any(cast.source_of(n).file for n in labels)]
    if own:
        play_a_few(cast, own[:_LINEUPS_TRIED])
