"""Bringing the manifest of an earlier version up to date as it is read. The file is not touched."""

from experiments.files.columns import SHIPPED
from experiments.files.strategies import REMOVED_WEIGHTS
from experiments.plugin.plugin import Plugin
from experiments.questions import REMOVED_QUESTIONS
from reports.manifest import REPEAT, RUN_FORMAT, Manifest, RetiredSeries, StoredList

_CEILINGS = "ceilings: what challenges cost a player who must complete them, not their fair prices"
# Version 1.0 gave these names to other experiments than today's, in Magic City.
_CHANGED_QUESTIONS = {
    "challenge_values": _CEILINGS,
    "suggested_challenges": "games with each challenge priced at its ceiling",
    "cards": "games with one card swapped in, a case for each card",
}


def migrate(manifest: Manifest, plugin: Plugin | None, edition: object) -> None:
    """Formats 1 and 2 tell by their `edition` whether version 1.0 began the run."""
    began_in_1_0 = edition == 1 or manifest.format == 1
    if plugin:
        _add_later_rules(manifest, plugin)
    if began_in_1_0:
        _record_first_players(manifest, plugin)
    if plugin and plugin.game.name == "magic-city":
        _retire_questions(manifest, began_in_1_0)
        for strategy in manifest.strategies.values():
            for name in () if strategy.file else REMOVED_WEIGHTS:
                strategy.weights.pop(name, None)
    manifest.format = RUN_FORMAT


def _add_later_rules(manifest: Manifest, plugin: Plugin) -> None:
    """A run from before a parameter was added was played by its default."""
    settings = plugin.game.settings
    for name in (name for name in settings.added_later if name not in manifest.rules):
        default = settings.model_fields[name].default
        manifest.rules[name] = SHIPPED if name in plugin.lists else default
        if name in plugin.lists:
            rows = [row.model_dump() for row in default]
            manifest.lists[name] = {SHIPPED: StoredList(stand_in=False, rows=rows)}


def _record_first_players(manifest: Manifest, plugin: Plugin | None) -> None:
    """The heuristics did not look for a sure win, and `search` never built on `learned`."""
    for label, stored in manifest.strategies.items():
        if stored.file:
            continue
        today = plugin.strategies.get(stored.name) if plugin else None
        if today and "endgame" in today.named_weights and not stored.weights.get("endgame"):
            stored.weights["endgame"] = 0
            manifest.kept_weights[label] = {"endgame": 0}
        if stored.name == "search" and not (plugin and plugin.has_heuristic):
            stored.name = "search:default"
        elif stored.name == "search":
            manifest.kept_weights["default"] = {"endgame": 0}


def _retire_questions(manifest: Manifest, began_in_1_0: bool) -> None:
    """No section may take their tables for those of today's questions."""
    gone = dict.fromkeys(REMOVED_QUESTIONS, _CEILINGS)
    if began_in_1_0:
        gone |= _CHANGED_QUESTIONS
    for name in list(manifest.series):
        question = name.partition(REPEAT)[0]
        if question in gone:
            manifest.retired[name] = RetiredSeries(
                **dict(manifest.series.pop(name)),
                holds=gone[question],
                version=manifest.versions["balance-sim"],
                successor=REMOVED_QUESTIONS.get(question, question),
            )
    manifest.questions = {n: games for n, games in manifest.questions.items() if n not in gone}
    manifest.pending = [n for n in manifest.pending if n.partition(REPEAT)[0] not in gone]
