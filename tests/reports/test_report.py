"""Reports of real runs: their numbers, their caveats and their edge cases."""

import html
import re
import shlex
import shutil
from dataclasses import replace

import pandas as pd
import pytest

from experiments.commands.listing import listing
from experiments.magic_city.timer import no_purchase_rounds
from experiments.plugin.plugin import GameSource
from experiments.running.backends import Workers
from experiments.setup.experiment_file import Changes
from experiments.setup.study import Study, tournament_of
from experiments.store.stored_run import StoredRun
from experiments.sweeping.report import part_of
from experiments.sweeping.sweep import sweep
from reports.page.parts import Chapter, Finding, Page, Section
from reports.page.summary import headlines_of, topics_of
from tests.conftest import ROOT
from tests.support.pages import hard_sentences
from tests.support.reports import experiment, played, report, section, written


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    parts = [
        experiment("lost-cities", 3000, "lost", strategies=["yardstick", "random"]),
        experiment("magic-city", 300, "magic", vary={"players": [2, 3, 4]}),
    ]
    folder = tmp_path_factory.mktemp("study") / "my run"
    return sweep(Study("both", "Both games", parts), folder, Workers(1), "balance sweep both")


@pytest.fixture(scope="module")
def outputs(study):
    return written(study)


def figures(outputs, part, point=0):
    by_name = outputs[2]["parts"][part]["points"][point]["figures"]
    return {name: figure["value"] for name, figure in by_name.items()}


def table(study, part, name, point=0):
    return pd.read_parquet(study.folder.path / part / name).query(f"point == {point}")


def test_lost_cities_figures_are_those_of_its_tables(study, outputs):
    games, expeditions = table(study, "lost", "games"), table(study, "lost", "expeditions")
    scores = pd.concat([games.score_0, games.score_1])
    wanted = {
        "mean_turns": games.turns.mean(),
        "sd_turns": games.turns.std(),
        "mean_score": scores.mean(),
        "sd_score": scores.std(),
        "mean_margin": (games.score_0 - games.score_1).abs().mean(),
        "seat_1_win_share": games.win_1.mean(),
        "win_share_random": games.win_0.where(games.strategy_0 == "random", games.win_1).mean(),
        "expeditions_started": len(expeditions) / len(scores),
        "handshakes_played": expeditions.handshakes_played.sum() / len(scores),
        "bonus_rate": (expeditions.cards >= 8).mean(),
        "negative_rate": (expeditions.score < 0).mean(),
    }
    assert {name: figures(outputs, "lost")[name] for name in wanted} == pytest.approx(wanted)
    watched = [row["mean_score"]["value"] for row in outputs[2]["handshakes_watched"]]
    assert watched == pytest.approx(expeditions.groupby("handshakes_played").score.mean().tolist())


@pytest.mark.parametrize("point", [0, 1, 2])
def test_magic_city_figures_are_those_of_its_tables(study, outputs, point):
    names = ("games", "challenges", "points")
    games, offers, points = (table(study, "magic", name, point) for name in names)
    scores, wins = games.filter(like="score_"), games.filter(like="win_").mean()
    offers = offers.merge(games[["game_id", "rounds"]])
    seen = offers.rounds - offers.first_round + (offers.first_round == 1)
    swapped = offers.completed_by.isna() & (offers.rounds_open < seen)
    assert 0.1 < swapped.mean() < 0.9
    offers = offers[~swapped]
    wanted = {
        "mean_rounds": games.rounds.mean(),
        "mean_score": scores.stack().mean(),
        "tie_rate": (games.filter(like="win_").max(axis=1) < 1).mean(),
        "seat_advantage": (wins - 1 / (point + 2)).abs().max(),
        "mean_lead_changes": games.lead_changes.mean(),
        "challenge_share": points.challenges.sum() / scores.sum().sum(),
        "completions_per_offer": offers.completed_by.notna().mean(),
        "clog_rate": games.clogged_rounds.sum() / games.rounds.sum(),
        "mean_election_draw": games.election_draw.mean(),
        "winning_score_p99": scores.max(axis=1).sort_values().iloc[296],
    }
    assert {name: figures(outputs, "magic", point)[name] for name in wanted} == pytest.approx(
        wanted
    )
    rows = [row for row in outputs[2]["challenges_watched"] if row["point"] == point]
    completions = {row["letters"]: row["completions_per_offer"]["value"] for row in rows}
    by_letters = offers.completed_by.notna().groupby(offers.letters).mean()
    assert len(rows) == 61
    assert completions == pytest.approx(by_letters.to_dict())


