"""The turning point of made-up games, and stepping through one in real Chromium."""

import os
import shutil

import pytest

from reports.manifest import Playthrough, StoredStep
from reports.page.parts import Chapter, Page, Section
from reports.page.rendering import render
from reports.sections.viewer import Viewer

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
AWKWARD = '</script><img src=x onerror="alert(1)">&amp;'


def viewer(first_seats_chances, wins=(1, 0), together=False, playouts=400):
    def step(n):
        view = {
            "table": [["round", str(1 + n // 5)], [AWKWARD, f"{n} cards"]],
            "seats": [[["hand", "Y2"]], []],
        }
        told = {"seat": (n - 1) % 2, "words": AWKWARD, "why": "ahead of", "others": [f"other {n}"]}
        return StoredStep(**view | (told if n else {}))

    game = Playthrough(
        point=0,
        game_id=0,
        players=[AWKWARD, "b"],
        steps=[step(n) for n in range(len(first_seats_chances) + 1)],
        chances={n: [p, p if together else 1 - p] for n, p in enumerate(first_seats_chances)},
        playouts=playouts,
        wins=wins,
        result="It ends.",
    )
    return Viewer(AWKWARD, "balance replay run 0", game)


def test_the_turning_point_is_the_swing_to_the_winner_and_not_the_zigzag_of_views():
    found = viewer([0.7, 0.3, 0.7, 0.3, 0.1, 0.1, 0.7, 0.5, 0.7, 0.7])
    assert found.curve[1:4, 0] == pytest.approx(0.5)
    assert "move 6, where player 1’s chance goes from 10% to 40%." in found.story
    assert "noise" not in found.story


def test_the_last_move_turns_a_game_only_if_it_upsets_the_favourite():
    chances = [0.5, 0.5, 0.5, 0.6, 0.6, 0.6]
    assert viewer(chances, wins=(0, 1)).turning_step == 6
    assert viewer(chances, wins=(1, 0)).turning_step in (3, 4)


def test_a_game_lost_together_turns_where_the_chance_falls():
    found = viewer([0.8, 0.8, 0.8, 0.2, 0.3, 0.2], wins=(0, 0), together=True)
    assert "move 3, where player 1’s chance goes from 80% to 50%" in found.story


def test_a_swing_within_the_noise_is_called_so_and_a_sure_game_has_none():
    assert "noise" in viewer([0.6, 0.6, 0.6, 0.7, 0.6], playouts=50).story
    assert "no turning point" in viewer([1, 1, 1, 1]).story


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="there is no chromium")
def test_a_game_is_stepped_through_by_keyboard_on_a_phone(tmp_path):
    from playwright.sync_api import expect, sync_playwright

    section = Section("Games", viewer=[viewer([0.5, 0.5, 0.5, 0.9, 0.8, 0.9])])
    (path := tmp_path / "page.html").write_text(render(Page("", [Chapter("", [section])])), "utf-8")
    with sync_playwright() as playwright:
        browser, trouble = playwright.chromium.launch(executable_path=CHROMIUM), []
        page = browser.new_page(viewport={"width": 390, "height": 844}, offline=True)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: trouble.append(what))
        page.goto(path.as_uri())
        move = page.locator(".viewer-move")
        expect(move).to_contain_text("Start")
        page.get_by_role("slider").press("ArrowRight")
        expect(move).to_contain_text(f"Move 1 of 6: player 1 {AWKWARD}")
        page.get_by_role("button", name="Turning point").press("Enter")
        expect(move).to_contain_text("other 3")
        assert page.locator(".viewer .legend b").all_text_contents() == ["70%", "30%"]
        assert page.locator("mark").all_text_contents() == ["3 cards"]
        page.keyboard.press("ArrowLeft")
        expect(move).to_contain_text("Move 2 of 6")
        page.get_by_role("button", name="Next round").press("Enter")
        expect(move).to_contain_text("Move 5 of 6")
        sizes = page.locator(".curve span, .curve em").evaluate_all(
            "all => all.map(each => parseFloat(getComputedStyle(each).fontSize))"
        )
        assert len(sizes) == 4 and min(sizes) >= 11
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.locator("img").count() == 0 and trouble == []
