"""From an experiment to a game with one seat for a person."""

from dataclasses import replace
from pathlib import Path

from experiments.files.errors import BadInput, log
from experiments.running.backends import Workers
from experiments.running.replay import Replay
from experiments.setup.experiment import Experiment
from experiments.training.learners import with_trained


def seat_person(experiment: Experiment, seat: int, deal: int) -> Replay:
    """The strategies fill the other seats in order. The person's has the one that gives hints."""
    cast, (point, *others) = experiment.cast, experiment.points
    if others:
        varied = ", ".join(point.values)
        raise BadInput(f"the experiment varies {varied}; choose one value for each with --set")
    players = point.players(cast.game)
    if seat >= players:
        raise BadInput(f"--seat {seat}: with {players} playing, the seats are 0 to {players - 1}")
    seated = list(point.lineup(players - 1))
    if unseated := [name for name in point.strategies if seated and name not in seated]:
        log.warning("You take one of %s seats, which leaves none for %s", players, unseated[0])
    adviser = "default" if cast.plugin.has_heuristic else point.strategies[0]
    seated.insert(seat, adviser)
    cast, point = cast.including(adviser, Path()), point.with_strategies(*seated)
    experiment = with_trained(replace(experiment, cast=cast, points=[point]), Workers())
    settings = point.settings(cast.game)
    for name in dict.fromkeys(seated):
        strategy = experiment.cast.strategy(name, point)
        if caveat := strategy.caveat and strategy.caveat(settings, strategy.weights):
            log.warning("%s: %s", name, caveat)
    series = replace(experiment.series, mirrored=False)
    return Replay(experiment.cast, series, 0, deal, seated=seated)
