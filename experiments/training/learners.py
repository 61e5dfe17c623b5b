"""Giving `learned` its weights: those that ship, those of a run that the user names, or new ones.

Nothing else that the user has run counts, so one command gives one answer.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any

from experiments.cases import Case
from experiments.files.errors import BadInput, log
from experiments.files.strategies import LINES, REMAKE, training_of
from experiments.plugin.roster import Roster
from experiments.running.backends import Workers
from experiments.setup.experiment import Experiment, is_playable
from experiments.store.folder import RunFolder
from experiments.training.plan import (
    TrainingCase,
    TrainingPlan,
    TrainingSpec,
    Weights,
    shared_out,
    spec_for,
    training_cases,
)
from reports.analysis.moves import QUESTION as MOVES
from reports.manifest import PLANS, PRICES, Manifest, StudyManifest
from strategies.learned.numbering import RowsMoved, renumbering_for
from strategies.learned.player import is_outdated, shipped_weights


def with_trained(experiment: Experiment, workers: Workers) -> Experiment:
    """Gives weights to each `learned` that plays and has none of its own."""
    experiment = with_remade(experiment, workers)
    roster = experiment.roster
    for learner, needed in trainings_for(experiment).items():
        roster = roster.with_network(_weights_from(needed, workers), learner)
    return experiment if roster is experiment.roster else replace(experiment, roster=roster)


def _weights_from(needed: Weights | TrainingPlan, workers: Workers) -> Weights:
    if not isinstance(needed, TrainingPlan):
        return needed
    from experiments.training.self_play import train  # It loads pandas.

    return train(needed, workers)


def with_remade(experiment: Experiment, workers: Workers) -> Experiment:
    """Gives a network to each older weights file whose own no longer fits the player."""
    roster = experiment.roster
    remade = {
        label: source.with_network(
            _weights_from(_remaking(experiment, label, **source.weights[REMAKE]), workers)
        )
        for label, source in roster.named.items()
        if source.awaits_remaking
    }
    if not remade:
        return experiment
    return replace(experiment, roster=replace(roster, named={**roster.named, **remade}))


def _remaking(
    experiment: Experiment, label: str, rules: Sequence[Mapping[str, Any]], against: Sequence[str]
) -> Weights | TrainingPlan:
    """It trains for the file's own rules and rivals. Itself stands in for any that do not ship."""
    roster = Roster(experiment.roster.source)
    lists = {name: experiment.points[0].rules[name] for name in roster.plugin.lists}
    points = [Case({**each, **lists}, ("learned",)) for each in rules]
    if not all(is_playable(point, roster.game) for point in points):
        raise BadInput(f'{label}: its "rules" are not those of a game; mend them, or train again')
    alone = replace(
        experiment, roster=roster, points=points, questions={}, start_run=None, starts={}
    )
    rivals = list(dict.fromkeys(name if name in roster.shipped else "learned" for name in against))
    if set(rivals) <= {"learned"}:
        needed = trainings_for(alone)["learned"]
    else:
        groups = training_cases(alone)
        spec = spec_for(alone, groups, "learned")
        needed = TrainingPlan(roster, groups, spec, nearest_shipped(roster, spec), rivals)
    if isinstance(needed, TrainingPlan):
        cure = "a new one is trained for the rules and rivals that it records"
    else:
        cure = "the shipped one, which was trained for the same rules, plays in its place"
    _tell_once(
        f"{label} has the network of an earlier version, which today's learned cannot use; {cure}. "
        "The file is left as it is."
    )
    return needed


