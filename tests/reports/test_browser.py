"""A real report, in real Chromium."""

import csv
import os
import shutil

import pytest

from experiments.sweeping.report import write_report
from tests.conftest import ROOT
from tests.support.reports import played

NAMES = ["<script>", "$5 & $10", "=1+1", "@home", '-Ünï 龍 "x", y']
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="there is no chromium on the PATH"
)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Cards with awkward names, of which the first has its points varied."""
    folder = tmp_path_factory.mktemp("browser")
    with (ROOT / "experiments" / "magic_city" / "cards.csv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file))
    for row, name in zip(rows[1:], NAMES, strict=False):
        row[0] = name
    with (folder / "cards.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    run = played(
        folder / "run",
        games=60,
        title="</title><script>alert(1)</script>",
        rules={"cards": str(folder / "cards.csv")},
        vary={"card_points": {NAMES[0]: [1, 10, 2], NAMES[1]: [1, 20]}},
        questions=["cards"],
        question_games={"cards": 20},
    )
    write_report(run)
    return (folder / "run" / "report.html").as_uri()


@pytest.fixture(scope="module")
def browser():
    """With none on the PATH, Playwright starts the one that it installed, or fails."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, report):
    """On a phone, with everything unfolded. It must make no error and no request."""
    page, trouble = browser.new_page(viewport={"width": 390, "height": 844}, offline=True), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url == report or trouble.append(request.url))
    page.goto(report)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    yield page
    page.close()
    assert trouble == []


def test_it_fits_a_phone_and_every_chart_is_described(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    charts = page.locator("svg[role=img]").evaluate_all("all => all.map(each => each.ariaLabel)")
    assert len(charts) == page.locator("figure").count() > 5
    assert all(len(words) > 20 for words in charts)


def test_names_show_as_typed_in_text_and_in_charts(page):
    assert page.title() == page.inner_text("h1") == "</title><script>alert(1)</script>"
    assert page.locator("script").count() == 1
    assert set(NAMES) <= set(page.locator("td").all_text_contents())
    drawn = page.locator("svg text").all_text_contents()
    assert {f"card_points.{name}" for name in NAMES[:2]} <= set(drawn)


def test_numbers_sort_as_numbers_both_ways(page):
    table = page.locator("table[data-name=every-setting]")
    header, cells = table.locator("th").nth(1), table.locator("td:nth-child(2)")
    header.click()
    assert cells.all_text_contents() == ["1", "1", "2", "2", "10", "10"]
    header.locator("button").press("Enter")
    assert cells.all_text_contents() == ["10", "10", "2", "2", "1", "1"]
    assert header.get_attribute("aria-sort") == "descending"


def saved(page, table):
    with page.expect_download() as download:
        table.get_by_text("Save as CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_saved_names_stay_text(page):
    tables = page.locator("details.table").filter(has=page.get_by_role("cell", name="=1+1"))
    cells = {cell for row in saved(page, tables.last) for cell in row}
    assert {*NAMES[:2], *(f"'{name}" for name in NAMES[2:])} <= cells
    assert not cells & set(NAMES[2:])


def test_saved_numbers_stay_numbers_with_their_intervals(page):
    names, *rows = saved(page, page.locator("details", has_text="What each parameter does"))
    at = names.index("Change")
    assert names[at : at + 3] == ["Change", "Change low", "Change high"]
    changes = [[float(cell) for cell in row[at : at + 3]] for row in rows]
    assert all(low <= change <= high for change, low, high in changes)
    assert min(low for _, low, _ in changes) < 0