def test_a_study_has_one_page_with_the_headlines_and_what_limits_them(study, outputs):
    text, page, summary = outputs
    assert text.splitlines()[-1] == str(study.folder.path / "report.html")
    assert (summary["format"], summary["partial"]) == (1, False)
    for title in ("Challenge values", "Handshake risk", "Election-timer length"):
        assert page.count(f'class="title">{title}<') == 1
        assert title in text
    for words in (
        "stand-in",
        "size_spots = cumulative",
        "yardstick",
        "balance sweep both",
        "two intervals",
        "D is Hireling",
        "the random player",
        "Load yours",
        "(the widest win)",
    ):
        assert words in page
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(
        ids := re.findall(r' id="([^"]+)"', page)
    )
    assert len(ids) == len(set(ids))


@pytest.mark.slow
def test_a_rebuilt_report_is_the_same_and_keeps_an_edited_one(study, outputs, balance):
    path = study.folder.path / "report.html"
    path.write_text("my notes")
    rebuilt = balance("report", study.folder.path).stdout.splitlines()[-1]
    assert rebuilt == str(path.with_name("report-2.html"))
    assert path.with_name("report-2.html").read_text("utf-8") == outputs[1]
    assert path.read_text() == "my notes"


def test_the_worst_handshake_loss_is_the_worst(study):
    chapter = report(study).page.chapters[0]
    (look,) = (each for each in chapter.sections if each.commands)
    why, command = look.commands[0]
    *start, game_id, _, _ = shlex.split(command)
    risked = table(study, "lost", "expeditions").query("handshakes_played > 0")
    assert "worst handshake loss" in why
    assert start == ["balance", "replay", "./lost"]
    assert risked.query(f"game_id == {game_id}").score.min() == risked.score.min()


def test_figures_can_be_listed_without_a_run(study):
    listed = GameSource("magic-city").plugin.figures(4, ["random"])
    assert list(listed) == list(part_of(study.parts[1]).figures)


def test_every_figure_is_listed_and_those_of_any_game_are_in_the_manual():
    manual = (ROOT / "docs" / "report.md").read_text("utf-8")
    for game in ("lost-cities", "magic-city"):
        plugin, listed = GameSource(game).plugin, " ".join(listing(game))
        own = {figure.name for figure in plugin.report.figures}
        for name, figure in plugin.figures(1).items():
            assert f" {name} " in listed
            assert figure.question or name in own or f"`{name}`" in manual


def test_passive_players_follow_the_exact_timer(tmp_path):
    run = played(tmp_path, games=2200, strategies=["passive"], rules={"players": 3})
    rows = report(run).summary["timer_by_round"]
    exact = no_purchase_rounds(run.parts[0].rules())
    assert [row["round"] for row in rows] == list(exact.values) == list(range(29, 40))
    chances = [row["chance_of_ending"].value for row in rows]
    assert chances == pytest.approx([1 / left for left in range(11, 0, -1)], abs=0.06)


def test_a_sweep_finds_the_rule_that_matters_and_clears_the_one_that_does_not(tmp_path):
    vary = {"market_deck_size": [60, 70], "max_rounds": [200, 300]}
    run = played(tmp_path, games=300, strategies=["passive"], vary=vary)
    effects = report(run).summary["effects"]
    rounds = {row["parameter"]: row for row in effects if row["figure"] == "mean_rounds"}
    assert rounds["market_deck_size"]["low"] <= 10 <= rounds["market_deck_size"]["high"]
    assert [row["verdict"] for row in rounds.values()] == ["matters", "negligible"]


EDGES = {
    "one game": ("magic-city", 1, {}, "too few games"),
    "one deal": ("lost-cities", 1, {"vary": {"hand_size": [7, 8]}}, "too few games"),
    "no challenges": ("magic-city", 40, {"rules": {"open_challenges": 0}}, "No challenge was"),
    "no handshakes": ("lost-cities", 40, {"rules": {"handshakes": 0}}, "No handshake was"),
    "some challenges": (
        "magic-city",
        40,
        {"vary": {"open_challenges": [0, 6]}},
        "Players complete",
    ),
    "some handshakes": ("lost-cities", 40, {"vary": {"handshakes": [0, 2]}}, "No handshake was"),
    "stalled rounds": ("magic-city", 40, {"rules": {"max_rounds": 1}}, "40 of 40 games stalled"),
    "stalled turns": ("lost-cities", 40, {"rules": {"max_turns": 1}}, "40 of 40 games stalled"),
    "lineups": (
        "lost-cities",
        40,
        {"vary": {"strategies": ["random", "yardstick", "yardstick+random"]}},
        "yardstick wins most",
    ),
    "sample": (
        "lost-cities",
        20,
        {"sample": 30, "vary": {"expedition_cost": {"from": 0, "to": 40}, "suits": [4, 5, 6]}},
        "Which parameters move which figures",
    ),
    "own game": (str(ROOT / "examples" / "night_ferry.py"), 100, {}, "Lead changes"),
}


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("edge", EDGES)
def test_odd_runs_get_a_sound_report(tmp_path, edge):
    game, games, keys, words = EDGES[edge]
    text, page, _ = written(played(tmp_path, game, games, **keys))
    headlines = re.findall(r'class="(?:claim|rest|action)">([^<]*)', page.partition("<main>")[0])
    assert headlines and hard_sentences(map(html.unescape, headlines)) == []
    assert words in page
    assert not re.search(r"\b(nan|inf|None)\b", text + page.partition("</style>")[2])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("game", ["lost-cities", "magic-city"])
