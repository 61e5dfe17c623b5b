"""Looking up every name in an experiment, and checking every point, before a game is played."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from experiments.cases import BadRules, Case, unlike_in_lists
from experiments.files.code import place_of
from experiments.files.columns import SheetOptions
from experiments.files.errors import BadInput, Mistakes, log, shown
from experiments.files.lists import Listed, named_list, shipped_list
from experiments.files.strategies import check_weights
from experiments.plugin.plugin import GameSource
from experiments.plugin.roster import Roster
from experiments.plugin.trial_games import file_of, is_users, too_many_cards, try_game
from experiments.questions import REMOVED_QUESTIONS
from experiments.questions.prices import COST, FAIR_PRICES, PRICE_COLUMN, priced_by
from experiments.setup.experiment import Experiment, is_playable
from experiments.setup.experiment_file import Changes, ExperimentFile, ExperimentSource, usable
from experiments.setup.points import (
    STRATEGIES,
    WEIGHTS,
    Axis,
    Span,
    assigned,
    axis_of,
    combinations,
    dotted,
    label_and_weight,
    point_of,
    strategy_list,
)
from experiments.setup.targets import check_goals
from experiments.setup.tune_table import levers_of
from reports.manifest import MANIFEST, PRICES
from simulator.errors import guess_or_choices
from simulator.settings import CARDS

_GAMES_OF_LEARNED = 10_000  # in place of a heuristic, which is ten times as fast


def experiment_of(source: ExperimentSource, changes: Changes) -> Experiment:
    """Raises BadInput with every mistake."""
    return _Reader(source, changes).experiment()


class _Reader:
    def __init__(self, source: ExperimentSource, changes: Changes) -> None:
        self.source, self.mistakes = source, Mistakes()
        self.changes = self._usable(changes)
        self.lists_are_read = True
        self.places: dict[str, str] = {}  # where each rule was set
        self.file = source.shape(self.mistakes)
        if not self.file.game:
            self.mistakes.append(
                f'{source.place("game")}: name the game, as in game = "magic-city"'
            )
            self.mistakes.raise_any()
        with self.mistakes.gathered(source.place("game")):
            self.roster = source.roster or Roster(GameSource.find(self.file.game, source.folder))
            self.plugin = self.roster.plugin
        if not hasattr(self, "plugin"):
            self.mistakes.raise_any()

    def _usable(self, changes: Changes) -> Changes:
        def option(name: str) -> dict[str, Any]:
            given = getattr(changes, name)
            return usable(given, lambda *keys: f"--{name} {'.'.join(keys)}", self.mistakes)

        return replace(
            changes, set=option("set"), vary=option("vary"), precision=option("precision")
        )

    def experiment(self) -> Experiment:
        scale = self._take_numbers()
        wishes = self._wishes_given()
        self._name_weight_sets()
        base = self._base()
        points = self._points(base)
        self._check(points)
        self._take_wishes(wishes, points[0])
        if self.plugin.seats_learned and not self._names_players(points):
            self.roster = self.roster.including("learned")
            base, *points = (case.with_strategies("learned") for case in (base, *points))
            if self.changes.games is None and "games" not in self.source.content:
                self.file = self.file.model_copy(update={"games": _GAMES_OF_LEARNED})
        questions = self._questions()
        for name in self.file.sheets.keys() - self.plugin.lists.keys():
            nearest = guess_or_choices(name, self.plugin.lists)
            self.mistakes.append(f"{self.source.place('sheets', name)}: no such list{nearest}")
        experiment = Experiment(self.source, self.file, self.roster, base, points, {}, scale=scale)
        given = {
            "rules": {**self.file.rules, **self.changes.set},
            "vary": self.varied,
            "wishes": {name: value for name, (value, _) in wishes.items()},
        }
        by_default = self.changes.questions is None and self.file.questions is None
        experiment = replace(experiment, given=given, by_default=by_default)
        experiment = self._with_start(experiment).with_questions(questions)
        if self.file.targets or self.file.precision:
            with self.mistakes.gathered():
                experiment = check_goals(experiment)
        if self.file.tune:
            with self.mistakes.gathered():
                levers_of(experiment)
        self.mistakes.raise_any()
        for question in self.plugin.questions.values():
            for name in question.wishes.keys() & wishes.keys():
                if question.brings and question.name not in experiment.questions:
                    log.warning("%s does nothing without --ask %s", name, question.name)
        for doubt in points[0].settings(self.roster.game).doubts():
            log.warning("%s", doubt)
        if is_users(self.roster.game):
            self._check_room_for_cards(points)
            for point in [points[0], *points[1:][-1:]]:
                try_game(self.roster.game, point.settings(self.roster.game))
        return experiment

    def _check_room_for_cards(self, points: Sequence[Case]) -> None:
        game = self.roster.game
        if CARDS not in self.plugin.lists:
            return
        for point in unlike_in_lists(sorted(points, key=lambda each: each.players(game))):
            if problem := too_many_cards(game, point.settings(game)):
                raise BadInput(f"{point.rules[CARDS].label}: {problem}")

    def _with_start(self, experiment: Experiment) -> Experiment:
        if self.changes.start_run is not None:
            path, place = Path(self.changes.start_run), f"--from {self.changes.start_run}"
        elif self.file.start_run:
            path, place = self.source.folder / self.file.start_run, self.source.place("from")
        else:
            return experiment
        path = path.parent if path.name == MANIFEST else path
        if path.suffix.lower() == ".json":
            self.mistakes.append(f"{place}: name a run's folder; a weights file is a strategy")
        elif not (path / MANIFEST).is_file():
            self.mistakes.append(
                f"{place}: {path} is not a run's folder; name one, as in runs/NAME"
            )
        return replace(experiment, start_run=path, start_place=place)

    def _names_players(self, points: Sequence[Case]) -> bool:
        """Whether the experiment says anything of who is to play."""
        given = (*self.changes.set, *points[0].values) if points else ()
        named = any(key.partition(".")[0] in (STRATEGIES, WEIGHTS) for key in given)
        return bool(named or self.file.strategies or "default" in self.file.weights)

    def _take_numbers(self) -> float:
        """Returns how `--games` scales the questions."""
        names = ("games", "seed", "sample", "effort", "second_opinions")
        given = {n: getattr(self.changes, n) for n in names if getattr(self.changes, n) is not None}
        wrong = Mistakes()
        checked = ExperimentSource("", given).shape(wrong)
        self.mistakes += [f"--{mistake}" for mistake in wrong]
        scale = checked.games / self.file.games if "games" in given else 1
        update = {name: getattr(checked, name) for name in given}
        update["strategies"] = self.changes.strategies or self.file.strategies
        update["precision"] = {**self.file.precision, **self.changes.precision}
        self.file = self.file.model_copy(update=update)
        return scale

    def _name_weight_sets(self) -> None:
        for label, table in self.file.weights.items():
            with self.mistakes.gathered(self.source.place("weights", label)):
                base = str(table.get("from", label))
                weights = {name: value for name, value in table.items() if name != "from"}
                self.roster = self.roster.including(base, self.source.folder)
                self.roster = self.roster.reweighted(label, base, weights)

    def _base(self) -> Case:
        base = Case(self._usual_lists(), ("default",))
        folder, place = self.source.folder, self.source.place
        given = [
            (key, value, folder, place("rules", key)) for key, value in self.file.rules.items()
        ]
        if self.changes.strategies is None:
            given.insert(
                0,
                (
                    STRATEGIES,
                    self.file.strategies or [self.plugin.usual_player],
                    folder,
                    place(STRATEGIES),
                ),
            )
        else:
            given.append((STRATEGIES, self.changes.strategies, Path(), "--strategies"))
        given += [(key, value, Path(), f"--set {key}") for key, value in self.changes.set.items()]
        for key, value, folder, where in given:
            self.places[key] = where
            with self.mistakes.gathered(where):
                base = assigned(base, key, self._looked_up(key, value, folder))
        if self.plugin.lists.keys() - base.rules.keys():
            self.mistakes.raise_any()
        return base

    def _usual_lists(self) -> dict[str, Listed]:
        """A game's own sheet is read only if the experiment names no other in its place."""
        lists, own = {}, self.roster.source.own_sheets
        for name, kind in self.plugin.lists.items():
            if name not in own:
                lists[name] = shipped_list(kind)
            elif name not in self.file.rules and name not in self.changes.set:
                self.places[name] = own[name]
                with self.mistakes.gathered():
                    lists[name] = self._listed(name, own[name], self.source.folder)
        return lists

    def _looked_up(self, key: str, value: Any, folder: Path) -> Any:
        """A value with the files and strategies that it names read in."""
        if key == STRATEGIES:
            mistakes = Mistakes()
            for label in strategy_list(value):
                with mistakes.gathered():
                    self.roster = self.roster.including(label, folder)
            mistakes.raise_any()
            return strategy_list(value)
        name = key.partition(".")[0]
        if name == WEIGHTS:
            label, weight = label_and_weight(key)
            if not label:
                raise BadInput("write weights.STRATEGY.WEIGHT, or a table [weights.STRATEGY]")
            self.roster = self.roster.including(label, folder)
            check_weights(self.roster.strategy(label), {weight: value})
        elif name in self.plugin.lists:
            try:
                return self._listed(key, value, folder)
            except BadInput:
                self.lists_are_read = False
                raise
        elif name in self.plugin.wishes:
            raise BadInput("it is not a rule, and has one value; put it below a line [wishes]")
        elif name in {"from", *ExperimentFile.model_fields} - {
            *self.roster.game.settings.model_fields
        }:
            raise BadInput(
                "it is not a rule; in a file it is a table of its own or goes above the first "
                "[table], and on the command line see --help"
            )
        return value

    def _listed(self, key: str, value: Any, folder: Path) -> Listed:
        if key not in self.plugin.lists:
            name, *inner = key.split(".")
            for each in self.plugin.overrides:
                if each.list_name == name and len(inner) == 2 and each.column in inner:
                    inner.remove(each.column)
                    raise BadInput(f"that cell is called {each.rule}.{inner[0]}")
            raise BadInput("a list is one spreadsheet for all player counts; name just the file")
        if isinstance(value, Listed):  # It is a run's own.
            return value
        if not isinstance(value, str | Path) or not value:
            raise BadInput(f"must be the name of a spreadsheet, not {shown(value)}")
        kind, options = self.plugin.lists[key], self.file.sheets.get(key, SheetOptions())
        return named_list(kind, str(value), folder, options)

    def _points(self, base: Case) -> list[Case]:
        fixed = {*self.changes.set, *([STRATEGIES] if self.changes.strategies else [])}
        given = {
            key: (values, self.source.folder, self.source.place("vary", key))
            for key, values in dotted(self.file.vary, leaves=("from", "to"))
            if key not in fixed
        }
        given |= {key: (v, Path(), f"--vary {key}") for key, v in self.changes.vary.items()}
        self.varied = {key: values for key, (values, _, _) in given.items()}
        axes: dict[str, Axis] = {}
        for key, (values, folder, where) in given.items():
            self.places[key] = where
            with self.mistakes.gathered(where):
                if key in fixed:
                    raise BadInput("it is both set and varied; keep one")
                axes[key] = self._axis(key, values, folder)
        with self.mistakes.gathered(self.source.place("vary")):
            rows = combinations(axes, self.file.sample, self.file.seed)
            return [point_of(base, values) for values in rows]
        return [base]

    def _axis(self, key: str, values: Any, folder: Path) -> Axis:
        axis, mistakes = axis_of(values, sampled=bool(self.file.sample)), Mistakes()
        looked_up = []
        for value in [axis.low, axis.high] if isinstance(axis, Span) else axis:
            with mistakes.gathered():
                looked_up.append(self._looked_up(key, value, folder))
        mistakes.raise_any()
        return axis if isinstance(axis, Span) else looked_up

    def _check(self, points: Sequence[Case]) -> None:
        """A mistake that only some points have is told once, with the first of them."""
        found: dict[str, list[Case]] = defaultdict(list)
        for point in points:
            for mistake in self._mistakes_at(point):
                found[mistake].append(point)
        for mistake, where in found.items():
            if not self.lists_are_read and re.match(r"\w+\..*: there is no such ", mistake):
                continue  # it was looked for in the shipped list
            at = ", ".join(f"{name} = {value}" for name, value in where[0].values.items())
            more = f", and {len(where) - 1} more" if len(where) > 1 else ""
            self.mistakes.append(
                self._placed(mistake) + (f" (at {at}{more})" if len(where) < len(points) else "")
            )

    def _placed(self, mistake: str) -> str:
        """With where its rule was set in place of the rule's name, which may hold any character."""
        keys = [key for key in self.places if mistake.startswith((f"{key}: ", f"{key}."))]
        key = max(keys, key=len, default="")
        return self.places.get(key, "") + mistake.removeprefix(key)

    def _mistakes_at(self, point: Case) -> Sequence[str]:
        try:
            players = point.players(self.roster.game)
        except BadRules as error:
            return error.mistakes
        except Exception as error:
            if not is_users(self.roster.game):
                raise
            file = file_of(self.roster.game)
            return [f"{place_of(error, [file]) or file}: {type(error).__name__}: {error}"]
        if len(point.strategies) > players and "players" not in point.values:
            count = len(point.strategies)
            return [
                f"{STRATEGIES}: {count} are named for {players} seats; drop some or add players"
            ]
        return list(self.roster.unmatched(point.strategies, point))

    def _questions(self) -> list[str]:
        offered, counts = self.plugin.questions, self.file.question_games
        asked = (
            self.changes.questions if self.changes.questions is not None else self.file.questions
        )
        names = list(self.plugin.default_questions if asked is None else asked)
        names = list(dict.fromkeys(self.plugin.other_names.get(name, name) for name in names))
        column = self.file.wishes.get(PRICE_COLUMN, COST)
        is_ours = offered.get(PRICES) is FAIR_PRICES
        has_prices = is_ours and priced_by(self.roster.game.settings, column)
        names = list(dict.fromkeys([PRICES, *names])) if has_prices and asked is None else names
        if PRICES in names and is_ours and not has_prices:
            self.mistakes.append(
                f"{PRICES}: no sheet has a column {COST!r}; name the column to price, as in "
                f"--set {PRICE_COLUMN}=points"
            )
        names = list(offered) if names == ["all"] else names
        place = self.source.place("questions") if self.changes.questions is None else "--ask"
        for name in dict.fromkeys([*names, *counts]):
            if name not in offered and (successor := REMOVED_QUESTIONS.get(name)) in offered:
                log.warning(
                    "%s: the question %s is gone, so it is left out; %s stands in for it",
                    *(place, name, successor),
                )
            elif name not in offered:
                self.mistakes.append(
                    f"{place}: no question {name!r}{guess_or_choices(name, offered)}"
                )
        return [name for name in names if name in offered]

    def _wishes_given(self) -> dict[str, tuple[Any, str]]:
        """From the table `[wishes]` and from `--set`, each with its place."""
        offered, changed = self.plugin.wishes, self.changes.set
        given = {n: (v, self.source.place("wishes", n)) for n, v in self.file.wishes.items()}
        if self.file.price_column is not None:
            given[PRICE_COLUMN] = self.file.price_column, self.source.place(PRICE_COLUMN)
        given |= {n: (v, f"--set {n}") for n, v in changed.items() if n in offered}
        rules = {name: value for name, value in changed.items() if name not in offered}
        self.changes = replace(self.changes, set=rules)
        return given

    def _take_wishes(self, given: dict[str, tuple[Any, str]], point: Case) -> None:
        offered, wishes = self.plugin.wishes, {}
        for name, (value, place) in given.items():
            with self.mistakes.gathered(place):
                if name not in offered:
                    raise BadInput(f"no question has it{guess_or_choices(name, offered)}")
                if is_playable(point, self.roster.game):
                    wishes[name] = offered[name].read(value, point.settings(self.roster.game))
        self.file = self.file.model_copy(update={"wishes": wishes})