def trainings_for(experiment: Experiment) -> dict[str, Weights | TrainingPlan]:
    """For each `learned` that needs weights, those that are ready or the training for them."""
    found: dict[str, Weights | TrainingPlan] = {}
    for learner in LINES:
        if groups := training_cases(experiment, learner):
            wanted = spec_for(experiment, groups, learner)
            named = usable(named_start(experiment, learner), groups)
            known = [named] if named else _shipped(experiment.roster, wanted.line)
            needs_plans = learner == "learned" and PLANS in experiment.questions
            fit = (each for each in known if each["training"].get("searched") or not needs_plans)
            ready = next((each for each in fit if _spec(each).serves(wanted)), None)
            start = named or nearest_shipped(experiment.roster, wanted)
            is_edit = bool(start and _spec(start).nearly_serves(wanted))
            found[learner] = ready or TrainingPlan(
                experiment.roster,
                groups,
                wanted,
                start,
                is_edit=is_edit,
                # The loop of editing a card must be quick, unless a verdict needs the search.
                searches=not is_edit or bool({PLANS, MOVES, PRICES} & experiment.questions.keys()),
                is_hurried=experiment.is_hurried,
                is_for_copies=list(experiment.asked) == [PRICES],
            )
    return found


def has_same_weights(stored: Manifest, experiment: Experiment) -> bool:
    """Whether each `learned` of a run is the one that the experiment would get in a new folder."""
    needs = trainings_for(experiment)
    for learner, held in _networks_in(stored).items():
        needed = needs.get(learner, held)
        if isinstance(needed, TrainingPlan):
            if held["training"].get("key") != needed.key:
                return False
        elif held["network"] != needed["network"]:
            return False
    return True


def _networks_in(manifest: Manifest) -> dict[str, Weights]:
    """A run's trained weights by their training. Those of a weights file count as `learned`'s."""
    trained = {label: each.weights for label, each in manifest.strategies.items() if each.training}
    others = {training_of(label): weights for label, weights in reversed(trained.items())}
    return others | {label: weights for label, weights in trained.items() if label in LINES}


def usable(start: Weights | None, groups: Sequence[Sequence[TrainingCase]]) -> Weights | None:
    """A start that would take one card for another is worse than none."""
    if start and is_outdated(groups[0][0].roster.game, start["network"]):
        _tell_once("learned starts from nothing, since an earlier version trained its start.")
        return None
    try:
        if start:
            for each in shared_out(groups):
                renumbering_for(each.roster.game, each.settings, start["network"])
    except RowsMoved as error:
        _tell_once(f"learned starts from nothing, since {error}.")
        return None
    return start


@cache
def _tell_once(message: str) -> None:
    log.warning(message)


def named_start(experiment: Experiment, learner: str) -> Weights | None:
    """The start comes from the run that `from` names, or from the caller. That run may lack the
    second opinions' trainings, which then start as usual."""
    if experiment.starts or not experiment.start_run:
        return experiment.starts.get(learner)
    networks = _networks_of_run(experiment)
    if learner == "learned" and not networks:
        raise BadInput(
            f"{experiment.start_place}: learned did not play in that run, so it has no weights "
            "to start from; name another run, or none"
        )
    return networks.get(learner)


def _networks_of_run(experiment: Experiment) -> Mapping[str, Weights]:
    assert experiment.start_run
    name, manifest = experiment.roster.game.name, RunFolder(experiment.start_run).manifest()
    parts = manifest.parts if isinstance(manifest, StudyManifest) else [""]
    manifests = [RunFolder(experiment.start_run / part).manifest() for part in parts]
    by_game = {each.game.name: each for each in manifests if isinstance(each, Manifest)}
    if name not in by_game:
        raise BadInput(
            f"{experiment.start_place}: that is a run of {' and '.join(by_game)}, not of {name}; "
            "name a run of this game"
        )
    return _networks_in(by_game[name])


def nearest_shipped(roster: Roster, wanted: TrainingSpec) -> Weights | None:
    """The weights that were trained for the most of the same rules and list rows."""
    shipped = _shipped(roster, wanted.line) if wanted.warm_start else ()
    return max(shipped, key=lambda weights: _spec(weights).nearness(wanted), default=None)


def _shipped(roster: Roster, line: int) -> Iterator[Weights]:
    own = roster.plugin.strategies["learned"].weights
    for weights in chain([own], map(shipped_weights, roster.plugin.other_weights)):
        if "training" in weights and _spec(weights).line == line:
            yield weights


def _spec(weights: Weights) -> TrainingSpec:
    return TrainingSpec(**weights["training"])