@pytest.mark.parametrize("kept", [0, 50])
def test_a_partial_run_says_so_and_leaves_its_empty_points_blank(tmp_path, game, kept):
    run = played(tmp_path / "all", game, 50, vary={"hand_size": [5, 6]})
    first = played(tmp_path / "first", game, 50, vary={"hand_size": [5]})
    shutil.copy(run.folder.path / "manifest.json", first.folder.path)
    if not kept:
        shutil.rmtree(first.folder.path / "games")
    text, _, summary = written(StoredRun.open(first.folder.path))
    assert f"partial: {kept} of its 100 games" in text
    assert summary["partial"]
    assert [bool(point["figures"]) for point in summary["points"]] == [bool(kept), False]


def test_a_stored_game_is_reported_without_running_its_code(tmp_path):
    run = played(tmp_path, str(ROOT / "examples" / "night_ferry.py"), 20)
    stored = run.manifest.game.source.file
    stored.source, stored.helpers = "raise SystemExit", {"helper": "raise SystemExit"}
    run.folder.write_manifest(run.manifest)
    assert section(report(StoredRun.open(tmp_path)).page, "Seats").findings


def test_caused_findings_come_before_watched_ones_under_one_heading():
    watched = Section("Risk", [Finding("seen", rank=70)], watched=True)
    caused = replace(watched, findings=[Finding("caused", rank=90)], watched=False)
    topics = topics_of(
        Chapter("", [watched, Section("Seats", [Finding("unfair", rank=60)]), caused])
    )
    assert topics[0].sections == [caused, watched]
    assert [each.claim for each in headlines_of(Page("", []), topics)] == ["caused", "unfair"]


def test_a_tournament_tells_only_of_itself(tmp_path):
    changes = Changes(games=20, strategies=["random", "yardstick", "default", "learned"])
    run = sweep(tournament_of("lost-cities", changes), tmp_path, Workers(1), "", kind="tournament")
    text, page, summary = written(run)
    sections = {finding["section"] for finding in summary["findings"]}
    assert sections == {"Tournament with 2 players", "How good the players are", "About this run"}
    assert re.search(r"in \w+ against \w+\.", page)
    assert not re.search("varying|field =|What the sweep changes", text + page)


@pytest.mark.parametrize(
    ("strategies", "advice"),
    [
        (["learned", "yardstick"], "no change to the game"),
        (["yardstick", "random"], "no change to the game"),
        (["default", "never-handshake"], "weaken what it relies on"),
    ],
)
def test_only_a_style_that_wins_calls_for_a_change(tmp_path, strategies, advice):
    page = report(played(tmp_path, "lost-cities", 1000, strategies=strategies)).page
    assert advice in section(page, "Strategies").findings[0].action


def test_the_strategies_headline_is_the_clearest_point(tmp_path):
    vary = {"strategies": ["default+learned", "yardstick+random"]}
    page = report(played(tmp_path, "lost-cities", 60, vary=vary)).page
    (headline,) = (each.text for each in section(page, "Strategies").findings if each.rank)
    assert headline.startswith("yardstick wins most")
    assert "Next is random, with" in headline and "Elsewhere" in headline


def test_an_edited_sheet_is_not_asked_for_again(tmp_path):
    sheet = (ROOT / "experiments" / "magic_city" / "cards.csv").read_text("utf-8")
    (tmp_path / "mine.csv").write_text("\n".join(sheet.splitlines()[:-1]), "utf-8")
    run = played(tmp_path / "run", games=4, rules={"cards": str(tmp_path / "mine.csv")})
    (notice,) = (each for each in report(run).page.notices if "stand-in" in each)
    assert "mine.csv are still the stand-ins" in notice and "Load yours" not in notice
