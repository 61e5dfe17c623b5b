"""What a run was: its players, rules, lists and stalled games, and games worth a look."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath

from reports.analysis.games import games_of
from reports.analysis.points import at_point, point_label, short_label
from reports.data import RunData
from reports.manifest import REPEAT
from reports.page.parts import Cell, Finding, NotableGame, Section, Table
from reports.page.words import counted, listed, the_players, written
from reports.sections.general import stalls
from reports.sections.players import cautions
from reports.shell import pasteable

WORTH_A_LOOK = "Games worth a look"
_MOST_CAVEATS = 3


def games_in(run: RunData, plain: bool = True) -> int:
    names = (name for name in run.manifest.series if (name == "games") == plain)
    return sum(sum(run.tables.games_played(name)) for name in names)


def warnings(run: RunData) -> Iterator[str]:
    """What limits any figure of the run."""
    if run.partial:
        plans = run.manifest.series.values()
        planned = sum(plan.games * len(plan.cases) for plan in plans)
        later = ", and some questions have not begun" if run.manifest.pending else ""
        yield (
            f"This run is partial: {games_in(run) + games_in(run, plain=False):,} of its "
            f"{planned:,} games are finished{later}. The same command plays the rest."
        )
    if stalled := games_of(run).stalled.sum():
        yield (
            f"{stalled:,} of {counted(games_in(run), 'game')} stalled: they were stopped at the "
            "cap on length and scored as they stood. They count in every figure."
        )
    yield from cautions(run)
    for name, by_label in run.manifest.lists.items():
        stand_ins = [label for label in dict.fromkeys(run.rule(name)) if by_label[label].stand_in]
        if loaded := [PurePath(label).name for label in stand_ins if "." in label]:
            yield (
                f"Most of the {name} in {listed(loaded)} are still the stand-ins, so every figure "
                "largely describes that set."
            )
        elif stand_ins:
            yield (
                f"The {name} are a stand-in set, so every figure describes that set and not your "
                f"own: lengths, scores and prices too. Load yours with --set {name}=FILE."
            )
    for label, strategy in run.manifest.strategies.items():
        yield from (f"{label}: {caveat}" for caveat in strategy.caveats[:_MOST_CAVEATS])
    for name, plan in run.manifest.retired.items():
        if REPEAT not in name:
            yield (
                f"The table {name} holds {plan.holds}. Its rows are kept, but only balance "
                f"{plan.version} reports on them. For today's question, start a new run with "
                f"--ask {plan.successor}."
            )


def notices(run: RunData) -> Iterator[str]:
    """What the reader must know before any finding."""
    yield from warnings(run)
    if run.is_tournament:
        return
    if len(shown := run.shown_points) < len(run.played_points):
        yield (
            f"Of {counted(len(run.cases()), 'setting')}, the sections on single ones show "
            f"{'; '.join(_spelt_out(run, point) for point in shown)}. "
            "“What the sweep changes” has them all."
        )
    if len(run.cases()) > 1 and len(run.manifest.series) > 1:
        label = short_label(run, 0)
        but = ", but card values are for every setting" if run.cases("cards")[1:] else ""
        yield f"Experiments use the first setting ({label}) unless they name another{but}."


def _spelt_out(run: RunData, point: int) -> str:
    short, full = short_label(run, point), point_label(run, point)
    return full if short == full else f"{short} ({full})"


def about(run: RunData, open_rules: Mapping[str, str]) -> Section:
    """`open_rules` are the rule parameters that settle what the game's author left open."""
    manifest, series = run.manifest, run.manifest.series
    count = len(run.cases())
    spread = f"in {counted(count, 'match-up' if run.is_tournament else 'setting')}"
    facts = [
        f"{counted(games_in(run), 'game')} {spread}, from seed "
        f"{manifest.seed}; {games_of(run).stalled.sum():,} stalled. Made by balance "
        f"{manifest.versions['balance-sim']}."
    ]
    if run.is_tournament and run.played_points:
        facts += [finding.text for finding in stalls(run)]
    if open_rules:
        in_force = (
            f"{name} = {_in_force(run, name)} ({what})" for name, what in open_rules.items()
        )
        facts.append(f"Open rules were read as: {'; '.join(in_force)}.")
    players = [
        [label, each.about, " ".join(each.caveats[:_MOST_CAVEATS])]
        for label, each in manifest.strategies.items()
    ]
    questions: list[list[Cell]] = [
        [name, plan.about, len(plan.cases), sum(run.tables.games_played(name))]
        for name, plan in series.items()
        if name != "games"
    ]
    rules = [[name, _in_force(run, name)] for name in manifest.rules]
    width = 3 if any(caveat for *_, caveat in players) else 2
    columns = ["Strategy", "How it plays", "Caveats"][:width]
    tables = [
        Table("Players", columns, [row[:width] for row in players]),
        Table("Questions asked", ["Question", "What it asks", "Cases", "Games"], questions),
        Table("Rules in force", ["Rule", "Value"], rules),
    ]
    return Section("About this run", [Finding(fact) for fact in facts], tables=tables)


def _in_force(run: RunData, name: str) -> str:
    values = dict.fromkeys(map(written, run.rule(name)))
    return listed(values) + (", by setting" if len(values) > 1 else "")


def worth_a_look(run: RunData, others: Sequence[NotableGame]) -> Section:
    def command(game: NotableGame) -> tuple[str, str]:
        words = ["balance", "replay", run.folder, str(game.game_id), "--point", str(game.point)]
        return f"{game.why}{at_point(run, game.point)}.", pasteable(*words)

    games = [*others, *_notable(run)]
    rows = [vars(game) for game in games]
    commands = [command(game) for game in games]
    return Section(
        WORTH_A_LOOK, games=games, commands=commands, summary={"games_worth_a_look": rows}
    )


def _notable(run: RunData) -> Iterator[NotableGame]:
    sums, length = games_of(run).sums, run.manifest.game.length
    reasons = {
        "widest_margin": "The biggest swing (the widest win): {:,.0f} points",
        "most_lead_changes": "The most lead changes: {:,.0f}",
        "shortest": "The shortest game: {:,.0f} " + length.replace("{", "{{").replace("}", "}}"),
        "longest_stalled": "A game that stalled",
    }
    for name, reason in reasons.items():
        if (record := sums.get(name)) and record.found and record.value:
            yield NotableGame(reason.format(abs(record.value)), record.point, record.game_id)


def described(run: RunData) -> str:
    """As in "300 games of Magic City played by the default player, varying players"."""
    text = f"{counted(games_in(run), 'game')} of {run.manifest.game.title}"
    text += f" played by {the_players(run.strategies)}"
    text += f", varying {listed(run.varied)}" if run.varied and not run.is_tournament else ""
    more = games_in(run, plain=False)
    return text + (f", and {more:,} more in experiments." if more else ".")
