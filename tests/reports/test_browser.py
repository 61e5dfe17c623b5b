"""A real report, in real Chromium."""

import csv

import pytest
from playwright.sync_api import expect

from experiments.sweeping.report import write_report
from tests.conftest import ROOT
from tests.support.pages import LAPTOP, PHONE, opened, page_faults, unfold
from tests.support.reports import played

NAMES = ["<script>", "$a & $b", "=1+1", "@home", '-Ünï 龍 "x", y']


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
        effort=0.02,
        title="</title><script>alert(1)</script>",
        rules={"cards": str(folder / "cards.csv")},
        vary={"card_points": {NAMES[0]: [1, 10, 2], NAMES[1]: [1, 20]}},
        questions=["cards"],
        question_games={"cards": 400},
    )
    write_report(run)
    return folder / "run" / "report.html"


@pytest.fixture
def page(browser, report):
    """On a phone, with everything unfolded."""
    with opened(browser, report, PHONE) as page:
        unfold(page)
        yield page


@pytest.mark.parametrize("screen", [LAPTOP, PHONE])
def test_the_first_screen_has_the_answer(browser, report, screen):
    with opened(browser, report, screen) as page:
        assert page_faults(page) == []


def test_a_headline_is_not_said_again_below(page):
    said = page.locator(".claim, .headline figcaption").all_text_contents()
    below = page.inner_text("main")
    assert len(said) > 3 and [each for each in said if each in below] == []


def test_a_table_keeps_its_names_in_view(browser, report):
    with opened(browser, report, LAPTOP) as page:
        unfold(page)
        table = page.locator(".scroll:has([data-name=what-each-card-is-worth])")
        table.scroll_into_view_if_needed()
        table.evaluate("box => box.scrollTo(1e6, 1e6)")
        assert table.evaluate("box => box.scrollTop") > 100
        for cell in (table.locator("th").last, table.locator("tr:last-child td").first):
            expect(cell).to_be_in_viewport(ratio=0.9)


def test_on_a_phone_a_wide_table_names_each_cell_and_does_not_scroll(page):
    table = page.locator(".stacked:has([data-name=what-each-card-is-worth])")
    assert table.evaluate("box => box.scrollWidth - box.clientWidth") == 0
    names = table.locator("tr:last-child td").evaluate_all("all => all.map(c => c.dataset.name)")
    assert names == table.locator("th").all_text_contents()


def test_found_rows_are_counted_and_saved_and_none_is_said_so(page):
    table = page.locator("details.table:has([data-name=what-each-card-is-worth])")
    count = table.locator("summary small").inner_text()
    table.locator("input").fill("@HOME")
    assert table.locator("tr:visible td:first-child").all_text_contents() == ["@home"]
    assert table.locator("summary small").inner_text() == f"1 of {count}"
    assert len(saved(page, table)) == 2
    expect(table.get_by_text("No row has those words")).to_be_hidden()
    table.locator("input").fill("unicorn")
    expect(table.get_by_text("No row has those words")).to_be_visible()


def test_a_printed_table_is_whole_and_repeats_its_headings(browser, report):
    """A PDF's text is packed, but it names each link on each page in plain."""
    with opened(browser, report, LAPTOP) as page:
        page.locator("[data-name=what-each-card-is-worth]").evaluate("""table => {
            table.closest("details").open = true;
            const link = name => `<a href="mailto:${name}">x</a>`;
            table.querySelector("th button").innerHTML = link("heading");
            table.querySelector("tr:last-child td").innerHTML = link("last-row");
        }""")
        printed = page.pdf(format="A5")
    assert printed.count(b"mailto:heading") >= 3 and b"mailto:last-row" in printed


def test_no_two_tables_save_under_one_name(page):
    page.locator(".topic").first.evaluate("topic => topic.after(topic.cloneNode(true))")
    names = page.locator("table").evaluate_all("all => all.map(fileName)")
    assert len(set(names)) == len(names) and "magic-city-every-setting-2" in names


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
